"""The evidence of family trees: two pools anchored to one profile. It can confirm a link, and never deny one."""

from collections.abc import Callable

import numpy as np
import polars as pl

from recon.cluster import merge
from recon.match import layout as at
from recon.match.candidates import sheets_of
from recon.match.layout import Array
from recon.match.matcher import Matcher
from recon.match.outcomes import FEATURE_COUNT, FEATURES, Outcome
from recon.match.sheet import OUTCOME, POINTS

# From each observation's pool to rows of profile, pool, independence, is_day, kin_agrees and kin_lacks.
# The last two have a bit for parents, for a partner and for children.
AnchorFinder = Callable[[Array], pl.DataFrame]
_DATES = [FEATURES.index(name) for name in ("birth", "birth_year", "death")]
_KNOWN_RELATIVES = [outcome.value for outcome in Outcome if outcome.level == "same_person"]
_raw = pl.col("raw")


def find_bridges(matcher: Matcher, anchors: pl.DataFrame, scored: pl.DataFrame) -> pl.DataFrame:
    """Rows of a, b, the `raw` score, the `score` with the trees, the `bridge`, `has_context` and `is_supported`.

    `scored` has the candidates so far. A pair is supported by a date, or by relatives who are one person.
    """
    world, threshold = matcher.world, matcher.profile.rounds[-1].threshold
    pairs = _anchored_pairs(anchors).join(scored, on=["a", "b"], how="left").sort("a", "b")
    pairs = pairs.filter(pl.col("score").is_not_null() | (pl.col("bridge") == Outcome.TREE__BRIDGE_BY_DAYS.value))
    sheets = sheets_of(world, pairs["a"].to_numpy(), pairs["b"].to_numpy(), range(FEATURE_COUNT), matcher.threads)
    points = sheets[:, :, POINTS]
    is_supported = np.asarray((points[:, _DATES] > 0).any(axis=1))
    is_supported |= np.isin(sheets[:, :, OUTCOME], _KNOWN_RELATIVES).any(axis=1)
    worth = pl.lit(pl.Series(world.points[:, at.POINTS]).clip(lower_bound=0))
    pairs = pairs.with_columns(
        raw=pl.coalesce("score", pl.Series(points.sum(axis=1, dtype=np.int32))),
        bonus=worth.gather("bridge") + worth.get(Outcome.TREE_FAMILY__FILLS_A_GAP.value) * pl.col("has_context"),
        is_supported=pl.any_horizontal(pl.Series(is_supported), pl.col("^is_second_order$").fill_null(False)),
    ).filter((points != at.REJECTED).all(axis=1))
    lifted = _raw + pl.col("bonus")
    clamped = (
        pl.when("is_supported")
        .then(lifted)
        .otherwise(pl.max_horizontal(_raw, lifted.clip(upper_bound=threshold - at.BIT)))
    )
    return pairs.select("a", "b", "raw", "bridge", "has_context", "is_supported", score=clamped.cast(pl.Int32))


def _anchored_pairs(anchors: pl.DataFrame) -> pl.DataFrame:
    """The best bridge of each pair. Bridges never add up."""
    pairs = anchors.join(anchors, on="profile").filter(pl.col("pool") < pl.col("pool_right"))
    bridge = (
        pl.when(pl.col("is_day") & pl.col("is_day_right"))
        .then(Outcome.TREE__BRIDGE_BY_DAYS.value)
        .when(pl.col("independence") > 1)
        .then(Outcome.TREE__INDEPENDENT_BRIDGES.value)
        .otherwise(Outcome.TREE__BRIDGE.value)
    )
    gaps = (pl.col("kin_agrees") & pl.col("kin_lacks_right")) | (pl.col("kin_agrees_right") & pl.col("kin_lacks"))
    found = pairs.select(a="pool", b="pool_right", bridge=bridge, has_context=gaps > 0)
    return found.group_by("a", "b").agg(pl.col("bridge").max(), pl.col("has_context").any())


def with_bridges(scored: pl.DataFrame, bridges: pl.DataFrame) -> pl.DataFrame:
    """The candidates with their lifted scores and the `bonus` in those, and the pairs that the trees add."""
    lifted = bridges.select("a", "b", lifted="score", bonus=pl.col("score") - _raw)
    joined = scored.join(lifted, on=["a", "b"], how="full", coalesce=True).sort("a", "b")
    return joined.with_columns(pl.col("bonus").fill_null(0), score=pl.coalesce("lifted", "score")).drop("lifted")


def note_bridges(board: merge.Board, bridges: pl.DataFrame, points: Array) -> None:
    """Writes the trees' features on the sheets of the merges."""
    is_merged = board.log[:, merge.FATE] == merge.MERGED
    ends = {
        "a": board.edges[is_merged, 0],
        "b": board.edges[is_merged, 1],
        "pool": board.log[is_merged, merge.ABSORBED],
    }
    merged = pl.DataFrame(ends).join(bridges, on=["a", "b"])
    context = merged["has_context"].to_numpy() * Outcome.TREE_FAMILY__FILLS_A_GAP.value
    for feature, outcomes in (("tree", merged["bridge"].to_numpy()), ("tree_family", context)):
        board.sheets[merged["pool"].to_numpy(), FEATURES.index(feature)] = np.stack(
            [outcomes, points[outcomes, at.POINTS]], axis=1
        )
