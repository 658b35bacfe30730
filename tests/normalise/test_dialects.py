"""The ways in which producers write PiCo."""

import pytest

from recon.ledger.folder import StoreFolder
from tests.archive import BASE, HEADER, TERMS
from tests.results import Linked, official_violations


@pytest.fixture
def read(project):
    """What recon understood of the observation `:a`."""

    def read_turtle(turtle, header=HEADER):
        (project.folder / "a.ttl").write_text(f"{header} :a a picom:PersonObservation . {turtle}")
        project.load("a.ttl")
        project.link()
        with StoreFolder(project.settings.store).reading() as result:
            row = result.table("observations").filter(iri=BASE + "a").collect().row(0, named=True)
        life = project.show(BASE + "a")
        return row | life.members[0] | {"life": life}

    return read_turtle


@pytest.mark.parametrize(
    "name",
    [
        'sdo:name "Rinske Pieters van der Werf"@nl',
        'sdo:name "Rinske Pieters van der Werf" ; sdo:givenName "Rinske" ; sdo:familyName "van der Werf"',
        'sdo:additionalName [ pnv:givenName "Rinske" ; pnv:patronym "Pieters" ; pnv:surnamePrefix "van der" ; '
        'pnv:baseSurname "Werf" ]',
        'pnv:hasName [ pnv:literalName "Rinske Pieters van der Werf" ]',
        'pnv:givenName "Rinske" ; pnv:patronym "Pieters" ; pnv:prefix "van der" ; pnv:baseSurname "Werf"',
    ],
)
@pytest.mark.parametrize("schema", ["https://schema.org/", "http://schema.org/"])
def test_names(read, name, schema):
    person = read(f":a {name} .", HEADER.replace("https://schema.org/", schema))["life"].person
    assert person["name"] == "Rinske Pieters van der Werf"


@pytest.mark.parametrize(
    ("turtle", "date"),
    [
        (':a sdo:datePublished "1875" .', "1875"),
        (':s sdo:dateCreated "1858-06-22"^^xsd:date .', "1858-06-22"),
        (':s rico:hasBeginningDate "1860" ; rico:hasEndDate "1880" .', "1860/1880"),
        (':s sdo:isPartOf [ rico:hasBeginningDate "1860" ; rico:hasEndDate "1880" ] .', "1860/1880"),
        (':a sdo:identifier "volkstelling1830-17" .', "1830"),
        (':s sdo:name "Bevolkingsregister 1860-1880" .', "1860/1880"),
        (
            f':s sdo:dateCreated "1858" . :a picom:hasRole <{TERMS}roles/574> ; picom:hasLifeEvent '
            f'[ picom:eventType <{TERMS}eventtypes/83> ; picom:eventDate "1857-12-30" ] .',
            "1857-12-30",
        ),
    ],
)
def test_the_chain_for_the_date_of_attestation(read, turtle, date):
    assert read(f':a sdo:name "Abe Bos" ; prov:hadPrimarySource :s . {turtle}')["date"] == date


@pytest.mark.parametrize(
    "kind",
    [
        f"sdo:additionalType <{TERMS}sourcetypes/551>",
        f"sdo:additionalType <{TERMS}ThesaurusHistorischePersoonsgegevens/551>",
        f"sdo:about [ sdo:sameAs <{TERMS}sourcetypes/551> ]",
        'sdo:name "BS Geboorte Joure"',
    ],
)
def test_the_kind_of_source(read, kind):
    assert read(f':a sdo:name "Abe Bos" ; prov:hadPrimarySource :s . :s {kind} .')["kind"] == "birth"


def test_gouda_states_occupations_and_places_as_nodes(read):
    life = read(
        ':a sdo:name "Abe Bos" ; sdo:additionalType [ a sdo:Occupation ; sdo:name "bakker" ] ; '
        'sdo:birthPlace :gouda . :gouda o:label "Gouda" .'
    )["life"]
    assert (life.occupations, life.person["birth_place"]) == (["bakker"], "Gouda")


def test_a_dated_value_is_unwrapped(read):
    life = read(':a sdo:name "Abe Bos" ; sdo:hasOccupation [ rdf:value "bakker" ; sdo:startDate "1880" ] .')["life"]
    assert life.occupations == ["bakker"]


def test_the_unlinked_couple_in_a_death_record_are_the_parents(read):
    life = read(
        f':a sdo:name "Abe Bos" ; picom:hasRole <{TERMS}roles/479> ; prov:hadPrimarySource :s . '
        ':f a picom:PersonObservation ; sdo:name "Sjouke Bos" ; prov:hadPrimarySource :s ; sdo:spouse :m . '
        ':m a picom:PersonObservation ; sdo:name "Geertruida van der Wijk" ; prov:hadPrimarySource :s .'
    )["life"]
    assert [relative["relation"] for relative in life.relatives] == ["sdo:parent"] * 2


def test_the_four_records_of_abe_bos(project, shared):
    names = ("geboorteakte", "huwelijksakte", "bevolkingsregistratie", "persoonskaart")
    project.load(*(shared / f"samples/pico-spec/{name}.ttl" for name in names))
    project.link()
    abe = project.show(project.find("Abe Bos")[0]["iri"])
    assert len(abe.members) == 4
    assert [row["members"] for row in abe.relatives if row["relation"] in ("sdo:parent", "sdo:spouse")] == [3, 3, 3]


@pytest.mark.parametrize("folder", ["pico-spec", "pico-converted"])
def test_the_sample_folders_link(project, shared, folder):
    project.load(shared / "samples" / folder)
    result = Linked(project, project.link())
    assert len(result.person_of) == result.report.observations - result.report.nameless - result.report.institutions
    assert result.report.validation.conforms


def test_amsterdam_beats_identical_names_and_conforms(project, shared):
    project.load(shared / "truth/amsterdam/observations.nt.gz")
    project.link()
    assert project.evaluate(shared / "truth/amsterdam/truth.csv.gz").f1 > 0.87
    assert official_violations(project, shared) == []
