import csv
import io
import json

import pytest

from recon.queries import read_queries
from tests.archive import BASE

INFANT, SISTER = BASE + "b1849-child", BASE + "b1851-child"
REPORTING = [
    "load",
    "link",
    "link --dry-run --profile gouda",
    "status",
    "diff",
    "find aaltje cuiper 1900",
    f"show {SISTER}",
    f"explain {INFANT} {SISTER}",
    f"explain {SISTER} {BASE}m1875-bride",
    "query longest_lives",
    "validate",
    "evaluate --truth truth.csv",
    "report",
    "names",
    "export out.nq.gz",
    "unload examples/family.ttl",
]


@pytest.mark.parametrize("command", REPORTING)
@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_command_reports_as_text_and_as_json(family, recon, command, flags):
    (family.folder / "truth.csv").write_text(f"{INFANT},1\n{SISTER},1\n")
    printed = recon(*command.split(), *flags).stdout
    assert isinstance(json.loads(printed), dict | list) if flags else printed.strip()


@pytest.mark.parametrize("command", [command for command in REPORTING if command != "status"])
def test_a_command_in_an_empty_folder_fails_with_a_message(recon, tmp_path, command):
    assert "Error: Nothing " in recon(*command.split(), status=1).stderr
    assert not list(tmp_path.iterdir())


def test_the_demo_shows_a_life_and_overwrites_nothing(recon, tmp_path):
    assert "confidence" in recon("demo", "--size", 30).stdout
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/recon.toml").write_text("")
    assert "not empty" in recon("demo", "mine", status=1).stderr


def test_find_tolerates_spelling_and_narrows_by_year(family):
    assert len(family.find("Aeltje Cuiper")) == 2
    assert [person["birth"] for person in family.find("Aeltje Cuiper 1900")] == ["1851-06-21"]


def test_the_points_of_an_explanation_add_up(family):
    found = family.explain(SISTER, BASE + "m1875-bride")
    assert found.same_person
    assert sum(row["points"] for row in found.features) == pytest.approx(found.score)


def test_evaluate_counts_pairs_and_names_the_worst_errors(family):
    rows = {INFANT: 1, BASE + "d1849-deceased": 2, SISTER: 1, BASE + "m1875-bride": 1, BASE + "unknown": 3}
    (family.folder / "truth.csv").write_text("".join(f"{iri},{person}\n" for iri, person in rows.items()))
    found = family.evaluate("truth.csv")
    assert (found.observations, found.unknown, found.precision, found.recall) == (4, 1, 0.5, 0.3333)
    assert (found.bcubed_precision, found.whole_lives) == (0.75, 0)
    assert {found.missed_links[0][end] for end in "ab"} == {INFANT, SISTER}


@pytest.mark.parametrize("name", read_queries("examples"))
def test_an_example_query_answers(town, name):
    answer = town.project.query(read_queries("examples")[name])
    assert answer.height or name in ("retired_uris", "disputed_parents", "migration")


def test_csv_keeps_formulas_as_text(family, recon):
    printed = recon("query", "--format", "csv", 'SELECT ?a ?b { BIND("=1+1" AS ?a) BIND(-3 AS ?b) }').stdout
    assert list(csv.reader(io.StringIO(printed))) == [["a", "b"], ["'=1+1", "-3"]]


@pytest.mark.parametrize(
    ("query", "reason"),
    [("DELETE WHERE { ?s ?p ?o }", "read-only"), ("SELECT { oops", "not valid"), ("nope", "examples")],
)
def test_a_bad_query_is_refused(family, recon, query, reason):
    assert reason in recon("query", query, status=1).stderr


def test_a_source_cannot_steer_the_terminal(archive, link, recon):
    archive.listing(1850, {"name": "Abe Bos", "occupation": "\x1b[2Jbakker"})
    assert "\x1b" not in recon("show", next(iter(link(archive).person_of)), color=False).stdout
