"""The method of pools: rounds that lower the threshold, each scoring what the last one merged."""

from collections.abc import Callable

import numpy as np
import polars as pl

from recon.cluster import merge, verdicts
from recon.cluster.bridges import AnchorFinder, find_bridges, note_bridges, with_bridges
from recon.cluster.clusters import Clusters
from recon.cluster.components import components
from recon.cluster.history import History
from recon.cluster.learn import learn_variants
from recon.match import layout as at
from recon.match.blocking import Blocks, pairs_as_blocks
from recon.match.candidates import Edges
from recon.match.layout import Array
from recon.match.matcher import Matcher

Report = Callable[[str, float], None]
# The round under which a verdict's merges are kept.
_NO_ROUND = 0


def cluster_pools(
    new_matcher: Callable[[], Matcher], same: pl.DataFrame, find_anchors: AnchorFinder | None, report: Report
) -> Clusters:
    """A "same" verdict joins two whole persons, just before the last round.

    If a link of the matcher's own stands in its way by then, matching starts over with that verdict applied first.
    """
    matcher, early = new_matcher(), same.clear()
    impossible = verdicts.force(matcher, same)[1]
    possible = same.join(impossible, on="number", how="anti", maintain_order="left")
    while True:
        clusters = _cluster(matcher, early, possible, find_anchors, report)
        blocked = clusters.refused.join(early, on="number", how="anti")
        if blocked.is_empty():
            clusters.refused.extend(impossible)
            return clusters
        group = components(len(matcher.observations), possible["a"].to_numpy(), possible["b"].to_numpy())
        is_early = pl.col("number").is_in([*blocked["number"], *early["number"]])
        early = possible.filter(is_early.any().over(pl.Series(group).gather(possible["a"])))
        del clusters, matcher
        matcher = new_matcher()


def _cluster(
    matcher: Matcher, early: pl.DataFrame, late: pl.DataFrame, find_anchors: AnchorFinder | None, report: Report
) -> Clusters:
    profile, history = matcher.profile, History(matcher.count, matcher.profile)
    a = b = np.zeros(0, np.int32)
    summaries, learned, tables = [], [], {}
    _apply(matcher, history, early)
    for number, entry in enumerate(profile.rounds, 1):
        if number == len(profile.rounds):
            labels, refused = _apply(matcher, history, late)
            a, b = labels[a], labels[b]
        report(f"round {number} of {len(profile.rounds)}, {matcher.count:,} pools", number / len(profile.rounds))
        edges, compared = matcher.score([_near_misses(a, b), *matcher.blocks(entry.passes)])
        tried = edges.where(edges.score >= entry.threshold)
        board = merge.merge_round(matcher.world, matcher.count, tried, edges, entry.threshold, matcher.threads)
        history.add(number, board, matcher.first_member)
        labels = merge.labels_after(board, len(matcher.first_member))
        del board, tried
        a, b = labels[edges.a], labels[edges.b]
        matcher.regroup(labels)
        if entry.learns:
            learned.append(matcher.add_variants(learn_variants(matcher.world, matcher.count, profile)))
        summaries.append(_summary(matcher, entry.threshold, compared, labels))
    edges, _ = matcher.score([_near_misses(a, b)])
    if find_anchors:
        report("family trees", 1)
        edges, tables["bridges"], summary = _tree_round(matcher, history, edges, find_anchors)
        summaries.append(summary)
    person, merges = matcher.pool_of[: len(matcher.observations)], history.merges()
    merges = verdicts.confirm(merges.with_columns(person=person[merges["kept"].to_numpy()]), late, person)
    tables |= {
        "merges": matcher.as_observations(merges, "absorbed", "kept").sort("person", maintain_order=True),
        "grey_zone": history.grey_zone(edges.where(edges.score >= profile.thresholds["grey_zone"]), matcher.pool_of),
    }
    return Clusters(
        history.confidences(merges).with_columns(observation=matcher.observations, person=person, pool=person),
        tables | ({"learned_variants": pl.concat(learned)} if learned else {}),
        matcher.world,
        len(matcher.first_member),
        {"rounds": summaries, "blocks": dict(matcher.block_tally), "refused": history.refusals()},
        refused,
    )


def _near_misses(a: Array, b: Array) -> Blocks:
    return pairs_as_blocks(a[a != b], b[a != b])


def _summary(matcher: Matcher, threshold: int, compared: int, labels: Array) -> dict[str, float]:
    merged = len(labels) - len(matcher.first_member)
    return {"threshold": threshold / at.BIT, "compared": compared, "merged": merged, "pools": matcher.count}


def _apply(matcher: Matcher, history: History, same: pl.DataFrame) -> tuple[Array, pl.DataFrame]:
    board, refused = verdicts.force(matcher, same)
    history.add(_NO_ROUND, board, matcher.first_member)
    labels = merge.labels_after(board, len(matcher.first_member))
    if (board.log[:, merge.FATE] == merge.MERGED).any():
        matcher.regroup(labels)
    return labels, refused


def _tree_round(
    matcher: Matcher, history: History, edges: Edges, find_anchors: AnchorFinder
) -> tuple[Edges, pl.DataFrame, dict[str, float]]:
    """One more round, of the bridged pairs alone. Returns the edges and the bridges that are left, and a summary."""
    anchors, threshold = (
        find_anchors(matcher.pool_of[: len(matcher.observations)]),
        matcher.profile.rounds[-1].threshold,
    )
    bridges = find_bridges(matcher, anchors, edges.table())
    tried, known = (
        bridges.filter("is_supported", pl.col("score") >= threshold),
        Edges.of(with_bridges(edges.table(), bridges)),
    )
    bonus = (tried["score"] - tried["raw"]).to_numpy()
    board = merge.merge_round(matcher.world, matcher.count, Edges.of(tried), known, threshold, matcher.threads, bonus)
    note_bridges(board, tried, matcher.world.points)
    history.add(len(matcher.profile.rounds) + 1, board, matcher.first_member, adds_rivals=True)
    matcher.regroup(labels := merge.labels_after(board, len(matcher.first_member)))
    scored = matcher.score([_near_misses(labels[edges.a], labels[edges.b])])[0].table()
    left = find_bridges(matcher, anchors.with_columns(pool=labels[anchors["pool"].to_numpy()]), scored)
    return Edges.of(with_bridges(scored, left)), left, _summary(matcher, threshold, bridges.height, labels)
