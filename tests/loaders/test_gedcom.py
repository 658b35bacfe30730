import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recon import InputError
from recon.loaders.gedcom.records import records
from recon.loaders.members import Member
from recon.normalise.intervals import parse_interval
from tests.gedcom import gedcom

PERSONS = {
    "I1": ("Daniël /de Bruïne/", {"sex": "M", "born": "2 MAR 1820", "occu": "smid"}),
    "I2": ("Anna /Visser/", {"sex": "F", "born": "ABT 1822"}),
    "I3": ("Kees /de Bruïne/", {"died": "MAY 1901"}),
}
FAMILIES = [("I1", "I2", "I3")]


def read(content):
    member = Member("tree.ged", "tree.ged", ".ged", io.BufferedReader(io.BytesIO(content)))
    return list(records(member, False))


def test_persons_and_families_are_read(people):
    found = people("tree.ged", gedcom(PERSONS, FAMILIES))
    father, child = found["Daniël de Bruïne"], found["Kees de Bruïne"]
    assert (father["birth"], child["death"]) == (18200302, 19010500)
    assert child["kin"] == {("sdo:parent", "Daniël de Bruïne"), ("sdo:parent", "Anna Visser")}
    assert ("sdo:spouse", "Anna Visser") in father["kin"]


@pytest.mark.parametrize(
    ("head", "encoding"),
    [
        ("1 CHAR ANSEL", "gedcom"),
        ("1 CHAR ANSI", "cp1252"),
        ("1 CHAR IBMPC", "cp437"),
        ("1 CHAR UNICODE", "utf-16"),
        ("1 CHAR UNICODE", "utf-16-be"),
        ("1 GEDC\n2 VERS 7.0", "utf-8-sig"),
    ],
)
def test_the_declared_encoding_is_used(people, head, encoding):
    name = "Danie\u0308l" if encoding == "gedcom" else "Daniël"
    text = gedcom({"I1": (f"{name} /Smit/", {})}, head=head).replace("\n", "\r\n")
    assert list(people("tree.ged", text.encode(encoding))) == ["Daniël Smit"]


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("ABT 1828", (1826, 1830)),
        ("BEF 3 MAY 1850", (1810, 1850)),
        ("AFT 1850", (1850, 1890)),
        ("BET 1820 AND 1825", (1820, 1825)),
        ("11 FEB 1731/32", (1731, 1732)),
        ("2 MAR 1820", None),
    ],
)
def test_a_qualified_date_is_an_interval(text, years):
    assert parse_interval(text) == years


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1 SEX M", "SEX M", "tree.ged, line 5: not valid GEDCOM"),
        ("1 SEX M", "3 SEX M", "line 5.*level 3 cannot follow level 1"),
        ("@I2@ INDI", "@I1@ INDI", "line 9.*an id of their own"),
        ("0 TRLR", "", "cut short"),
    ],
)
def test_a_malformed_line_is_named_and_nothing_changes(family, load, old, new, message):
    before = family.status()
    with pytest.raises(InputError, match=message):
        load("tree.ged", gedcom(PERSONS, FAMILIES).replace(old, new))
    assert family.status() == before


@given(st.lists(st.text("012 @I\rHEADCONTRL", max_size=12), max_size=6), st.text(max_size=30))
def test_any_lines_give_records_or_a_message(lines, date):
    try:
        assert read("\n".join(["0 HEAD", *lines, "0 TRLR"]).encode())[0].tag == "HEAD"
    except InputError as error:
        assert "tree.ged, line" in str(error)
    assert (years := parse_interval(f"ABT {date}")) is None or years[0] <= years[1]


def test_real_files(project, shared):
    report = project.load(*sorted(Path(shared, "samples/gedcom").iterdir()))
    assert [source.observations for source in report.sources] == [95, 11, 529]
    with pytest.raises(InputError, match="Only family trees"):
        project.link()
