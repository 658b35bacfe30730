import json
import shutil

import pytest

from recon import InputError, Project

BRIDE, BABY, GROOM = (f"https://example.org/archive/{name}" for name in ("m1875-bride", "b1849-child", "m1875-groom"))
NOTES = ['=HYPERLINK("x")', "'=quoted", "-1", 'two\nlines; with, "quotes" and é']


@pytest.mark.parametrize("name", ["log.csv", "log.jsonld"])
def test_the_log_survives_a_round_trip(family, linked_family, tmp_path_factory, name):
    for note in NOTES:
        family.decide("different", family.show(BRIDE).iri, BABY, who="@reviewer", note=note)
    family.undo(2, who="another")
    assert family.export_verdicts(name) == 5
    other = Project(shutil.copytree(linked_family, tmp_path_factory.mktemp("other"), dirs_exist_ok=True))
    assert other.import_verdicts(family.folder / name).added == 5
    assert other.verdicts() == family.verdicts()
    assert other.import_verdicts(family.folder / name).known == 5


def test_a_spreadsheet_runs_no_note(family):
    family.decide("same", BRIDE, BABY, who="@reviewer", note=NOTES[0])
    family.export_verdicts("log.csv")
    assert ",'@reviewer," in (text := (family.folder / "log.csv").read_text()) and "\"'=HYPERLINK" in text


def test_annotations_follow_the_w3c_model(family):
    verdict = family.decide("same", BRIDE, BABY, who="reviewer", note="why")
    family.export_verdicts("log.jsonld")
    collection = json.loads((family.folder / "log.jsonld").read_text())
    (annotation,) = collection["first"]["items"]
    assert (collection["@context"], collection["total"]) == ("http://www.w3.org/ns/anno.jsonld", 1)
    assert (annotation["id"], annotation["target"]) == (f"urn:uuid:{verdict.id}", [BRIDE])
    assert [body.get("value") or body["source"] for body in annotation["body"]] == ["same", BABY, "why"]


def test_a_table_as_people_save_it(family):
    person = family.show(BRIDE).iri
    text = f"\ufeffMy doubts\r\n\r\nID; Verdict ;A;B;When\r\n1;Different;{person};<{BABY}>;2026-03-01\r\n"
    text += f";;;;\r\n2;zelfde;urn:x:gone;{GROOM};\r\n"
    (family.folder / "mine.csv").write_text(text, newline="")
    report = family.import_verdicts("mine.csv", who="reviewer")
    first, second = family.verdicts()
    assert (report.added, report.orphaned) == (2, 1)
    assert (first.verdict, len(first.a), first.b, first.when) == ("different", 3, [BABY], "2026-03-01T00:00:00Z")
    assert (second.verdict, second.who) == ("same", "reviewer")
    assert family.import_verdicts("mine.csv").added == 0


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "no header"),
        ("a.csv", "verdict,a,b\n", "holds no verdicts"),
        ("a.csv", f"verdict,a,b\nsame,{BRIDE},{BABY}\nperhaps,{BRIDE},{BABY}\n", "line 3: the verdict must be"),
        ("a.csv", f"verdict,a,b\nsame,{BRIDE},Aaltje Kuiper\n", "side b must be"),
        ("a.csv", f"verdict,a,b,when\nsame,{BRIDE},{BABY},03/04/2026\n", "no ISO date"),
        ("a.csv", "verdict,a,b,undoes\nundo,,,urn:x:1\n", "neither in the file"),
        ("a.csv", f"verdict,a,b,note\nsame,{BRIDE},{BABY},caf\udce9\n", "not UTF-8"),
        ("a.json", '{"type": "Annotation"}', "annotation 1 is no verdict"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        ("a.txt", "x", "must end in .csv"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_adds_nothing(family, name, content, message):
    (family.folder / name).write_text(content, errors="surrogateescape")
    with pytest.raises(InputError, match=message):
        family.import_verdicts(name)
    assert not family.verdicts()


def test_a_date_may_be_spelled_in_any_way_that_is_not_ambiguous(family):
    pair = "https://example.org/archive/b1851-child,https://example.org/archive/m1875-bride"
    rows = "".join(f"unsure,{pair},{when},{when}\n" for when in ("14/03/2026", "14 Mar 2026", "2026/03/14"))
    (family.folder / "dated.csv").write_text(f"verdict,a,b,when,note\n{rows}")
    family.import_verdicts("dated.csv")
    assert [each.when for each in family.verdicts()] == ["2026-03-14T00:00:00Z"] * 3
    (family.folder / "dated.csv").write_text(f"verdict,a,b,when\nunsure,{pair},02/03/2026\n")
    with pytest.raises(InputError, match="no ISO date"):
        family.import_verdicts("dated.csv")
