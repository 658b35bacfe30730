"""The method of pools: rounds that lower the threshold, each scoring what the last one merged."""

from collections.abc import Callable

import polars as pl

from recon.cluster import merge, verdicts
from recon.cluster.bridges import AnchorFinder, find_bridges, note_bridges, with_bridges
from recon.cluster.clusters import Clusters
from recon.cluster.components import components
from recon.cluster.contest import Contest, ContestInMemory
from recon.cluster.history import History
from recon.cluster.learn import sure_variants
from recon.cluster.round_log import RoundLog
from recon.match import layout as at
from recon.match.candidates import Edges
from recon.match.roster import Roster

Report = Callable[[str, float], None]
# The round under which a verdict's merges are kept.
_NO_ROUND = 0


def cluster_pools(
    new_contest: Callable[[], Contest], same: pl.DataFrame, find_anchors: AnchorFinder | None, report: Report
) -> Clusters:
    """A "same" verdict joins two whole persons, just before the last round.

    If a link of the matcher's own stands in its way by then, matching starts over with that verdict applied first.
    """
    contest, early = new_contest(), same.clear()
    impossible = verdicts.force(contest, same)[1]
    possible = same.join(impossible, on="number", how="anti", maintain_order="left")
    while True:
        clusters = _cluster(contest, early, possible, find_anchors, report)
        blocked = clusters.refused.join(early, on="number", how="anti")
        if blocked.is_empty():
            clusters.refused.extend(impossible)
            return clusters
        group = components(len(contest.pools.observations), possible["a"].to_numpy(), possible["b"].to_numpy())
        is_early = pl.col("number").is_in([*blocked["number"], *early["number"]])
        early = possible.filter(is_early.any().over(pl.Series(group).gather(possible["a"])))
        del clusters, contest
        contest = new_contest()


def _cluster(
    contest: Contest, early: pl.DataFrame, late: pl.DataFrame, find_anchors: AnchorFinder | None, report: Report
) -> Clusters:
    pools = contest.pools
    profile, history = pools.profile, History(pools.count, pools.profile)
    summaries, learned, tables = [], [], {}
    _apply(contest, history, early)
    for number, entry in enumerate(profile.rounds, 1):
        if number == len(profile.rounds):
            refused = _apply(contest, history, late)
        report(f"round {number} of {len(profile.rounds)}, {pools.count:,} pools", number / len(profile.rounds))
        compared, log = contest.score(entry.passes), contest.merge(entry.threshold)
        history.add(number, log, pools.first_member)
        contest.regroup(log.labels(len(pools.first_member)))
        if entry.learns:
            learned.append(contest.add_variants(sure_variants(contest.name_pairs(), profile)))
        summaries.append(_summary(pools, entry.threshold, compared, log))
    contest.score(())
    doubts = contest.edges(profile.thresholds["grey_zone"])
    if find_anchors:
        assert isinstance(contest, ContestInMemory)
        report("family trees", 1)
        edges, tables["bridges"], summary = _tree_round(contest, history, find_anchors)
        doubts = edges.where(edges.score >= profile.thresholds["grey_zone"])
        summaries.append(summary)
    person, merges = pools.pool_of[: len(pools.observations)], history.merges()
    merges = verdicts.confirm(merges.with_columns(person=person[merges["kept"].to_numpy()]), late, person)
    tables |= {
        "merges": pools.as_observations(merges, "absorbed", "kept").sort("person", maintain_order=True),
        "grey_zone": history.grey_zone(doubts, pools.pool_of),
    }
    return Clusters(
        history.confidences(merges).with_columns(observation=pools.observations, person=person, pool=person),
        tables | ({"learned_variants": pl.concat(learned)} if learned else {}),
        contest.save_world,
        {"rounds": summaries, "blocks": dict(pools.block_tally), "refused": history.refusals()},
        refused,
    )


def _summary(pools: Roster, threshold: int, compared: int, log: RoundLog) -> dict[str, float]:
    return {"threshold": threshold / at.BIT, "compared": compared, "merged": log.merges.height, "pools": pools.count}


def _apply(contest: Contest, history: History, same: pl.DataFrame) -> pl.DataFrame:
    log, refused = verdicts.force(contest, same)
    history.add(_NO_ROUND, log, contest.pools.first_member)
    if log.merges.height:
        contest.regroup(log.labels(len(contest.pools.first_member)))
    return refused


def _tree_round(
    contest: ContestInMemory, history: History, find_anchors: AnchorFinder
) -> tuple[Edges, pl.DataFrame, dict[str, float]]:
    """One more round, of the bridged pairs alone. Returns the edges and the bridges that are left, and a summary."""
    matcher, scored = contest.pools, contest.edges(at.REJECTED).table()
    anchors, threshold = (
        find_anchors(matcher.pool_of[: len(matcher.observations)]),
        matcher.profile.rounds[-1].threshold,
    )
    bridges = find_bridges(matcher, anchors, scored)
    tried, known = bridges.filter("is_supported", pl.col("score") >= threshold), Edges.of(with_bridges(scored, bridges))
    bonus = (tried["score"] - tried["raw"]).to_numpy()
    board = merge.merge_round(matcher.world, matcher.count, Edges.of(tried), known, threshold, matcher.threads, bonus)
    note_bridges(board, tried, matcher.world.points)
    history.add(len(matcher.profile.rounds) + 1, log := RoundLog.of(board), matcher.first_member, adds_rivals=True)
    contest.regroup(labels := log.labels(len(matcher.first_member)))
    contest.score(())
    scored = contest.edges(at.REJECTED).table()
    left = find_bridges(matcher, anchors.with_columns(pool=labels[anchors["pool"].to_numpy()]), scored)
    return Edges.of(with_bridges(scored, left)), left, _summary(matcher, threshold, bridges.height, log)
