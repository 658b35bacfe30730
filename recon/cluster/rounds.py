"""The method of pools: rounds that lower the threshold, each scoring what the last one merged."""

from collections.abc import Callable

import numpy as np
import polars as pl

from recon.cluster import merge, verdicts
from recon.cluster.clusters import Clusters
from recon.cluster.components import components
from recon.cluster.history import History
from recon.cluster.learn import learn_variants
from recon.match import layout as at
from recon.match.blocking import pairs_as_blocks
from recon.match.layout import Array
from recon.match.matcher import Matcher

Report = Callable[[str, float], None]
# The round under which a verdict's merges are kept.
_NO_ROUND = 0


def cluster_pools(new_matcher: Callable[[], Matcher], same: pl.DataFrame, report: Report) -> Clusters:
    """A "same" verdict joins two whole persons, just before the last round.

    If a link of the matcher's own stands in its way by then, matching starts over with that verdict applied first.
    """
    matcher, early = new_matcher(), same.clear()
    impossible = verdicts.force(matcher, same)[1]
    possible = same.join(impossible, on="number", how="anti", maintain_order="left")
    while True:
        clusters = _cluster(matcher, early, possible, report)
        blocked = clusters.refused.join(early, on="number", how="anti")
        if blocked.is_empty():
            clusters.refused.extend(impossible)
            return clusters
        group = components(len(matcher.observations), possible["a"].to_numpy(), possible["b"].to_numpy())
        is_early = pl.col("number").is_in([*blocked["number"], *early["number"]])
        early = possible.filter(is_early.any().over(pl.Series(group).gather(possible["a"])))
        del clusters, matcher
        matcher = new_matcher()


def _cluster(matcher: Matcher, early: pl.DataFrame, late: pl.DataFrame, report: Report) -> Clusters:
    profile, history = matcher.profile, History(matcher.count, matcher.profile)
    a = b = np.zeros(0, np.int32)
    summaries, learned = [], []
    _apply(matcher, history, early)
    for number, entry in enumerate(profile.rounds, 1):
        if number == len(profile.rounds):
            labels, refused = _apply(matcher, history, late)
            a, b = labels[a], labels[b]
        report(f"round {number} of {len(profile.rounds)}, {matcher.count:,} pools", number / len(profile.rounds))
        edges, compared = matcher.score([pairs_as_blocks(a[a != b], b[a != b]), *matcher.blocks(entry.passes)])
        before, board = (
            matcher.count,
            merge.merge_round(matcher.world, matcher.count, edges, entry.threshold, matcher.threads),
        )
        labels = _note(matcher, history, number, board)
        del board
        a, b = labels[edges.a], labels[edges.b]
        matcher.regroup(labels)
        if entry.learns:
            learned.append(matcher.add_variants(learn_variants(matcher.world, matcher.count, profile)))
        summaries.append(
            {
                "threshold": entry.threshold / at.BIT,
                "compared": compared,
                "merged": before - matcher.count,
                "pools": matcher.count,
            }
        )
    edges, _ = matcher.score([pairs_as_blocks(a[a != b], b[a != b])])
    person, merges = matcher.pool_of[: len(matcher.observations)], history.merges()
    merges = verdicts.confirm(merges.with_columns(person=person[merges["kept"].to_numpy()]), late, person)
    tables = {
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


def _note(matcher: Matcher, history: History, number: int, board: merge.Board) -> Array:
    """Returns the label of each pool after the board's merges."""
    history.add(number, board, matcher.first_member)
    merged = board.log[board.log[:, merge.FATE] == merge.MERGED]
    return components(len(matcher.first_member), merged[:, merge.ABSORBED], merged[:, merge.KEPT])


def _apply(matcher: Matcher, history: History, same: pl.DataFrame) -> tuple[Array, pl.DataFrame]:
    board, refused = verdicts.force(matcher, same)
    labels = _note(matcher, history, _NO_ROUND, board)
    if (board.log[:, merge.FATE] == merge.MERGED).any():
        matcher.regroup(labels)
    return labels, refused
