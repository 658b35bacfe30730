"""Blocking and scoring over shards. Keys meet by their hash, and then each block goes whole to one task."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from recon.match.blocking import capped, join_blocks, mixed, pairs_as_blocks, pool_keys
from recon.match.candidates import Edges, score_blocks
from recon.match.key_parts import KeyParts
from recon.match.layout import Array, World
from recon.spread.crew import Crew
from recon.spread.shards import Shards
from recon.spread.shelf import Shelf

_KEYS = {"pool": pl.Int32, "key": pl.UInt64, "is_seeker": pl.Boolean, "pass": pl.Int8}


@dataclass(frozen=True)
class Scoring:
    """`work` has, per pool, its usual forms, its source, the task for the blocks that it heads, and its `labels`.

    Those lead from the pools of the `last` edges to the present ones. Only the first `candidates` pools are compared.
    """

    shards: Shards
    work: Shelf
    candidates: int
    passes: Sequence[str]
    last: Shelf

    def run(self, edges: Shelf, tasks: int, crew: Crew) -> tuple[int, Counter[str]]:
        """Writes a part of `edges` per task. Returns the number of comparisons, and the tally of large blocks."""
        crew.each(self._send_keys, self.shards.count)
        crew.each(self._send_blocks, max(self.shards.count, len(self.last.parts("edges"))))
        self.shards.deliver(self.work, crew)
        compared, tallies = zip(*crew.each(partial(self._score, edges), tasks), strict=True)
        return sum(compared), sum(tallies, Counter())

    def _key_parts(self, world: World, numbers: Array) -> KeyParts:
        count = int(numbers.searchsorted(self.candidates))
        return KeyParts(world, count, lambda top: self.work.array(f"usual-{top}"), self.work.array("sources")[numbers])

    def _send_keys(self, shard: int) -> None:
        bundle, tables = self.shards.read(shard), [pl.DataFrame(schema=_KEYS)]
        parts = self._key_parts(self.shards.world(bundle), bundle.numbers)
        for number, name in enumerate(self.passes):
            table, seekers = pool_keys(keys := self.shards.book.get(f"keys-{name}"), parts), parts.seekers(keys)
            rows = table["pool"].to_numpy()
            is_seeker = np.ones(len(rows), bool) if seekers is None else seekers[rows]
            tables.append(
                pl.DataFrame([bundle.numbers[rows], table["key"], is_seeker, np.full(len(rows), number)], _KEYS)
            )
        table = pl.concat(tables)
        hashes = mixed(table["key"].to_numpy(), np.zeros(1)) >> np.uint64(32)
        self.work.send("keys", shard, table.with_columns(to=hashes % np.uint64(self.shards.count)))

    def _send_blocks(self, part: int) -> None:
        """A near miss of the last round is a block too."""
        task_of, labels = self.work.array("task_of"), self.work.array("labels")
        keys = self.work.receive("keys", part)
        heads = keys.group_by("pass", "key").agg(pl.col("is_seeker").any(), head=pl.min("pool"), last=pl.max("pool"))
        heads = heads.filter("is_seeker", pl.col("head") < pl.col("last"))
        heads = heads.select("pass", "key", to=task_of[heads["head"].to_numpy()])
        self.work.send("blocks", part, blocks := keys.drop("is_seeker").join(heads, on=["pass", "key"]))
        last = Edges.of(self.last.get("edges", part)) if part < len(self.last.parts("edges")) else Edges.none()
        misses = pairs_as_blocks(labels[last.a], labels[last.b])
        pairs = pl.DataFrame({"a": misses.pools, "b": misses.members, "to": task_of[misses.pools]}).unique()
        self.work.send("near_misses", part, pairs)
        ends = [blocks.select(task="to", pool="pool"), *(pairs.select(task="to", pool=end) for end in "ab")]
        self.shards.ask(self.work, part, pl.concat(ends))

    def _score(self, edges: Shelf, task: int) -> tuple[int, Counter[str]]:
        (world, numbers), profile, tally = self.shards.excerpt(self.work, task), self.shards.profile, Counter[str]()
        parts, misses = self._key_parts(world, numbers), self.work.receive("near_misses", task)
        blocks = [pairs_as_blocks(*(numbers.searchsorted(misses[end].to_numpy()) for end in "ab"))]
        for (number,), rows in self.work.receive("blocks", task).sort("pool").group_by("pass"):
            seekers = parts.seekers(self.shards.book.get(f"keys-{self.passes[number]}"))
            pools = numbers.searchsorted(rows["pool"].to_numpy())
            blocks.append(capped(pools, rows["key"].to_numpy(), seekers, parts, profile.blocking, tally))
        limits = profile.thresholds["near_miss"], profile.thresholds["hopeless"]
        found, compared = score_blocks(world, len(numbers), join_blocks(blocks), *limits, self.shards.threads)
        edges.put("edges", task, found._replace(a=numbers[found.a], b=numbers[found.b]).table())
        return compared, tally
