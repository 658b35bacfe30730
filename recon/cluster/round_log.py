"""What a round did, without its arrays."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import polars as pl

from recon.cluster import merge
from recon.cluster.components import components
from recon.match.layout import Array
from recon.match.outcomes import Outcome

_FATES = {merge.RIVALLED: "an equally good rival", merge.WEAKENED: "too weak once the pools had grown"}
_POOLS = pl.col("^(absorbed|kept|a|b|rival)$")


def count_refusals(board: merge.Board) -> Counter[str]:
    fates = board.log[:, merge.FATE]
    refused, counts = np.unique(fates[(fates != merge.MERGED) & (fates != merge.UNTRIED)], return_counts=True)
    names = (_FATES.get(fate) or Outcome(fate).level.replace("_", " ") for fate in refused.tolist())
    return Counter(dict(zip(names, counts.tolist(), strict=True)))


class RoundLog(NamedTuple):
    """`merges` are in the order of their groups of edges. `rivalled` has rows of a, b and the rival."""

    merges: pl.DataFrame
    rivalled: pl.DataFrame
    refused: Counter[str]

    @classmethod
    def of(cls, board: merge.Board) -> RoundLog:
        fates = board.log[:, merge.FATE]
        log = board.log[fates == merge.MERGED]
        sheets = board.sheets[log[:, merge.ABSORBED]]
        merges = {
            "absorbed": log[:, merge.ABSORBED],
            "kept": log[:, merge.KEPT],
            "absorbed_size": log[:, merge.ABSORBED_SIZE],
            "kept_size": log[:, merge.KEPT_SIZE],
            "score": log[:, merge.SCORE],
            "rival_score": log[:, merge.RIVAL_SCORE],
            "sheet": sheets.reshape(len(log), sheets.shape[1] * 2),
        }
        log, edges = board.log[fates == merge.RIVALLED], board.edges[fates == merge.RIVALLED]
        rivalled = {"a": edges[:, 0], "b": edges[:, 1], "rival": log[:, merge.RIVAL]}
        return cls(pl.DataFrame(merges), pl.DataFrame(rivalled), count_refusals(board))

    def renumbered(self, numbers: Array) -> RoundLog:
        """With each pool under another number."""
        merges, rivalled = (
            table.with_columns(pl.Series(ends.name, numbers[ends.to_numpy()]) for ends in table.select(_POOLS))
            for table in (self.merges, self.rivalled)
        )
        return RoundLog(merges, rivalled, self.refused)

    def labels(self, count: int) -> Array:
        """Per pool, the number of the pool that it has become part of."""
        return components(count, self.merges["absorbed"].to_numpy(), self.merges["kept"].to_numpy())
