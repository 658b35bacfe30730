"""What must hold of a whole simulated town."""

import gzip
import random

from recon import Project
from recon.simulate import write_town
from tests.results import clusters, memberships


def lines_of(folder):
    return gzip.decompress((folder / "observations.nt.gz").read_bytes()).splitlines(keepends=True)


def test_accuracy(town):
    found = town.project.evaluate("truth.csv.gz")
    assert (found.precision > 0.995, found.recall > 0.96, found.whole_lives > 0.9) == (True, True, True)
    assert found.recall <= found.blocking_recall <= 1
    assert found.calibration[-1]["right"] >= 0.998
    assert all(band["claimed"] >= band["from"] for band in found.calibration)


def test_every_named_observation_is_in_exactly_one_reconstruction(town):
    count = town.project.query("SELECT (COUNT(*) AS ?n) { ?person prov:wasDerivedFrom ?observation }").item()
    assert int(count) == len(town.person_of) == town.report.observations - town.report.nameless


def test_order_files_and_threads_change_no_uri(town, tmp_path):
    lines = lines_of(town.project.folder)
    random.Random(1).shuffle(lines)
    third = len(lines) // 3
    (tmp_path / "b.nt").write_bytes(b"".join(lines[: 2 * third]))
    (tmp_path / "a.nt").write_bytes(b"".join(lines[third:]))
    project = Project(tmp_path, threads=5)
    project.load("b.nt", "a.nt")
    project.link()
    assert memberships(project) == town.person_of


def test_an_unrelated_town_changes_under_half_a_percent(town, tmp_path):
    write_town(tmp_path, 200, 12)
    other = b"".join(lines_of(tmp_path)).replace(b"/archive/", b"/elsewhere/")
    for place in set(town.project.query("SELECT DISTINCT ?p { [] sdo:birthPlace|sdo:deathPlace ?p }")["p"]):
        other = other.replace(place.encode(), b"Nieuw" + place.lower().encode())
    (tmp_path / "other.nt").write_bytes(other)
    project = Project(tmp_path)
    project.load("other.nt", town.project.folder / "observations.nt.gz")
    project.link()
    alone = clusters(town.person_of)
    assert len(alone - clusters(memberships(project))) < 0.005 * len(alone)


def test_no_block_is_dropped(archive, link):
    mentions = [archive.listing(None, {"name": "Jan de Jong", "born": "1840-03-02"}, "Stuk") for _ in range(700)]
    result = link(archive)
    assert result.report.blocks["windowed"]
    assert result.are_one(*mentions)
