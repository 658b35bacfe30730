"""`calibrate report` and `calibrate fit`: what the labels say of a run, and of other weights."""

from pathlib import Path
from typing import Any

import polars as pl
import tomli_w

from recon.calibrate import held_out, precision, weights
from recon.config import Settings
from recon.errors import InputError
from recon.export.files import replacing
from recon.ledger.database import Ledger
from recon.ledger.folder import StoreFolder
from recon.ledger.labels import MODEL, PERSON, all_labels, last_sample
from recon.ledger.verdicts import DIFFERENT, SAME, binding, read_log
from recon.match.matcher import Matcher
from recon.match.profile import Profile, laid_over, profile_of, read_profile
from recon.pipeline.material import WholeMaterial
from recon.pipeline.sample import current_sample
from recon.pipeline.stages import Stages
from recon.reports import Calibration, Fit, Row

FEWEST_LABELS = 10
_label = pl.col("label")


def labelled_pairs(ledger: Ledger, sample: dict[str, Any]) -> pl.DataFrame:
    """With the latest label of a `model`, and the `human` answer: a verdict, else a person's label. That outranks."""
    pairs = pl.DataFrame([pair | {side: pair[side]["iri"] for side in "ab"} for pair in sample["pairs"]])
    latest = all_labels(ledger).unique(["id", "kind"], keep="last")
    for kind in (PERSON, MODEL):
        pairs = pairs.join(
            latest.filter(kind=kind).select("id", _label.alias(kind)), on="id", how="left", maintain_order="left"
        )
    verdicts = binding(read_log(ledger)).select("verdict", "a", "b")
    both_ways = pl.concat([verdicts, verdicts.select("verdict", a="b", b="a")]).explode("a").rename({"b": "others"})
    judged = pairs.join(both_ways, on="a").filter(pl.col("b").is_in(pl.col("others")))
    # "Different" sorts first, and wins a conflict.
    pairs = pairs.join(judged.group_by("id").agg(pl.col("verdict").min()), on="id", how="left", maintain_order="left")
    return pairs.with_columns(human=pl.coalesce("verdict", PERSON), label=pl.coalesce("verdict", PERSON, MODEL))


def _matcher(
    settings: Settings, stages: Stages, run: dict[str, Any] | None
) -> tuple[Matcher, pl.DataFrame, dict[str, Any]]:
    """Of single observations, under the profile of `run` or else of the last run. Also the observation table."""
    with StoreFolder(settings.store).reading() as generation:
        run = run or generation.run
        stages.tell("Normalising names, dates and places", 0.05)
        material = WholeMaterial.read(generation, settings)
    return material.matcher(profile_of(run).with_passes(())), material.observations.rows, run


def calibration(settings: Settings, stages: Stages) -> Calibration:
    ledger = StoreFolder(settings.store).existing_ledger()
    matcher, rows, run = _matcher(settings, stages, sample := last_sample(ledger))
    check = weights.same_certificate(matcher, matcher.profile, weights.deed_pairs(rows, 0))
    if not sample:
        return Calibration(run["number"], [], None, None, None, None, [], {"pairs": 0, "share": None}, check)
    pairs = labelled_pairs(ledger, sample)
    bands = [
        band | precision.band_figures(pairs.filter(band=number)["label"].to_list())
        for number, band in enumerate(sample["bands"])
    ]
    given = (
        all_labels(ledger)
        .join(pairs, on="id", how="semi")
        .group_by("labeller", "kind", maintain_order=True)
        .agg(labels=pl.col("id").n_unique())
    )
    verdicts = (
        [{"labeller": "verdicts", "kind": PERSON, "labels": count}] if (count := pairs["verdict"].count()) else []
    )
    agrees = (pairs["human"] == pairs[MODEL]).drop_nulls()
    agreement = {"pairs": len(agrees), "share": agrees.mean()}
    return Calibration(
        run["number"],
        bands,
        **precision.overall(bands),
        labellers=given.to_dicts() + verdicts,
        agreement=agreement,
        same_certificate=check,
    )


def fit(settings: Settings, path: Path, stages: Stages) -> Fit:
    """Half of the labels, by their ids, are fitted on. The other half judge the result."""
    of_confidence = path.with_name(f"{path.stem}-confidence.toml")
    if path.suffix != ".toml" or path.exists() or of_confidence.exists():
        raise InputError(f"{path} must end in .toml, and neither it nor {of_confidence.name} may exist yet.")
    ledger = StoreFolder(settings.store).existing_ledger()
    sample = current_sample(ledger)
    matcher, rows, _ = _matcher(settings, stages, sample)
    pools = rows.select(pl.col("iri").filter("is_person")).with_row_index("pool")
    volume = pl.lit(pl.Series([band["volume"] for band in sample["bands"]])).gather("band")
    pairs = labelled_pairs(ledger, sample).filter(_label.is_in([SAME, DIFFERENT]))
    pairs = pairs.with_columns(
        pl.col("a", "b").replace_strict(pools["iri"], pools["pool"], default=None),
        is_same=_label == SAME,
        weight=volume / pl.len().over("band"),
    ).drop_nulls(["a", "b"])
    training, held = pairs.gather_every(2), pairs.gather_every(2, offset=1)
    if min(half.filter(label=label).height for half in (training, held) for label in (SAME, DIFFERENT)) < FEWEST_LABELS:
        raise InputError(
            f"Fitting needs {FEWEST_LABELS} pairs labelled same and as many labelled different in each half. There "
            f"are {pairs['is_same'].sum():,} and {(~pairs['is_same']).sum():,} in all."
        )
    profile = profile_of(sample)
    of_weights = _fit_weights(matcher, profile, training, held, weights.deed_pairs(rows, 0), path)
    return Fit(
        training.height,
        held.height,
        of_weights,
        None if profile.scores_pairs else _fit_confidence(profile, training, held, of_confidence),
    )


def _fit_weights(
    matcher: Matcher, profile: Profile, training: pl.DataFrame, held: pl.DataFrame, deeds: pl.DataFrame, path: Path
) -> Row:
    changed = weights.estimate_weights(matcher, training.filter("is_same"), 0)
    both, is_same = (profile, _write_profile(profile, {"features": changed}, path)), held["is_same"].to_numpy()
    before, after = (weights.scores_under(matcher, each, held) for each in both)
    linked = [weights.same_certificate(matcher, each, deeds)["would_link"] for each in both]
    is_better = held_out.is_gain(
        lambda rows: held_out.ranking(after[rows], is_same[rows]) - held_out.ranking(before[rows], is_same[rows]),
        held.height,
        0,
    )
    return {
        "file": str(path),
        "outcomes_changed": sum(map(len, changed.values())),
        "area_under_curve": [round(held_out.ranking(scores, is_same), 4) for scores in (before, after)],
        "same_certificate_links": linked,
        "is_recommended": is_better and linked[1] <= linked[0],
    }


def _fit_confidence(profile: Profile, training: pl.DataFrame, held: pl.DataFrame, path: Path) -> Row:
    refitted = held_out.refit_confidence(training["score"].to_numpy(), training["is_same"].to_numpy())
    _write_profile(profile, {"confidence": refitted}, path)
    before, after = (
        held_out.log_losses(each, held["score"].to_numpy(), held["is_same"].to_numpy())
        for each in (profile.confidence, refitted)
    )
    is_better = held_out.is_gain(lambda rows: float((before - after)[rows].mean()), held.height, 0)
    return {
        "file": str(path),
        **refitted,
        "log_loss": [round(float(each.mean()), 4) for each in (before, after)],
        "is_recommended": is_better,
    }


def _write_profile(profile: Profile, changes: dict[str, Any], path: Path) -> Profile:
    parent, values = "gouda" if profile.scores_pairs else "default", laid_over(profile.values, changes, 3)
    with replacing(path) as file:
        tomli_w.dump({"extends": parent} | _difference(values, read_profile(parent).values, 3), file)
    return Profile(path.name, values)


def _difference(values: dict[str, Any], base: Any, depth: int) -> dict[str, Any]:
    changed = {key: value for key, value in values.items() if value != base.get(key)}
    return {
        key: _difference(value, base.get(key, {}), depth - 1) if depth > 1 and isinstance(value, dict) else value
        for key, value in changed.items()
    }
