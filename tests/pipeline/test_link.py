import pytest

from recon import ConfirmationNeeded, InputError, InvalidResult, Project, StoreError
from recon.export import reconstructions
from tests.archive import BASE, who
from tests.results import memberships

PARENTS = ("Gerrit Spaargaren", "Neeltje Verhoef")


def test_link_with_nothing_loaded_is_an_error(project):
    with pytest.raises(StoreError, match="Nothing is loaded"):
        project.link()


def test_link_with_only_nameless_observations_is_an_error(archive, link):
    archive.listing(1850, "N.N.")
    with pytest.raises(InputError, match="names a person"):
        link(archive)


@pytest.mark.parametrize("profile", ["default", "gouda"])
@pytest.mark.parametrize("person", [who(None, given="Abe"), who(None, family="Bos"), "A. Bos", "wed. Bos", "张 伟"])
def test_a_single_observation_is_a_reconstruction(archive, link, person, profile):
    observation = archive.record("Stuk", person=person).person
    result = link(archive, profile)
    assert len(result.values(observation, "sdo:name")) == 1
    assert not result.values(observation, "prov:qualifiedDerivation/gtm:confidence")
    assert result.project.report().stat().st_size


def test_a_rerun_keeps_every_uri(family):
    before = memberships(family)
    assert family.link().status == "unchanged"
    assert family.link(force=True).number == 2
    assert memberships(family) == before
    assert (family.diff().kept, family.diff().retired) == (5, 0)


def test_the_base_iri_changes_no_id(family):
    before = memberships(family)
    moved = Project(family.folder, base_iri="https://archive.example/id/")
    moved.link()
    assert memberships(moved) == {
        key: iri.replace("https://example.org/recon/", "https://archive.example/id/") for key, iri in before.items()
    }


def test_retiring_many_uris_needs_confirmation_and_leaves_tombstones(archive, link, project):
    one, other = archive.listing(1850, "Abe Bos"), archive.listing(1850, "Aal Vos")
    before = link(archive).person_of
    (project.folder / "records.ttl").write_text(archive.turtle.replace(other, BASE + "new"))
    project.load("records.ttl")
    with pytest.raises(ConfirmationNeeded, match=r"1 of 2 URIs.*the sources"):
        project.link()
    assert memberships(project) == before
    project.link(yes=True)
    assert memberships(project)[one] == before[one]
    assert project.query("SELECT ?s { ?s prov:invalidatedAtTime [] }").item() == before[other]
    assert {(row["change"], row["name"]) for row in project.diff().changes} == {("vanished", None), ("new", "Aal Vos")}


def test_a_merged_uri_leads_to_its_successor(archive, link):
    one, other = archive.listing(1850, "Abe Bos"), archive.listing(1860, "Abe Bos")
    before = link(archive, "gouda").person_of
    for observation in (one, other):
        archive.state(observation, born="1820-03-02")
    result = link(archive, "gouda")
    life = result.project.show(before[other])
    assert (life.iri, life.replaces) == (before[one], before[other])
    assert result.project.query(f"ASK {{ <{before[other]}> dcterms:isReplacedBy <{before[one]}> }}").item() == "true"


def test_a_run_that_breaks_the_shapes_is_not_published(family, monkeypatch):
    before = family.status()
    statements = reconstructions._person_statements
    faulty = lambda run: [each for each in statements(run) if str(each[1]) != "prov:wasGeneratedBy"]  # noqa: E731
    monkeypatch.setattr(reconstructions, "_person_statements", faulty)
    with pytest.raises(InvalidResult, match="No prov:Activity"):
        family.link(force=True)
    assert family.status() == before


def test_faults_in_the_sources_stop_nothing(archive, link):
    archive.listing(1850, who("Abe Bos", turtle='sdo:gender "m"'))
    result = link(archive)
    assert (result.report.validation.conforms, result.report.validation.sources.violations) == (True, 1)
    assert result.project.query("SELECT ?path { [] sh:result/sh:resultPath ?path }").item().endswith("gender")


def test_the_output_model(family):
    aaltje = family.show(BASE + "b1851-child")
    found = family.query(
        f"""SELECT * {{ <{aaltje.iri}> sdo:name ?name ; sdo:birthDate ?born ; sdo:deathDate ?died ;
            sdo:gender sdo:Female ; pnv:hasName/pnv:baseSurname ?surname ;
            recon:relation [ recon:property sdo:spouse ; recon:relative/sdo:name ?spouse ; recon:support ?support ] ;
            prov:wasGeneratedBy [ a prov:Activity ; prov:used ?input ; recon:settings [] ;
                                  prov:wasAssociatedWith/sdo:softwareVersion [] ] }}"""
    )
    assert found.row(0, named=True) == {
        "name": "Aaltje Kuijper",
        "surname": "Kuijper",
        "born": "1851-06-21",
        "died": "1921-11-07",
        "spouse": "Teunis Overeem",
        "support": "2",
        "input": "urn:recon:source:examples/family.ttl",
    }


def test_the_papers_query_works_with_only_its_graph_changed(family, shared):
    paper = (shared / "papers/gouda-person-reconstructions.txt").read_text()
    query = paper[paper.index("PREFIX pico:") : paper.index("LIMIT 100")]
    graph = "https://www.goudatijdmachine.nl/id/person-reconstructions"
    assert family.query(query.replace(graph, family.status().graphs[0])).height == 19


def test_a_second_mother_is_disputed(archive, link):
    child = who("Lodewijk Spaargaren", born="1840-03-02", birthplace="Joure")
    birth = archive.birth("1840-03-02", child, *PARENTS)
    archive.marriage("1865-05-01", child, "Anna Roos", PARENTS)
    archive.death("1890-01-01", child, PARENTS[0], "Trijntje Kool", "Anna Roos")
    result = link(archive)
    assert result.values(birth.child, "sdo:parent/sdo:name") == list(PARENTS)
    assert result.values(birth.child, "recon:disputedParent/sdo:name") == ["Trijntje Kool"]
    assert result.report.disputed_parents == result.report.validation.reconstructions.warnings == 1


def test_a_self_reference_is_flagged_and_not_lifted(archive, link):
    person = archive.listing(1850, "Abe Bos")
    archive.relate(person, "sdo:parent", person)
    result = link(archive)
    assert result.values(person, "recon:selfReference") == ["https://schema.org/parent"]
    assert not result.values(person, "sdo:parent")


def test_old_generations_are_removed(family):
    for _ in range(3):
        family.link(force=True)
    assert len(list((family.settings.store / "generations").iterdir())) == 2
