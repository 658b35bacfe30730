"""`calibrate sample` and `calibrate labels`: pairs go out blind, and come back labelled."""

import hashlib
from pathlib import Path
from typing import Any

import polars as pl

from recon.calibrate.sample import draw
from recon.config import Settings
from recon.errors import InputError, StoreError
from recon.export.files import replacing
from recon.export.sample_files import write_sample_json, write_sample_table
from recon.ledger.database import Ledger
from recon.ledger.folder import StoreFolder
from recon.ledger.generation import Generation
from recon.ledger.labels import MODEL, PERSON, add_labels, add_sample, last_sample
from recon.ledger.verdicts import ANSWERS, SYNONYMS
from recon.ledger.views import Discreet
from recon.loaders.labels import read_label_file
from recon.match.profile import profile_of
from recon.normalise.kin import CHILD, PARENT, PARTNERS
from recon.pipeline.decide import checked_name
from recon.pipeline.export import check_place
from recon.pipeline.lookup import describe_members
from recon.pipeline.stages import now
from recon.reconstruct.columns import STATED_NAME
from recon.reports import Row

MOST_PER_BAND = 5000
SHOWN = (
    "name",
    "sex",
    "source",
    "date",
    "place",
    "part",
    "age",
    "birth",
    "baptism",
    "birth_place",
    "death",
    "burial",
    "address",
    "occupation",
    "parent",
    "spouse",
    "child",
    "iri",
)
_KIN = {PARENT: "parent", CHILD: "child"} | dict.fromkeys(PARTNERS, "spouse")


def draw_sample(settings: Settings, path: Path | None, per_band: int, seed: int) -> int:
    if not 0 < per_band <= MOST_PER_BAND or seed < 0:
        raise InputError(f"Draw 1 to {MOST_PER_BAND:,} pairs per band, with a seed from 0 up.")
    if path and (path.suffix.lower() not in (".csv", ".json") or path.exists()):
        raise InputError(f"{path} must end in .csv or .json, and must be new, so that no labels are overwritten.")
    folder = StoreFolder(settings.store)
    with folder.reading() as generation:
        if path:
            check_place(path, settings, generation)
        sample = _sample(generation, per_band, seed)
    if not sample["pairs"]:
        raise StoreError("The last run scored no links, so there is nothing to sample. A closure has no scores.")
    if path:
        with replacing(path) as file:
            (write_sample_table if path.suffix.lower() == ".csv" else write_sample_json)(sample["pairs"], file)
    add_sample(folder.ledger, sample)
    return len(sample["pairs"])


def _sample(generation: Generation, per_band: int, seed: int) -> dict[str, Any]:
    """Pairs are in the order of their ids, which says nothing of their bands. Nor does which side comes first."""
    profile, person_of = (
        profile_of(generation.run),
        generation.table("observations").select("person").collect().to_series(),
    )
    merges, grey_zone = generation.table("merges").drop("sheet").collect(), generation.table("grey_zone").collect()
    threshold = generation.run["rounds"][-1]["threshold"]
    bands = list(draw(merges, grey_zone, person_of, profile.values["calibration"]["bands"], threshold, per_band, seed))
    shown, pairs = (
        _described(Discreet(generation), [end for _, found in bands for pair in found for end in pair[:2]]),
        {},
    )
    for band, (_, found) in enumerate(bands):
        for *ends, score in (pair for pair in found if {*pair[:2]} <= shown.keys()):
            a, b = (shown[int(end)] for end in sorted(ends))
            key = "p" + hashlib.sha256(f"{a['iri']} {b['iri']}".encode()).hexdigest()[:12]
            pairs[key] = {"id": key, "band": band, "score": score, "a": a, "b": b}
    summary = {name: generation.run[name] for name in ("number", "profile", "settings")}
    return summary | {
        "seed": seed,
        "bands": [band for band, _ in bands],
        "pairs": [pairs[key] for key in sorted(pairs)],
    }


def _described(generation: Generation, numbers: list[int]) -> dict[int, Row]:
    """What each observation's own record says, as text."""
    rows = generation.table("observations").filter(pl.col("observation").is_in(numbers)).collect()
    kin = generation.table("kin").filter(pl.col("observation").is_in(numbers))
    kin = kin.join(generation.table("observations").select(relative="observation", name=STATED_NAME), on="relative")
    relation = pl.col("relation").cast(pl.String).replace_strict(_KIN, default=None)
    names = kin.group_by("observation", relation).agg(pl.col("name").sort().str.join(", ")).collect()
    relatives, number_of = (
        {(number, kind): text for number, kind, text in names.iter_rows()},
        dict(rows.select("iri", "observation").iter_rows()),
    )
    found = {}
    for member in describe_members(generation, rows):
        number = number_of[member["iri"]]
        member |= {kind: relatives.get((number, kind)) for kind in _KIN.values()} | {
            "occupation": ", ".join(member["occupations"])
        }
        found[number] = {name: None if member[name] in (None, "") else str(member[name]) for name in SHOWN}
    return found


def current_sample(ledger: Ledger) -> dict[str, Any]:
    if not (sample := last_sample(ledger)):
        raise StoreError("There is no sample yet. Run `recon calibrate sample FILE` first.")
    return sample


def read_labels(settings: Settings, path: Path, by: str, kind: str, is_partial: bool) -> int:
    if kind not in (PERSON, MODEL):
        raise InputError("Say whether a person or a model gave these labels.")
    ledger = StoreFolder(settings.store).existing_ledger()
    asked, labels = {pair["id"] for pair in current_sample(ledger)["pairs"]}, dict[str, str]()
    for place, pair, text in read_label_file(path):
        label = SYNONYMS.get(text.lower(), text.lower())
        if not label and is_partial:
            continue
        if problem := _problem(pair.lower(), label, asked, labels):
            raise InputError(f"{place}: {problem}. No label was recorded.")
        labels[pair.lower()] = label
    if not labels or ((missing := sorted(asked - labels.keys())) and not is_partial):
        more = f", such as {missing[0]}. For a part of the sample, pass --partial" if labels else ""
        raise InputError(
            f"{path} lacks {len(asked) - len(labels):,} of the {len(asked):,} pairs{more}. No label was recorded."
        )
    add_labels(ledger, labels, checked_name(by), kind, now())
    return len(labels)


def _problem(pair: str, label: str, asked: set[str], labels: dict[str, str]) -> str | None:
    if pair not in asked:
        return f"{pair[:40]!r} is no pair of the last sample"
    if pair in labels:
        return f"{pair} is answered twice"
    return None if label in ANSWERS else f"the label must be same, different or unsure, and is {label[:40]!r}"
