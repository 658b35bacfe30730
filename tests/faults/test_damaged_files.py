"""Every reader gives a result or a message for a damaged file. `--mutations` says how many of each it gets."""

import random
import re
from contextlib import suppress

import pytest

from benchmarks.civil_formats import civil_records, write_format
from recon import Project, ReconError
from tests.archive import BASE
from tests.gedcom import gedcom

PAIR = f"{BASE}m1875-bride,{BASE}b1851-child"
ODD = [
    b"",
    b"\0",
    b"\xff",
    b'"',
    b"<",
    b"\\",
    b"\n",
    b"[]",
    b"{}",
    b"null",
    b"-1",
    b"1e999",
    b"9" * 30,
    b"@@",
    b"'",
    b"%",
    "\u0130".encode(),
]
SOURCES = ("pico.nt", "civ.nt", "a2a.xml", "a2a.json", "table.csv", "table.xlsx", "table.parquet", "links")
OTHERS = {
    "tree.ged": (
        gedcom(
            {"A": ("Jan /de Jong/", {"born": "ABT 1850", "sex": "M"}), "B": ("Aal /Bos/", {"died": "3 MAY 1900"})},
            ["AB"],
        ),
        lambda project: project.load("tree.ged"),
    ),
    "list.map.toml": (
        'date_order = "day-first"\n[columns]\n"Wie" = "name"\n"Van" = "father.name"\n[constants]\ndate = "1849"\n',
        lambda project: project.load("list.csv", map="list.map.toml"),
    ),
    "profile.toml": (
        "[features.occupation]\nother = -1.5\n[confidence]\nslope = 0.5\n[blocking]\ncap = 100\n",
        lambda project: project.link(profile="profile.toml", dry_run=True),
    ),
    "recon.toml": (
        'sources = ["examples/family.ttl", { location = "list.csv", encoding = "cp1252" }]\nthreads = 2\n'
        'name_lists = ["names.txt"]\nbase_iri = "https://a.example/"\n[dataset]\nlicense = "https://a.example/l"\n',
        lambda project: Project(project.folder).find("Jan"),
    ),
    "names.txt": (
        "male: Wojciech Adalbertus\ngiven-share: 2.5 Wojciech\nprefix: von\n",
        lambda project: Project(project.folder).find("Jan"),
    ),
    "links.csv": (
        f"person1,person2,naam,person\n{PAIR},Aaltje Kuijper,12\n",
        lambda project: project.closure("links.csv", yes=True),
    ),
    "verdicts.csv": (
        f"verdict,a,b,when\nsame,{PAIR},2026-01-02\n",
        lambda project: project.import_verdicts("verdicts.csv"),
    ),
    "truth.csv": (
        f"observation,person\n{BASE}m1875-bride,1\n{BASE}b1851-child,1\n",
        lambda project: project.evaluate("truth.csv"),
    ),
    "ids.csv": (
        f"person,observation\nhttps://a.example/1,{BASE}m1875-bride\n",
        lambda project: project.import_ids("ids.csv"),
    ),
    "terms.csv": ("accept,kind,text,iri\nyes,place,Ede,https://a.example/1\n", lambda project: project.status()),
}


def damaged(content, rng):
    """One word or sign is replaced by something odd or by another, or the file is cut short."""
    words = list(re.finditer(rb'"[^"\n]{0,40}"|\w+|\S', content))
    word = rng.choice(words)
    if rng.random() < 0.1:
        return content[: word.start()]
    return content[: word.start()] + rng.choice([rng.choice(ODD), rng.choice(words)[0]]) + content[word.end() :]


def read_damaged_copies(path, read, request):
    read()
    content, rng = path.read_bytes(), random.Random(path.name)
    for _ in range(request.config.getoption("mutations")):
        path.write_bytes(changed := damaged(content, rng))
        try:
            with suppress(ReconError):
                read()
        except BaseException as error:
            error.add_note(f"{path.name} held {changed[:600]!r}")
            raise


@pytest.fixture(scope="module")
def records():
    rows, pico = civil_records(8, 1)
    return rows.head(12), "".join(pico.splitlines(True)[:60])


@pytest.mark.parametrize("name", SOURCES)
def test_a_damaged_source(project, records, name, request):
    write_format(name, *records, project.folder)
    path = project.folder / name
    path = max(path.iterdir(), key=lambda file: file.stat().st_size) if path.is_dir() else path
    read_damaged_copies(path, lambda: project.load(name), request)
    assert project.link().reconstructions


@pytest.mark.parametrize("name", OTHERS)
def test_another_damaged_file(family, name, request):
    (family.folder / "list.csv").write_text("Wie,Van\nJan Bos,Piet Bos\n")
    for each in {name, "names.txt", "recon.toml"}:
        (family.folder / each).write_text(OTHERS[each][0])
    read_damaged_copies(family.folder / name, lambda: OTHERS[name][1](family), request)
    assert family.validate().conforms
