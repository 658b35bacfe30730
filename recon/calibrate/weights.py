"""Fellegi-Sunter weights: m from the pairs labelled same, u from random pairs. And a check that needs no labels."""

from typing import Any

import numpy as np
import polars as pl

from recon.match import layout as at
from recon.match.candidates import scores_of, sheets_of
from recon.match.layout import Array
from recon.match.matcher import Matcher
from recon.match.outcomes import FEATURE_COUNT, FEATURES, Outcome
from recon.match.profile import Profile
from recon.match.sheet import OUTCOME

RANDOM_PAIRS, MOST_DEED_PAIRS = 500_000, 200_000
# An outcome that either sample has less often keeps its weight.
FEWEST_CASES = 5
_NO_EVIDENCE = ("record", "prior", "ceiling")


def estimate_weights(matcher: Matcher, same: pl.DataFrame, seed: int) -> dict[str, dict[str, Any]]:
    """The outcomes to change, by feature. `same` has rows of the pools a and b, and the `weight` of their band."""
    world, features = matcher.world, range(FEATURE_COUNT)
    a, b = np.random.default_rng(seed).integers(matcher.count, size=(2, RANDOM_PAIRS))
    random = sheets_of(world, a[a != b], b[a != b], features, matcher.threads)[:, :, OUTCOME]
    sheets, weight = (
        sheets_of(world, same["a"].to_numpy(), same["b"].to_numpy(), features, matcher.threads),
        same["weight"].to_numpy(),
    )
    estimates = {}
    for outcome in list(Outcome)[1:]:
        (found, points), chance = (
            sheets[:, FEATURES.index(outcome.feature)].T,
            random[:, FEATURES.index(outcome.feature)],
        )
        has_it, by_chance = found == outcome, np.count_nonzero(chance == outcome)
        if (
            min(has_it.sum(), by_chance) >= FEWEST_CASES
            and outcome.feature not in _NO_EVIDENCE
            and not world.points[outcome, at.REJECTS]
        ):
            m, u = weight[has_it].sum() / weight[found > 0].sum(), by_chance / np.count_nonzero(chance)
            # Rarity makes the points differ from pair to pair. This mean of them is what m and u measure.
            now = -np.log2(np.average(np.exp2(-points[has_it] / at.BIT), weights=weight[has_it]))
            if m < 1 or u < 1:
                estimates[outcome] = np.log2(m / u), now
    bits, usual = np.array(list(estimates.values())).reshape(-1, 2).T
    # The points of the method of pairs are no bits.
    scale = bits @ usual / max(bits @ bits, 1e-9) if matcher.profile.scores_pairs else 1
    changed: dict[str, dict[str, Any]] = {}
    for outcome, (estimate, now) in estimates.items():
        entry = matcher.profile.values["features"].get(outcome.feature, {}).get(outcome.level, 0)
        points = round(float(world.points[outcome, at.POINTS] / at.BIT + estimate * scale - now), 2)
        changed.setdefault(outcome.feature, {})[outcome.level] = (
            entry | {"points": points} if isinstance(entry, dict) else points
        )
    return changed


def scores_under(matcher: Matcher, profile: Profile, pairs: pl.DataFrame, ignores_records: bool = False) -> Array:
    points = profile.points()
    if ignores_records:
        points[points[:, at.FEATURE] == FEATURES.index("record"), : at.FEATURE] = 0
    return scores_of(
        matcher.world._replace(points=points), pairs["a"].to_numpy(), pairs["b"].to_numpy(), matcher.threads
    )


def deed_pairs(rows: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Pairs of pools within one deed, who are certainly two persons. `rows` is the observation table."""
    people = rows.filter("is_person").select("source", "is_deed").with_row_index("a").filter("is_deed")
    pairs = people.join(people.select("source", b="a"), on="source").filter(pl.col("a") < pl.col("b")).sort("a", "b")
    return pairs.sample(min(pairs.height, MOST_DEED_PAIRS), seed=seed)


def same_certificate(matcher: Matcher, profile: Profile, pairs: pl.DataFrame) -> dict[str, Any]:
    linked = int((scores_under(matcher, profile, pairs, ignores_records=True) >= profile.rounds[-1].threshold).sum())
    return {"pairs": pairs.height, "would_link": linked, "share": linked / pairs.height if pairs.height else None}
