"""The pools and edges of a run, in files. The coordinator has only a few numbers per pool."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from recon.cluster.learn import name_pairs
from recon.cluster.round_log import RoundLog
from recon.match import layout as at
from recon.match.candidates import Edges
from recon.match.layout import Array, World
from recon.match.roster import Roster
from recon.spread.bundle import Bundle
from recon.spread.crew import Crew
from recon.spread.first_world import FirstWorld
from recon.spread.merging import merge_in_parts
from recon.spread.regrouping import regrouped
from recon.spread.scoring import Scoring
from recon.spread.shards import COMMON, Shards
from recon.spread.shelf import Shelf


class ContestInFiles:
    """A `Contest` with the same outcome as in memory, whatever the number of `parts`."""

    def __init__(self, first: FirstWorld, parts: int, crew: Crew) -> None:
        self.pools, self._crew, self._parts = (
            Roster(first.observations, first.sources, first.book, crew.threads),
            crew,
            parts,
        )
        self._edges, self._labels = first.shelf.beside(), self.pools.pool_of
        self._shards = Shards(
            first.shelf, np.zeros(0), self._shelve_book(first.shelf), self.pools.profile, crew.threads
        )
        self._regroup(self.pools.pool_of, first.parts)

    def _shelve_book(self, beside: Shelf) -> Shelf:
        shelf, book = beside.beside(), self.pools.book
        world = book.world(np.zeros(0), np.zeros(0))
        for name, array in {"shares": book.shares, **{name: getattr(world, name) for name in COMMON}}.items():
            shelf.put_array(name, array)
        for name, keys in book.keys.items():
            shelf.put(f"keys-{name}", 0, keys)
        return shelf

    def regroup(self, labels: Array) -> None:
        self._regroup(labels, self._shards.count)

    def _regroup(self, labels: Array, parts: int) -> None:
        self.pools.regroup(labels)
        self._labels, old = labels[self._labels], self._shards.shelf
        members = np.cumsum(np.bincount(self.pools.pool_of))
        ends = np.searchsorted(members, np.arange(1, self._parts + 1) * members[-1] / self._parts) + 1
        self._shards = replace(self._shards, shelf=old.beside(), bounds=np.unique([0, *ends]))
        regrouped(old, parts, labels, self._shards, self._crew)

    def score(self, passes: Sequence[str]) -> int:
        work, last, self._edges = self._edges.beside(), self._edges, self._edges.beside()
        usual = self._shards.shelf.scan("usual_forms").collect()
        given, surname = (usual[str(top)].to_numpy() for top in (at.TOP_GIVEN, at.TOP_SURNAME))
        self._task_of = _by_name(given, surname, self._parts)
        arrays = {"task_of": self._task_of, "labels": self._labels, "sources": self.pools.sources}
        for name, array in (arrays | {f"usual-{at.TOP_GIVEN}": given, f"usual-{at.TOP_SURNAME}": surname}).items():
            work.put_array(name, array)
        scoring = Scoring(self._shards, work, self.pools.count, tuple(passes), last)
        compared, tally = scoring.run(self._edges, self._parts, self._crew)
        self.pools.block_tally += tally
        self._labels = np.arange(len(given), dtype=np.int32)
        work.drop()
        last.drop()
        return compared

    def edges(self, floor: int) -> Edges:
        return Edges.of(self._edges.scan("edges").filter(pl.col("score") >= floor).unique().sort("a", "b").collect())

    def merge(self, threshold: int) -> RoundLog:
        return merge_in_parts(self._shards, self._edges, threshold, self._task_of, self._crew)

    def excerpt(self, pools: Array) -> tuple[World, Array]:
        if not len(pools):
            return self._shards.world(Bundle.room(self._crew.threads)), pools
        self._shards.ask(orders := self._edges.beside(), 0, pl.DataFrame({"pool": pools}).with_columns(task=0))
        self._shards.deliver(orders, self._crew)
        found = self._shards.excerpt(orders, 0)
        orders.drop()
        return found

    def name_pairs(self) -> pl.DataFrame:
        return pl.concat(self._crew.each(partial(_name_pairs, self._shards, self.pools.count), self._shards.count))

    def add_variants(self, pairs: pl.DataFrame) -> pl.DataFrame:
        new = self.pools.book.add_variants(pairs)
        self._shards = replace(self._shards, book=self._shelve_book(self._shards.book))
        return new

    def save_world(self, folder: Path) -> None:
        self._shards.save_world(folder)


def _by_name(given: Array, surname: Array, tasks: int) -> Array:
    """Equal shares in the order of the names. Most blocks have one surname, so few pools go to several tasks."""
    order = np.argsort(surname.astype(np.int64) << 32 | (given + 1), kind="stable")
    task_of = np.empty(len(order), np.int32)
    task_of[order] = np.arange(len(order)) * tasks // len(order)
    return task_of


def _name_pairs(shards: Shards, candidates: int, shard: int) -> pl.DataFrame:
    bundle = shards.read(shard)
    return name_pairs(shards.world(bundle), int(bundle.numbers.searchsorted(candidates)))
