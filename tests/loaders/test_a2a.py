import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import NamedNode

from recon import InputError
from recon.loaders.pico.values import web_address
from tests.results import understood

PARENT, SPOUSE = "sdo:parent", "sdo:spouse"


def record(event, *roles, guid="{AB-1}", source="", more="", person=""):
    """Persons are called P0, P1 and so on."""
    persons = "".join(
        f'<Person pid="Person{n}"><PersonName><PersonNameFirstName>P{n}</PersonNameFirstName></PersonName>'
        f"{person}</Person>"
        f"<RelationEP><PersonKeyRef>Person{n}</PersonKeyRef><EventKeyRef>E</EventKeyRef>"
        f"<RelationType>{role}</RelationType></RelationEP>"
        for n, role in enumerate(roles)
    )
    date = "<EventDate><Year>1850</Year><Month>3</Month><Day>2</Day></EventDate>"
    return (
        f'<A2A xmlns="http://Mindbus.nl/A2A">{persons}<Event eid="E"><EventType>{event}</EventType>{date}</Event>'
        f"{more}<Source>{source}<RecordGUID>{guid}</RecordGUID></Source></A2A>"
    )


def oai(*entries):
    records = "".join(
        f"<record><header{'' if body else ' status=' + chr(34) + 'deleted' + chr(34)}><identifier>{name}</identifier>"
        f"<datestamp>{stamp}</datestamp></header><metadata>{body}</metadata></record>"
        for name, stamp, body in entries
    )
    return f'<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords>{records}</ListRecords></OAI-PMH>'


@pytest.mark.parametrize(
    ("event", "roles", "kin"),
    [
        (
            "Overlijden",
            ["Overledene", "Vader", "Moeder", "other:Relatie"],
            {(PARENT, "P1"), (PARENT, "P2"), (SPOUSE, "P3")},
        ),
        ("Begraven", ["Overledene", "other:Relatie"], set()),
        ("Doop", ["Dopeling", "Kind", "Moeder", "other:Peter"], {(PARENT, "P2")}),
        (
            "Huwelijk",
            ["Bruid", "Bruidegom", "Vader van de bruid", "Vader van de bruidegom"],
            {(SPOUSE, "P1"), (PARENT, "P2")},
        ),
        (
            "Ondertrouw",
            ["Bruid", "Bruidegom", "other:Eerdere man"],
            {(SPOUSE, "P1"), ("picom:hasPreviousPartner", "P2")},
        ),
        (
            "Huwelijk",
            ["Bruid", "Bruidegom", "other:Vader bruidegom/bruid", "Kind"],
            {(SPOUSE, "P1"), ("sdo:children", "P3")},
        ),
        ("Begraven", ["Overledene", "Overledene", "Vader"], set()),
    ],
)
def test_kin_follow_from_roles_only_where_they_are_sure(people, event, roles, kin):
    assert people("a.xml", record(event, *roles))["P0"]["kin"] == kin


def test_a_divorce_is_no_wedding(people):
    bride = people(
        "a.xml", record("Echtscheiding", "Bruid", "Bruidegom", source="<SourceType>BS Huwelijk</SourceType>")
    )["P0"]
    assert (bride["part"], bride["marriage"], bride["kin"]) == ("named", None, {(SPOUSE, "P1")})


def test_a_relation_between_two_persons_is_kept_without_a_direction(load, project):
    pair = (
        "<RelationPP><PersonKeyRef>Person0</PersonKeyRef><PersonKeyRef>Person{}</PersonKeyRef><RelationType>"
        "{}</RelationType></RelationPP>"
    )
    more = pair.format(1, "Weduwe") + pair.format(2, "Zoon") + pair.format(9, "Zoon")
    source = load("a.xml", record("Registratie", *["Geregistreerde"] * 3, more=more))
    found = project.query(
        "SELECT ?p ?name { [ sdo:name 'P0'@nl ; ?p [ a picom:PersonObservation ; sdo:name ?name ] ] }"
    )
    assert sorted(found.rows()) == [("https://schema.org/relatedTo", "P2"), ("https://schema.org/spouse", "P1")]
    assert source.ignored == {"relations to nobody in their record": 1}


def test_ages_in_parts_rare_roles_and_scans_are_kept(people, project):
    scan = (
        "<SourceAvailableScans><Scan><Uri>https://example.org/a scan.jpg</Uri><UriViewer>javascript:x</UriViewer>"
        "</Scan></SourceAvailableScans>"
    )
    age = "<Age><PersonAgeYears>1</PersonAgeYears><PersonAgeMonths>3</PersonAgeMonths></Age>"
    people("a.xml", record("Anders", "other:Niaarnemer", source=scan, person=age))
    found = project.query(
        "SELECT ?age ?role ?url { [ picom:hasAge ?age ; picom:hasRole ?role ; "
        "prov:hadPrimarySource/sdo:associatedMedia/(sdo:contentUrl|sdo:embedUrl) ?url ] }"
    )
    assert found.rows() == [("1 jaar 3 maanden", "Niaarnemer", "https://example.org/a%20scan.jpg")]


@given(st.text(max_size=20))
def test_any_address_becomes_a_valid_iri_or_nothing(tail):
    if address := web_address(f"https://example.org/{tail}"):
        assert NamedNode(address).value == address


def test_a_record_has_the_same_iris_in_any_source_and_form(load, project):
    tree = {
        "a2a_Person": {
            "pid": "Person0",
            "a2a_PersonName": {"a2a_PersonNameFirstName": {"a2a_PersonNameFirstName": "P0"}},
        },
        "a2a_Source": {"a2a_RecordGUID": "ab-1"},
    }
    load("a.xml", record("Doop", "Kind"))
    load("b.json", json.dumps([tree]))
    assert [row["given"] for row in understood(project).values()] == ["p"]


def test_a_record_that_a_later_response_deletes_is_gone(project):
    (project.folder / "pages").mkdir()
    kept, gone, back = (record("Doop", "Kind", guid=name) for name in ("kept", "gone", "back"))
    (project.folder / "pages/1.xml").write_text(oai(("a", "2020", kept), ("b", "2020", gone), ("c", "2020", "")))
    (project.folder / "pages/2.xml").write_text(oai(("b", "2021", ""), ("c", "2021", back)))
    assert project.load("pages").sources[0].ignored == {"deleted records": 2}
    assert {iri.split(":")[3] for iri in understood(project)} == {"kept", "back"}


def test_a_record_without_persons_is_counted_saved_and_named(load, project):
    source = load("a.xml", f"<all>{record('Doop', 'Kind')}\n{record('Doop', guid='empty')}</all>")
    assert source.first_rejects == [f"{project.folder}/a.xml, line 2: the record has no person"]
    assert "empty" in (project.folder / source.rejects_file).read_text()


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.xml", record("Doop", "Kind")[:-20], "line 1"),
        ("a.xml", '<!DOCTYPE A2A [<!ENTITY x SYSTEM "secret.txt">]>' + record("Doop", "&x;"), "entities"),
        ("a.xml", '<!DOCTYPE A2A [<!ENTITY x "Kind">]>' + record("Doop", "&x;"), "entities"),
        ("a.xml", record("Doop", "Kind", more="<a>" * 300 + "</a>" * 300), "depth"),
        ("a.xml", record("Doop", "Kind", more="<a>text</a>" * 1_600_000), "16 MB"),
        ("a.xml", record("Doop", "Kïnd").encode("cp1252"), "--encoding"),
        ("a.xml", "<html/>", "neither A2A nor RDF"),
        ("a.xml", oai(("a", "2020", "")), "1 deleted records"),
        ("a.json", '[{"PersonName": 1}, {"Person": ', "record 2"),
        ("a.json", '{"PersonName":' * 200 + "1" + "}" * 200, "deeper"),
    ],
    ids=range(10),
)
def test_bad_a2a_is_refused(load, name, content, reason):
    with pytest.raises(InputError, match=reason):
        load(name, content)


def test_a_broken_file_among_many_can_be_skipped(project):
    (project.folder / "all").mkdir()
    for name, text in {"a.xml": record("Doop", "Kind"), "b.xml": record("Doop", "Kind")[:-20]}.items():
        (project.folder / "all" / name).write_text(text)
    source = project.load("all", skip_bad_lines=True).sources[0]
    assert (source.observations, source.rejected) == (1, 1)
