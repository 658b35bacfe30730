"""The persons that edges make, and the edges that break a rule."""

import numpy as np
import polars as pl

from recon.cluster import merge, verdicts
from recon.cluster.clusters import Clusters
from recon.cluster.contest import ContestInMemory
from recon.cluster.history import History
from recon.match import layout as at
from recon.match.candidates import Edges
from recon.match.layout import Array, World
from recon.match.matcher import Matcher
from recon.match.outcomes import Outcome
from recon.match.pools import regroup


def close(
    matcher: Matcher, edges: Edges, pairs: pl.DataFrame, plain: Array, is_guarded: bool
) -> tuple[Clusters, pl.DataFrame]:
    """Also returns rows of a, b and the `rule` that they break. `plain` has the labels if nothing is refused."""
    same = pairs.filter("is_same")
    impossible = verdicts.force(contest := ContestInMemory(matcher), same)[1]
    forced = verdicts.forced_edges(
        same.join(impossible, on="number", how="anti", maintain_order="left"), matcher.pool_of
    )
    edges = Edges.of(pl.concat([forced.table(), edges.table()]))
    labels, broken = _merge_all(matcher, matcher.world, edges)
    if not is_guarded:
        points = matcher.world.points.copy()
        points[np.arange(len(points)) != Outcome.RECORD__JUDGED_DIFFERENT, at.REJECTS] = 0
        labels = _merge_all(matcher, matcher.world._replace(points=points), edges)[0] if pairs.height else plain
    history, nothing = History(matcher.count, matcher.profile), Edges.none()
    history.add(0, verdicts.force(contest, same.clear())[0], matcher.first_member)
    merges, person = (
        history.merges().with_columns(person=pl.lit(0, pl.Int32), is_verdict=False),
        labels[: matcher.count],
    )
    matcher.regroup_observations(person)
    summary = {
        "threshold": matcher.profile.rounds[-1].threshold / at.BIT,
        "compared": 0,
        "merged": len(person) - matcher.count,
        "pools": matcher.count,
    }
    clusters = Clusters(
        history.confidences(merges).with_columns(observation=matcher.observations, person=person, pool=person),
        {
            "merges": matcher.as_observations(merges, "absorbed", "kept"),
            "grey_zone": history.grey_zone(nothing, matcher.pool_of),
        },
        contest.save_world,
        {"rounds": [summary], "blocks": {}, "refused": {}},
        impossible,
    )
    return clusters, broken


def _merge_all(matcher: Matcher, world: World, edges: Edges) -> tuple[Array, pl.DataFrame]:
    """A round has room for only so many merges of one group, so a very large group takes several."""
    labels, left, broken = (
        np.arange(len(matcher.first_member), dtype=np.int32),
        edges.table().unique(maintain_order=True),
        [],
    )
    while True:
        total, ends = int(labels.max()) + 1, {f"pool_{end}": labels[left[end].to_numpy()] for end in "ab"}
        left = left.with_columns(**ends).filter(pl.col("pool_a") != pl.col("pool_b"))
        board = merge.force_round(world, total, Edges.of(left.select("score", a="pool_a", b="pool_b")), matcher.threads)
        refused = merge.refused_edges(board).group_by(pool_a="a", pool_b="b").agg(pl.col("rule").min())
        left, step = (
            left.join(refused, on=list(ends), how="left", maintain_order="left"),
            merge.labels_after(board, total),
        )
        broken.append(left.drop_nulls("rule").select("a", "b", "rule"))
        left, labels = left.filter(pl.col("rule").is_null()).drop("rule"), step[labels]
        if (labels[left["a"].to_numpy()] == labels[left["b"].to_numpy()]).all():
            return labels, pl.concat(broken)
        world = regroup(world, step, matcher.threads)
