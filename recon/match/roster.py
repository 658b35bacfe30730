"""Who is in which pool."""

from collections import Counter

import numpy as np
import polars as pl

from recon.match.layout import Array
from recon.match.name_book import NameBook


def is_first_of_its_label(labels: Array) -> Array:
    """For labels that are numbered in the order in which they first occur."""
    return np.asarray(np.diff(np.maximum.accumulate(labels), prepend=-1) > 0)


class Roster:
    """Pools are in the order of their first members. The husbands of widows come last, and are never candidates."""

    def __init__(self, observations: pl.Series, sources: Array, book: NameBook, threads: int) -> None:
        """`observations` has each first pool's row of the observation table. `sources` also covers the husbands."""
        self.observations, self.book, self.profile, self.threads = observations, book, book.profile, threads
        self._sources, self.husbands = sources, len(sources) - len(observations)
        self.pool_of = self.first_member = np.arange(len(sources), dtype=np.int32)
        self.block_tally: Counter[str] = Counter()

    @property
    def count(self) -> int:
        return len(self.first_member) - self.husbands

    @property
    def sources(self) -> Array:
        """Per pool, that of its first member."""
        return np.asarray(self._sources[self.first_member])

    def as_observations(self, table: pl.DataFrame, *columns: str) -> pl.DataFrame:
        """With those columns of first pools turned into rows of the observation table."""
        return table.with_columns(self.observations.gather(table[name]).alias(name) for name in columns)

    def regroup(self, labels: Array) -> None:
        """Joins the pools with one label. Labels are numbered in the order of their first pools."""
        self.pool_of = labels[self.pool_of]
        self.first_member = self.first_member[is_first_of_its_label(labels)]
