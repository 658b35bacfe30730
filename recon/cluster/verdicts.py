"""Reviewers' verdicts as constraints. "Different" is a fact of the pools, so only "same" needs merges of its own."""

from collections import defaultdict

import numpy as np
import polars as pl

from recon.cluster import merge
from recon.cluster.contest import Contest
from recon.cluster.replay import replay
from recon.cluster.round_log import RoundLog
from recon.match.candidates import Edges
from recon.match.layout import Array
from recon.match.outcomes import Outcome

HONOURED, CONTRADICTED, OVERRULED, ORPHANED = "honoured", "contradicted", "overruled", "orphaned"


def judged_pairs(judged: pl.DataFrame) -> pl.DataFrame:
    """Rows of number, is_same, a and b: the first loaded observation of each side. Orphans are left out."""
    one, other = (judged.filter(side=side).unique("number", keep="first", maintain_order=True) for side in (0, 1))
    pairs = one.join(other, on="number", maintain_order="left")
    return pairs.select("number", "is_same", a=pl.col("pool").cast(pl.Int32), b=pl.col("pool_right").cast(pl.Int32))


def forced_edges(same: pl.DataFrame, pool_of: Array, score: int = 0) -> Edges:
    a, b = (pool_of[same[end].to_numpy()] for end in "ab")
    return Edges(np.minimum(a, b), np.maximum(a, b), np.full(len(a), score, np.int32))


def force(contest: Contest, same: pl.DataFrame) -> tuple[RoundLog, pl.DataFrame]:
    """Tries the merges, the oldest verdict first, and leaves the pools as they are. Also returns `refusals`."""
    edges = forced_edges(same, contest.pools.pool_of)
    world, numbers = contest.excerpt(np.concatenate([edges.a, edges.b]))
    edges = edges.among(numbers)
    board = merge.force_round(world, len(numbers), edges, contest.pools.threads)
    return RoundLog.of(board).renumbered(numbers), refusals(same, edges, board)


def refusals(same: pl.DataFrame, edges: Edges, board: merge.Board) -> pl.DataFrame:
    """Rows of a verdict's number, and the outcome that is the `rule` against it."""
    refused = merge.refused_edges(board).group_by("a", "b").agg(pl.col("rule").min())
    return same.select("number", a=edges.a, b=edges.b).join(refused, on=["a", "b"]).select("number", "rule")


def effects(numbers: pl.Series, pairs: pl.DataFrame, refused: pl.DataFrame, person: Array) -> pl.DataFrame:
    """Per verdict its effect, the feature and outcome of any rule against it, and the person that it confirms."""
    a, b = (person[pairs[end].to_numpy()] for end in "ab")
    found = pairs.select("number", "is_same", is_together=a == b, person=a).join(refused, on="number", how="left")
    is_honoured, rule = pl.col("is_same") == pl.col("is_together"), pl.col("rule")
    effect = (
        pl.when(rule == Outcome.RECORD__JUDGED_DIFFERENT.value).then(pl.lit(OVERRULED)).otherwise(pl.lit(CONTRADICTED))
    )
    found = found.select(
        "number",
        effect=pl.when(is_honoured).then(pl.lit(HONOURED)).otherwise(effect),
        rule=pl.when(~is_honoured)
        .then(rule)
        .replace_strict({each.value: each.label for each in Outcome}, default=None),
        person=pl.when(pl.col("is_together")).then("person"),
    )
    everyone = numbers.to_frame().join(found, on="number", how="left", maintain_order="left")
    return everyone.with_columns(pl.col("effect").fill_null(ORPHANED))


def confirm(merges: pl.DataFrame, same: pl.DataFrame, person: Array) -> pl.DataFrame:
    """Makes sure the merge that brought each confirmed pair together, whether the verdict forced it or not."""
    partners = defaultdict(set)
    for a, b in same.select("a", "b").iter_rows():
        partners[a].add(b)
        partners[b].add(a)
    rows = merges.select("absorbed", "kept", "person").with_row_index()
    concerned = rows.filter(pl.col("person").is_in(person[list(partners)].tolist()))
    confirmed = [
        row["index"]
        for row, kept, absorbed in replay(concerned)
        if any(not kept.isdisjoint(partners.get(member, ())) for member in absorbed)
    ]
    is_verdict = pl.int_range(pl.len()).is_in(confirmed)
    return merges.with_columns(is_verdict=is_verdict, chance=pl.when(is_verdict).then(1.0).otherwise("chance"))
