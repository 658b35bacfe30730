import csv

import pytest

from recon import InputError, Project
from tests.archive import BASE, Archive, who
from tests.results import Linked, clusters, memberships

SAME_AS = "<http://www.w3.org/2002/07/owl#sameAs>"


@pytest.fixture
def records(archive, load):
    """Hendrik in four spellings and under another name, and two births of an Anna."""
    religion = 'picom:hasReligion "NH" ; sdo:nationality "Nederlands"'
    first = archive.birth("1850-03-02", "Anna Watzeels", who("Hendrik Watzeels", age=30, occupation="smid"), "Aal Vos")
    second = archive.birth("1852-07-09", "Anna Watzeels", who("Hendrik Watseels", turtle=religion), "Aal Vos")
    listed = [archive.listing(1860 + year, name) for year, name in enumerate(["Hendrik Watzeels"] * 2 + ["Hein Smit"])]
    load("records.ttl", archive.turtle)
    return [first.father, second.father, *listed], [first.child, second.child]


def close(project, links, name="links.nt", **options):
    (project.folder / name).write_text("".join(f"<{a}> {SAME_AS} <{b}> .\n" for a, b in links))
    return Linked(project, project.closure(name, yes=True, **options))


def listed(project, name):
    with (project.settings.store / f"closure/{name}.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_links_close_within_a_name_key_and_values_are_inherited(project, records):
    (a, b, c, d, other), _ = records
    links = [(a, b), (c, b), (c, other), (other, d), (a, BASE + "nobody")]
    result = close(project, links)
    assert result.are_one(a, b, c) and result.are_apart(a, d, other)
    assert result.report.closure["links across name keys"] == 2
    assert [row["mention"] for row in listed(project, "unresolved")] == [BASE + "nobody"]
    assert result.values(a, "sdo:hasOccupation|picom:hasReligion|sdo:nationality") == ["NH", "Nederlands", "smid"]
    assert not result.values(a, "picom:hasAge|picom:hasRole|prov:hadPrimarySource")
    assert len(result.values(a, "sdo:children")) == 2
    assert project.closure("links.nt").status == "unchanged"
    assert close(project, links, across_keys=True).are_one(a, b, c, d, other)


def test_later_links_extend_the_result_and_leave_a_tombstone(project, records):
    (a, b, c, d, _), _ = records
    before = close(project, [(a, b), (c, d)]).person_of
    after = close(project, [(b, c)], "more.nt")
    assert after.are_one(a, b, c, d)
    (retired,) = {before[a], before[c]} - {after.person_of[a]}
    project.export("gone.nt", tombstones=True)
    written = (project.folder / "gone.nt").read_text()
    assert f"<{retired}> <http://purl.org/dc/terms/isReplacedBy> <{after.person_of[a]}>" in written
    assert "Watzeels" not in written
    assert close(project, [(a, b)], fresh=True).are_apart(a, c, d)


def test_the_order_of_the_input_changes_no_uri(project, records, tmp_path_factory):
    (a, b, c, d, _), annas = records
    links, other = [(a, b), (b, c), (d, a), annas], Project(tmp_path_factory.mktemp("other"))
    other.load(project.folder / "records.ttl")
    assert close(project, links).person_of == close(other, [link[::-1] for link in links[::-1]]).person_of


def test_a_link_that_breaks_a_guard_is_reported_or_refused(project, records):
    (a, b, *_), annas = records
    result = close(project, [(a, b), annas])
    assert result.are_one(*annas) and result.report.closure["clusters that break a guard"] == 1
    assert [(row["person1"], row["person2"]) for row in listed(project, "broken")] == [tuple(annas)]
    guarded = close(project, [(a, b), annas], guarded=True)
    assert guarded.are_apart(*annas) and guarded.are_one(a, b) and guarded.report.closure["links refused"] == 1


def test_self_references_are_dropped_and_verdicts_hold(project, records):
    (a, b, c, *_), (anna, _) = records
    links = [(a, anna), (b, c)]
    result = close(project, links, across_keys=True)
    assert result.person_of[a] not in result.values(a, "sdo:parent|sdo:children")
    project.decide("different", b, c, who="owner")
    result = close(project, links, across_keys=True)
    assert result.are_apart(b, c) and result.are_one(a, anna)


def test_the_table_of_open_archieven_gives_its_ids(project, load):
    archive, guids = Archive(), [f"{digit * 8}-aaaa-bbbb-cccc-{digit * 12}" for digit in "123"]
    iris = [f"https://www.openarchieven.nl/id/record_elo_{guid}_Person1" for guid in guids]
    archive.lines += [f'<{iri}> a picom:PersonObservation ; sdo:name "Hendrik Watzeels" .' for iri in iris]
    load("records.ttl", archive.turtle)
    rows = [f"elo_{guids[0]}_Person:1;elo_{guid}_1;Hendrik Watseels;abc-123" for guid in guids[1:]]
    (project.folder / "links.csv").write_text("\n".join(["Links", "Person1;Person2;Naam;Person", "", *rows]))
    project.closure("links.csv", id_prefix="https://example.org/id/person_")
    assert memberships(project) == dict.fromkeys(iris, "https://example.org/id/person_abc-123")
    assert len(project.show("https://example.org/id/person_abc-123").members) == 3


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("bad.csv", "person1,person2\nurn:a,urn:b\nurn:a,\n", "bad.csv, line 3"),
        ("bad.nt", f'<urn:a> {SAME_AS} <urn:b> .\n<urn:a> {SAME_AS} "b" .\n', "bad.nt, line 2"),
        ("bad.nt", f"<urn:a> {SAME_AS} <urn:b> .\n<urn:a> oops\n", "bad.nt.*line 2"),
        ("bad.nt", f"<urn:a> {SAME_AS} <urn:b> .\n", "None of the 1 links"),
        ("bad.csv", "a,b\n1,2\n", "holds no links"),
    ],
)
def test_bad_links_are_named_and_nothing_changes(family, name, text, message):
    before = clusters(memberships(family))
    (family.folder / name).write_text(text)
    with pytest.raises(InputError, match=message):
        family.closure(name)
    assert clusters(memberships(family)) == before
