"""The method of pools: rounds that lower the threshold, each scoring what the last one merged."""

from collections.abc import Callable

import numpy as np
import polars as pl

from recon.cluster import merge
from recon.cluster.clusters import Clusters
from recon.cluster.components import components
from recon.cluster.history import History
from recon.cluster.learn import learn_variants
from recon.match import layout as at
from recon.match.blocking import pairs_as_blocks
from recon.match.matcher import Matcher


def cluster_pools(matcher: Matcher, report: Callable[[str, float], None]) -> Clusters:
    profile = matcher.profile
    history, near_misses = History(matcher.count, profile), pairs_as_blocks(np.zeros(0), np.zeros(0))
    summaries, learned = [], []
    for number, entry in enumerate(profile.rounds, 1):
        report(f"round {number} of {len(profile.rounds)}, {matcher.count:,} pools", number / len(profile.rounds))
        edges, compared = matcher.score([near_misses, *matcher.blocks(entry.passes)])
        board = merge.merge_round(matcher.world, matcher.count, edges, entry.threshold, matcher.threads)
        history.add(number, board, matcher.first_member)
        merged = board.log[board.log[:, merge.FATE] == merge.MERGED]
        del board
        labels = components(len(matcher.first_member), merged[:, merge.ABSORBED], merged[:, merge.KEPT])
        a, b = labels[edges.a], labels[edges.b]
        near_misses = pairs_as_blocks(a[a != b], b[a != b])
        matcher.regroup(labels)
        if entry.learns:
            learned.append(matcher.add_variants(learn_variants(matcher.world, matcher.count, profile)))
        summaries.append(
            {"threshold": entry.threshold / at.BIT, "compared": compared, "merged": len(merged), "pools": matcher.count}
        )
    edges, _ = matcher.score([near_misses])
    person = matcher.pool_of[: len(matcher.observations)]
    merges = history.merges()
    tables = {
        "merges": merges.with_columns(
            *(matcher.observations.gather(merges[side]).alias(side) for side in ("absorbed", "kept")),
            person=person[merges["kept"].to_numpy()],
        ).sort("person", maintain_order=True),
        "grey_zone": history.grey_zone(edges.where(edges.score >= profile.thresholds["grey_zone"]), matcher.pool_of),
    }
    return Clusters(
        history.confidences().with_columns(observation=matcher.observations, person=person, pool=person),
        tables | ({"learned_variants": pl.concat(learned)} if learned else {}),
        matcher.world,
        len(matcher.first_member),
        {"rounds": summaries, "blocks": dict(matcher.block_tally), "refused": history.refusals()},
    )
