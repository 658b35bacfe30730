"""The merges and refusals of all rounds, and the confidence that follows from them."""

from collections import Counter

import numpy as np
import polars as pl

from recon.cluster.components import find
from recon.cluster.round_log import RoundLog
from recon.match import layout as at
from recon.match.candidates import Edges
from recon.match.kernel import kernel
from recon.match.layout import Array
from recon.match.profile import Profile


class History:
    """Pools are named by their first members. The merges form a tree, in which each hangs below the next one."""

    def __init__(self, count: int, profile: Profile) -> None:
        self._count, self._calibration = count, profile.confidence
        self._merges: list[pl.DataFrame] = []
        self._rivalled = pl.DataFrame()
        self._refused: Counter[str] = Counter()

    def add(self, number: int, log: RoundLog, first_member: Array, adds_rivals: bool = False) -> None:
        """The rivals of a round take the place of those before it, unless it tried only some edges."""
        merges, rivalled, refused = log.renumbered(first_member)
        self._merges.append(merges.with_columns(round=pl.lit(number, pl.Int16)))
        self._rivalled = pl.concat([self._rivalled, rivalled]) if adds_rivals else rivalled
        self._refused += refused

    def merges(self) -> pl.DataFrame:
        merges = pl.concat(self._merges)
        return merges.with_columns(
            chance=self.probability(merges["score"].to_numpy(), merges["rival_score"].to_numpy())
        )

    def refusals(self) -> dict[str, int]:
        return dict(self._refused.most_common())

    def grey_zone(self, edges: Edges, pool_of: Array) -> pl.DataFrame:
        """Rows of the persons a and b, their score and chance, and the rival that kept them apart, if any."""
        ends = pl.DataFrame({column.name: pool_of[column.to_numpy()] for column in self._rivalled})
        rivals = ends.group_by(a=pl.min_horizontal("a", "b"), b=pl.max_horizontal("a", "b")).agg(pl.col("rival").min())
        doubts = edges.table().join(rivals, on=["a", "b"], how="left", maintain_order="left")
        is_rivalled = doubts["rival"].is_not_null().to_numpy()
        return doubts.with_columns(
            chance=self.probability(edges.score, np.where(is_rivalled, edges.score, at.REJECTED))
        )

    def probability(self, score: Array, rival_score: Array) -> Array:
        slope, offset = self._calibration["slope"], self._calibration["offset_bits"]
        own, rival = (np.exp2(np.clip(slope * (points / at.BIT + offset), -60, 60)) for points in (score, rival_score))
        return np.asarray(own / (1 + own + rival))

    def confidences(self, merges: pl.DataFrame) -> pl.DataFrame:
        """A member belongs to its person if each merge in which it was on the smaller side was right."""
        absorbed, kept, chance = (np.array(merges[name]) for name in ("absorbed", "kept", "chance"))
        confidence, weakest = _along_the_tree(self._count, absorbed, kept, chance)
        return pl.DataFrame({"confidence": confidence, "weakest": weakest}).fill_nan(None)


def _along_the_tree(count: int, absorbed: Array, kept: Array, chance: Array) -> tuple[Array, Array]:
    parents, step = np.arange(count, dtype=np.int32), np.full((count, 2), np.nan)
    _hang(parents, np.arange(count, dtype=np.int32), step, absorbed, kept, chance)
    is_root = parents == np.arange(count)
    product, least = np.where(is_root, 1, step[:, 0]), np.where(is_root, 1, step[:, 0])
    while (parents != parents[parents]).any():
        product, least, parents = product * product[parents], np.minimum(least, least[parents]), parents[parents]
    return np.where(is_root, step[:, 1], product), np.where(is_root, step[:, 1], least)


@kernel
def _hang(parents: Array, roots: Array, step: Array, absorbed: Array, kept: Array, chance: Array) -> None:
    """Hangs each absorbed pool's root below the kept one's. A root is as sure as the first merge that it won."""
    for row in range(len(chance)):
        lower, upper = find(roots, absorbed[row] + 0), find(roots, kept[row] + 0)
        parents[lower] = roots[lower] = upper
        step[lower, 0] = chance[row]
        if np.isnan(step[upper, 1]):
            step[upper, 1] = chance[row]
