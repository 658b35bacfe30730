"""Some pools with their facts, on their way through a shelf."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from recon.match import layout as at
from recon.match.layout import Array
from recon.match.pools import allocate, taken
from recon.spread.shelf import Shelf

_TOPS = slice(at.TOP_GIVEN, at.TOP_SURNAME + 1)


class Bundle(NamedTuple):
    """Facts name relatives by their `numbers` among all pools. The arrays may have spare rows at their ends."""

    numbers: Array
    pools: Array
    facts: Array

    @classmethod
    def room(cls, threads: int) -> Bundle:
        """Nothing but spare rows."""
        return cls(np.zeros(0, np.int32), *allocate(0, 0, threads))

    @classmethod
    def get(cls, shelf: Shelf, part: int) -> Bundle:
        return cls._of(shelf.get("pools", part), shelf.get("facts", part))

    @classmethod
    def receive(cls, shelf: Shelf, task: int) -> Bundle:
        return cls._of(shelf.receive("pools", task), shelf.receive("facts", task))

    @classmethod
    def _of(cls, rows: pl.DataFrame, facts: pl.DataFrame) -> Bundle:
        pools = rows.drop("number").to_numpy(order="c", writable=True)
        sizes = pools[:, at.END_OF_KINDS]
        shift(pools, np.cumsum(sizes, dtype=np.int32) - sizes)
        return cls(rows["number"].to_numpy(), pools, facts.to_numpy(order="c", writable=True))

    @classmethod
    def sorted(cls, bundles: Sequence[Bundle]) -> Bundle:
        """All of them as one, in the order of the numbers. They must have no spare rows."""
        whole = cls(*map(np.concatenate, zip(*bundles, strict=True)))
        sizes = np.array([len(bundle.facts) for bundle in bundles], np.int32)
        shift(whole.pools, np.repeat(np.cumsum(sizes) - sizes, [len(bundle.numbers) for bundle in bundles]))
        return whole.take(np.argsort(whole.numbers, kind="stable"))

    def take(self, rows: Array, is_slim: Array | None = None, threads: int = 0) -> Bundle:
        """With spare rows for that many `threads` to merge in."""
        is_slim = np.zeros(len(rows), bool) if is_slim is None else is_slim
        return Bundle(self.numbers[rows], *taken(self.pools, self.facts, rows, is_slim, threads))

    def put(self, shelf: Shelf, part: int) -> None:
        for name, table in self.take(np.arange(len(self.numbers)))._tables().items():
            shelf.put(name, part, table)

    def send(self, shelf: Shelf, part: int, wanted: pl.DataFrame) -> None:
        """`wanted` has rows of `to`, `row` and `is_slim`. It may be many times this bundle, so it goes in batches."""
        wanted = wanted.sort("to", "row")
        for batch, rows in enumerate([*wanted.iter_slices(max(len(self.numbers), 10_000))] or [wanted]):
            tables, to = self.take(rows["row"].to_numpy(), rows["is_slim"].to_numpy())._tables(), rows["to"].to_numpy()
            sizes = tables["pools"][str(at.END_OF_KINDS)].to_numpy()
            shelf.send("pools", part, tables["pools"].with_columns(to=to), batch)
            shelf.send("facts", part, tables["facts"].with_columns(to=np.repeat(to, sizes)), batch)

    def _tables(self) -> dict[str, pl.DataFrame]:
        """Uses up a bundle that was just taken. Each pool's rows of facts then count from its own first."""
        shift(self.pools, -self.pools[:, at.FIRST_KIND])
        pools, facts = (
            pl.DataFrame(array, [str(column) for column in range(array.shape[1])], orient="row")
            for array in (self.pools, self.facts)
        )
        return {"pools": pools.with_columns(number=self.numbers), "facts": facts}


def shift(pools: Array, rows: Array) -> None:
    """Points each pool at facts that lie that many `rows` further."""
    rows = rows.astype(np.int32)[:, None]
    pools[:, _TOPS] += rows * (pools[:, _TOPS] >= 0)
    pools[:, at.FIRST_KIND :] += rows
