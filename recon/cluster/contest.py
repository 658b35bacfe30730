"""What the rounds ask of the pools, wherever those are kept."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
import polars as pl

from recon.cluster.clusters import save_world
from recon.cluster.learn import name_pairs
from recon.cluster.merge import merge_round
from recon.cluster.round_log import RoundLog
from recon.match.blocking import pairs_as_blocks
from recon.match.candidates import Edges
from recon.match.layout import Array, World
from recon.match.matcher import Matcher
from recon.match.roster import Roster


class Contest(Protocol):
    """The pools, and the edges between them that were scored last."""

    @property
    def pools(self) -> Roster: ...

    def score(self, passes: Sequence[str]) -> int:
        """Scores the blocks of these passes, and the last edges again. Returns the number of pairs compared."""

    def edges(self, floor: int) -> Edges:
        """Those that have just been scored at `floor` or more."""

    def merge(self, threshold: int) -> RoundLog:
        """Tries the edges that have just been scored, and leaves the pools as they are."""

    def regroup(self, labels: Array) -> None: ...

    def excerpt(self, pools: Array) -> tuple[World, Array]:
        """A world in which these pools can be compared, and the sorted numbers of all that it has."""

    def name_pairs(self) -> pl.DataFrame: ...

    def add_variants(self, pairs: pl.DataFrame) -> pl.DataFrame: ...

    def save_world(self, folder: Path) -> None: ...


class ContestInMemory:
    def __init__(self, matcher: Matcher) -> None:
        self.pools, self._edges = matcher, Edges.none()

    def score(self, passes: Sequence[str]) -> int:
        blocks = [pairs_as_blocks(self._edges.a, self._edges.b), *self.pools.blocks(passes)]
        self._edges, compared = self.pools.score(blocks)
        return compared

    def edges(self, floor: int) -> Edges:
        return self._edges.where(self._edges.score >= floor)

    def merge(self, threshold: int) -> RoundLog:
        pools, tried = self.pools, self.edges(threshold)
        return RoundLog.of(merge_round(pools.world, pools.count, tried, self._edges, threshold, pools.threads))

    def regroup(self, labels: Array) -> None:
        self._edges = self._edges._replace(a=labels[self._edges.a], b=labels[self._edges.b])
        self.pools.regroup(labels)

    def excerpt(self, pools: Array) -> tuple[World, Array]:
        return self.pools.world, np.arange(self.pools.count, dtype=np.int32)

    def name_pairs(self) -> pl.DataFrame:
        return name_pairs(self.pools.world, self.pools.count)

    def add_variants(self, pairs: pl.DataFrame) -> pl.DataFrame:
        new = self.pools.book.add_variants(pairs)
        self.pools.world = self.pools.book.world(self.pools.world.pools, self.pools.world.facts)
        return new

    def save_world(self, folder: Path) -> None:
        save_world(self.pools.world, len(self.pools.first_member), folder)
