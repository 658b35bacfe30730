"""The pools of a run in ranges of their numbers, and excerpts from all of those for one task."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from recon.cluster.clusters import world_file
from recon.match import layout as at
from recon.match.layout import Array, World
from recon.match.profile import Profile
from recon.match.tables import fact_rows
from recon.spread.bundle import Bundle, shift
from recon.spread.crew import Crew
from recon.spread.shelf import Shelf

# The arrays of a world that are not about pools.
COMMON = World._fields[2:]


@dataclass(frozen=True)
class Shards:
    """`bounds` has each shard's first pool, and then the end. `book` has what is known of names."""

    shelf: Shelf
    bounds: Array
    book: Shelf
    profile: Profile
    threads: int

    @property
    def count(self) -> int:
        return len(self.bounds) - 1

    def home(self, pools: Array) -> Array:
        return np.searchsorted(self.bounds, pools, "right") - 1

    def read(self, shard: int) -> Bundle:
        return Bundle.get(self.shelf, shard)

    def world(self, bundle: Bundle) -> World:
        """It shares the bundle's arrays, and cannot look up relatives."""
        return World(bundle.pools, bundle.facts, *map(self.book.array, COMMON))

    def closed_world(self, bundle: Bundle) -> World:
        """Of a sorted bundle that has its pools' relatives. Its facts now name those by their rows."""
        world = self.world(bundle)
        rows = fact_rows(bundle.pools, len(bundle.numbers), at.FATHER, at.CHILD)[1]
        world.facts[rows, at.VALUE] = np.searchsorted(bundle.numbers, world.facts[rows, at.VALUE])
        return world

    def relatives(self, bundle: Bundle) -> pl.DataFrame:
        """Rows of pool and relative."""
        pools, rows = fact_rows(bundle.pools, len(bundle.numbers), at.FATHER, at.CHILD)
        return pl.DataFrame({"pool": bundle.numbers[pools], "relative": bundle.facts[rows, at.VALUE]})

    def ask(self, orders: Shelf, part: int, wanted: pl.DataFrame, is_slim: bool = False) -> None:
        """`wanted` has rows of a task, and a pool that it needs."""
        wanted = wanted.select(pl.col("task", "pool").cast(pl.Int32)).unique()
        orders.send("slim" if is_slim else "whole", part, wanted.with_columns(to=self.home(wanted["pool"].to_numpy())))

    def deliver(self, orders: Shelf, crew: Crew) -> None:
        """Sends each task the pools that it asked for, with their relatives."""
        if orders.parts("whole"):
            crew.each(partial(_ask_for_relatives, self, orders), self.count)
        crew.each(partial(_answer, self, orders), self.count)

    def excerpt(self, orders: Shelf, task: int) -> tuple[World, Array]:
        """What was delivered. Pools keep their order, so whatever breaks a tie by it does so as in the whole world."""
        bundle = Bundle.receive(orders, task)
        bundle = bundle.take(np.arange(len(bundle.numbers)), threads=self.threads)
        return self.closed_world(bundle), bundle.numbers

    def save_world(self, folder: Path) -> None:
        first = 0
        for name in COMMON:
            np.save(world_file(folder, name), self.book.array(name))
        with world_file(folder, "pools").open("wb") as pools, world_file(folder, "facts").open("wb") as facts:
            for file, shape in (
                (pools, (self.shelf.height("pools"), at.POOL_COLUMNS)),
                (facts, (self.shelf.height("facts"), 4)),
            ):
                np.lib.format.write_array_header_1_0(file, {"descr": "<i4", "fortran_order": False, "shape": shape})
            for bundle in map(self.read, range(self.count)):
                shift(bundle.pools, np.full(len(bundle.numbers), first))
                first += len(bundle.facts)
                pools.write(bundle.pools.data)
                facts.write(bundle.facts.data)


def _ask_for_relatives(shards: Shards, orders: Shelf, shard: int) -> None:
    relatives = orders.receive("whole", shard).unique().join(shards.shelf.get("relatives", shard), on="pool")
    shards.ask(orders, shard, relatives.select("task", pool="relative"), is_slim=True)


def _answer(shards: Shards, orders: Shelf, shard: int) -> None:
    names = (name for name in ("whole", "slim") if orders.parts(name))
    asked = pl.concat(orders.receive(name, shard).with_columns(is_slim=name == "slim") for name in names)
    wanted = asked.group_by(to="task", row=pl.col("pool") - int(shards.bounds[shard])).agg(pl.col("is_slim").all())
    shards.read(shard).send(orders, shard, wanted)
