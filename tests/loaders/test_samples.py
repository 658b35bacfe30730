"""Real files in each format."""

import csv
import re

import pytest

from recon import Project
from recon.loaders.pico.roles import read_role
from recon.normalise.terms import ROLES, SOURCE_KINDS, meaning
from tests.results import official_violations, understood

COMPARED = ("stated_name", "given", "surname", "patronym", "birth", "baptism", "marriage", "banns", "death", "burial")


def persons_in(path):
    text = path.read_text()
    if path.suffix in (".xml", ".json"):
        return len(re.findall(r'pid"?[=:]', text))
    return {"amsterdam-births-1856": 30, "members-1849": 44, "open-archieven-search": 399, "subscribers-1858": 504}.get(
        path.stem, 12
    )


def test_every_sample_loads_with_its_persons_and_conforms(project, shared):
    # The third file of LINKS is burgerLinker's own PiCo, which breaks the shapes, and observations are never edited.
    files = [
        path for name in ("a2a", "a2a-json", "links", "spreadsheets") for path in (shared / "samples" / name).iterdir()
    ]
    sources = project.load(*files).sources
    assert [(source.observations, source.rejected) for source in sources] == [(persons_in(path), 0) for path in files]
    project.unload("persons-pico.nt")
    project.link()
    assert official_violations(project, shared) == []


def test_a2a_gives_what_the_public_converter_gives(project, shared):
    pairs = [(shared / f"samples/a2a/{path.stem}.xml", path) for path in (shared / "samples/pico-converted").iterdir()]
    pairs = [pair for pair in pairs if pair[0].exists()]
    project.load(*(path for pair in pairs for path in pair))
    assert len(pairs) == 8
    for ours, theirs in pairs:
        own = {re.sub(r".*(Person|amsterdam)", "", iri): row for iri, row in understood(project, ours.name).items()}
        other = {re.sub(r".*(Person|amsterdam)", "", iri): row for iri, row in understood(project, theirs.name).items()}
        assert own.keys() == other.keys()
        for key, row in other.items():
            assert {name: own[key][name] for name in COMPARED if row[name]} == {
                name: row[name] for name in COMPARED if row[name]
            }
            assert own[key]["kin"] >= row["kin"]
            assert own[key]["first_day"] == row["first_day"]


def test_the_three_files_of_links_agree(tmp_path, shared):
    found = []
    for name in ("persons.csv", "persons-civ.nt", "persons-pico.nt"):
        (project := Project(tmp_path, store=name)).load(shared / "samples/links" / name)
        rows = understood(project).values()
        found.append(
            {
                row["stated_name"]: (row["given"], row["surname"], row["sex"], row["first_day"], row["kin"])
                for row in rows
            }
        )
    assert found[0] == found[1] == found[2]


@pytest.mark.parametrize(
    ("file", "is_known"),
    [
        ("relations", lambda label: any(read_role(label)) or meaning(ROLES, label)),
        ("sources", lambda label: meaning(SOURCE_KINDS, label)),
    ],
)
def test_the_types_of_open_archieven_are_covered(shared, file, is_known):
    with (shared / f"standards/pico/{file}-openarch.tsv").open(encoding="utf-8") as lines:
        counts = [(row[0], int(row[1])) for row in list(csv.reader(lines, delimiter="\t"))[1:]]
    unknown = [(label, count) for label, count in counts if not is_known(label)]
    assert sum(count for _, count in unknown) <= 0.001 * sum(count for _, count in counts), unknown[:30]
