"""Finds each profile in the archive, with the whole scoring model.

That takes a matcher of its own, so that trees change neither the rarity of names nor what is learned of them.
"""

from dataclasses import replace

import numpy as np
import polars as pl

from recon.match import layout as at
from recon.match.blocking import join_blocks
from recon.match.candidates import score_blocks, sheets_of
from recon.match.layout import Array
from recon.match.matcher import Matcher
from recon.match.outcomes import FEATURE_COUNT, FEATURES, Outcome
from recon.match.sheet import OUTCOME, POINTS
from recon.normalise.observations import Observations

PASSES = ("p2_exact", "p3_birth_year", "birth_day", "death_day", "parent_names", "spouse_name")
_SAME_DAY = [Outcome.BIRTH__SAME_DAY.value, Outcome.BIRTH_YEAR__SAME_DAY.value, Outcome.DEATH__SAME_DAY.value]
# Per kind of kin: the first and last kind of fact, and the features.
_KIN = (
    (at.FATHER, at.PARENT, ("father", "mother", "parent", "father_name", "mother_name", "parent_name")),
    (at.SPOUSE, at.SPOUSE, ("spouse", "partner_name")),
    (at.CHILD, at.CHILD, ("child", "child_names")),
)


def find_anchors(matcher: Matcher, profiles: Observations, pool_of: Array) -> pl.DataFrame:
    """`matcher` is of the archive's observations, and after them the profiles."""
    pools = int(pool_of.max()) + 1
    matcher.regroup_observations(np.append(pool_of, pools + profiles.rows["profile"].to_numpy()))
    world, profile = matcher.world, matcher.profile
    floor = round(profile.trees["anchor_points"] * at.BIT)
    edges, _ = score_blocks(
        world,
        matcher.count,
        join_blocks(matcher.blocks(PASSES)),
        floor,
        profile.thresholds["hopeless"],
        matcher.threads,
    )
    edges = edges.where((edges.a < pools) & (edges.b >= pools))
    observations = np.bincount(edges.b, world.pools[edges.a, at.SIZE])
    a, b, _ = edges.where(observations[edges.b] <= profile.trees["most_anchors"])
    sheets, agrees, lacks = (
        sheets_of(world, a, b, range(FEATURE_COUNT), matcher.threads),
        np.zeros_like(a),
        np.zeros_like(a),
    )
    for bit, (first, last, features) in enumerate(_KIN):
        agrees |= (sheets[:, list(map(FEATURES.index, features)), POINTS] > 0).any(axis=1) << bit
        lacks |= (world.pools[a, first] == world.pools[a, last + 1]) << bit
    is_day = np.isin(sheets[:, :, OUTCOME], _SAME_DAY).any(axis=1)
    anchors = pl.DataFrame(
        {"profile": b - pools, "pool": a, "is_day": is_day, "kin_agrees": agrees, "kin_lacks": lacks}
    )
    return anchors.join(profiles.rows.select("profile", "independence").unique(), on="profile")


def together(archive: Observations, trees: Observations) -> Observations:
    moved = pl.col("^(observation|relative)$") + archive.rows.height
    return replace(
        archive,
        rows=pl.concat([archive.rows, trees.rows], how="diagonal_relaxed"),
        kin=pl.concat([archive.kin, trees.kin.with_columns(moved)]),
        occupations=pl.concat([archive.occupations, trees.occupations.with_columns(moved)]),
    )
