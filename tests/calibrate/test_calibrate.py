import csv
import gzip
import json
import shutil
import tomllib

import pytest

from recon import InputError, Project
from recon.calibrate.precision import interval
from recon.match.profile import read_profile


@pytest.fixture
def sampled(town, tmp_path):
    """A copy of the town, its sample, and the true answers."""
    shutil.copytree(town.project.folder, tmp_path, dirs_exist_ok=True)
    project = Project(tmp_path)
    project.draw_sample("sample.json", per_band=60)
    pairs = json.loads((tmp_path / "sample.json").read_text())["pairs"]
    with gzip.open(tmp_path / "truth.csv.gz", "rt") as file:
        truth = dict(csv.reader(file))
    labels = {
        pair["id"]: "same" if truth[pair["a"]["iri"]] == truth[pair["b"]["iri"]] else "different" for pair in pairs
    }
    return project, pairs, labels


def hand_in(project, rows, kind="model", **options):
    (project.folder / "labels.csv").write_text("id,label\n" + "".join(f"{key},{label}\n" for key, label in rows))
    return project.read_labels("labels.csv", by="truth", kind=kind, **options)


def test_the_interval_is_clopper_and_pearsons():
    assert interval(5, 10) == pytest.approx((0.1871, 0.8129), abs=1e-4)
    assert interval(100, 100) == pytest.approx((0.9638, 1), abs=1e-4)


def test_a_sample_is_seeded_and_blind_and_its_table_reads_back(sampled):
    project, pairs, labels = sampled
    assert all(pair.keys() == {"id", "a", "b"} for pair in pairs)
    project.draw_sample("sample.csv", per_band=60)
    text = (project.folder / "sample.csv").read_text("utf-8")
    assert "score" not in text and "exactly once" in text and "\ufeff" not in text[1:]
    for key, label in labels.items():
        text = text.replace(f"{key},", f"{key},{label.upper()}")
    (project.folder / "sample.csv").write_text(text, "utf-8")
    assert project.read_labels("sample.csv", by="archivist", kind="person") == len(pairs)
    project.draw_sample("other.json", per_band=60, seed=1)
    assert json.loads((project.folder / "other.json").read_text())["pairs"] != pairs


def test_each_pair_is_answered_once(sampled):
    project, _, labels = sampled
    rows = list(labels.items())
    faults = {
        "line 3.*answered twice": [rows[0], *rows],
        "lacks 1 of the": rows[1:],
        "line 2.*no pair of the last sample": [("p0", "same"), *rows],
        "line 2.*same, different or unsure": [(rows[0][0], "perhaps so"), *rows[1:]],
    }
    for message, given in faults.items():
        with pytest.raises(InputError, match=message):
            hand_in(project, given)
    assert not project.calibration().labellers
    assert hand_in(project, rows[:3], partial=True) == 3


def test_the_estimate_covers_the_truth_and_verdicts_outrank_a_model(sampled, recon):
    project, pairs, labels = sampled
    lines = (json.dumps({"id": key, "label": label}) for key, label in labels.items())
    (project.folder / "labels.jsonl").write_text("\n".join(lines))
    recon("calibrate", "labels", "labels.jsonl", "--model", "truth")
    found = project.calibration()
    assert found.low <= project.evaluate("truth.csv.gz").precision <= found.high
    assert found.high - found.low < 0.1 and found.same_certificate["pairs"] > 1000
    first, second, third = [pair for pair in pairs if labels[pair["id"]] == "same"][:3]
    project.decide("different", first["a"]["iri"], first["b"]["iri"], who="owner")
    hand_in(project, [(first["id"], "same"), (second["id"], "same"), (third["id"], "unsure")], "person", partial=True)
    after = project.calibration()
    totals = [sum(band[name] for band in each.bands) for each in (found, after) for name in ("different", "unsure")]
    assert totals[2:] == [totals[0] + 1, 1]
    assert after.agreement == {"pairs": 3, "share": pytest.approx(1 / 3)}
    assert "labels by truth (model)" in recon("calibrate").stdout


def test_fitted_profiles_can_be_used_and_are_compared_on_held_out_labels(sampled, recon):
    project, _, labels = sampled
    hand_in(project, labels.items())
    found = project.fit("fitted.toml")
    assert found.fitted_on + found.held_out == len(labels) and found.weights["outcomes_changed"] > 5
    assert (read_profile(found.weights["file"]).points() != read_profile("default").points()).any()
    assert tomllib.loads((project.folder / "fitted-confidence.toml").read_text()).keys() == {"extends", "confidence"}
    assert "log loss" in recon("calibrate", "fit", "again.toml").stdout
