"""Scores the pairs of the blocks without ever listing them. Only the pairs worth keeping become edges."""

from typing import NamedTuple

import numpy as np
import polars as pl

from recon.match import layout as at
from recon.match.blocking import Blocks
from recon.match.kernel import in_threads, inner, kernel, prefetch
from recon.match.layout import Array, World
from recon.match.lookup import fetch_facts, fetch_pool, widened
from recon.match.outcomes import Outcome
from recon.match.score import THOROUGH, compare
from recon.match.sheet import OUTCOME, new_sheet

_BATCH = 1 << 16


class Edges(NamedTuple):
    """Pairs of pools with `a < b`, sorted."""

    a: Array
    b: Array
    score: Array

    @classmethod
    def of(cls, table: pl.DataFrame) -> Edges:
        return cls(*(np.array(table[name], np.int32) for name in cls._fields))

    @classmethod
    def none(cls) -> Edges:
        return cls(*np.zeros((3, 0), np.int32))

    def table(self) -> pl.DataFrame:
        return pl.DataFrame(self._asdict())

    def where(self, chosen: Array) -> Edges:
        return Edges(self.a[chosen], self.b[chosen], self.score[chosen])

    def among(self, pools: Array) -> Edges:
        """With each end as its place among these sorted pools."""
        a, b = (np.searchsorted(pools, end).astype(np.int32) for end in (self.a, self.b))
        return Edges(a, b, self.score)


def score_blocks(
    world: World, count: int, blocks: Blocks, floor: int, hopeless: int, threads: int
) -> tuple[Edges, int]:
    """The edges that score `floor` or more, and the number of pairs compared."""
    order = (blocks.pools.astype(np.int64) << 32) | np.arange(len(blocks.pools))
    order.sort()
    order &= 0xFFFFFFFF
    blocks = Blocks(blocks.members, *(column[order] for column in blocks[1:]))
    bounds = np.searchsorted(blocks.pools, np.arange(count + 1, dtype=np.int32))

    def score_range(start: int, stop: int) -> tuple[list[Array], int]:
        seen, sheet, batches, compared = np.zeros(count, np.int32), new_sheet(), [], 0
        entry, end = int(bounds[start]), int(bounds[stop])
        found = np.empty((_BATCH + int((blocks.stop[entry:end] - blocks.first[entry:end]).max(initial=0)), 3), np.int32)
        while entry < end:
            entry, kept, pairs = _score_entries(world, blocks, entry, end, seen, sheet, floor, hopeless, found)
            batches.append(found[:kept].copy())
            compared += pairs
        return batches, compared

    results = in_threads(threads, count, score_range)
    found = np.concatenate([np.zeros((0, 3), np.int32), *(batch for batches, _ in results for batch in batches)])
    return _distinct(found), sum(compared for _, compared in results)


def _distinct(found: Array) -> Edges:
    """A seeker may meet a pool that meets it too."""
    packed = found[:, 0].astype(np.int64) << 32 | found[:, 1]
    order = np.argsort(packed, kind="stable")
    found = found[order[np.diff(packed[order], prepend=-1) != 0]]
    return Edges(*(np.ascontiguousarray(column) for column in found.T))


@kernel
def _score_entries(
    w: World, blocks: Blocks, entry: int, end: int, seen: Array, sheet: Array, floor: int, hopeless: int, found: Array
) -> tuple[int, int, int]:
    kept = pairs = 0
    while entry < end and kept < _BATCH:
        pool = widened(blocks.pools[entry])
        _fetch_ahead(w, blocks, entry, end)
        stop = widened(blocks.stop[entry])
        for place in range(blocks.first[entry], stop):
            if place + 2 < stop:
                fetch_pool(w.pools, widened(blocks.members[place + 2]))
            if place + 1 < stop:
                fetch_facts(w.pools, w.facts, widened(blocks.members[place + 1]))
            other = widened(blocks.members[place])
            if (other > pool or (blocks.seeks[entry] and other != pool)) and seen[other] != pool + 1:
                seen[other] = pool + 1
                a, b = min(pool, other), max(pool, other)
                score = compare(w, a, b, sheet, hopeless)
                pairs += 1
                if score >= floor and score > at.REJECTED:
                    found[kept, 0], found[kept, 1], found[kept, 2] = a, b, score
                    kept += 1
        entry += 1
    return entry, kept, pairs


@inner
def _fetch_ahead(w: World, blocks: Blocks, entry: int, end: int) -> None:
    """The first members of the next entries, in the steps that lead to their facts."""
    if entry + 3 < end:
        prefetch(blocks.members[:, None], blocks.first[entry + 3], 0)
        fetch_pool(w.pools, widened(blocks.members[blocks.first[entry + 2]]))
        first = blocks.first[entry + 1]
        fetch_facts(w.pools, w.facts, widened(blocks.members[first]))
        fetch_pool(w.pools, widened(blocks.members[min(first + 1, blocks.stop[entry + 1] - 1)]))


def outcomes_of(world: World, a: Array, b: Array, like: Outcome, threads: int) -> Array:
    """For each pair, the outcome of the feature that `like` belongs to."""
    feature = int(world.points[like, at.FEATURE])
    return sheets_of(world, a, b, range(feature, feature + 1), threads)[:, 0, OUTCOME]


def sheets_of(world: World, a: Array, b: Array, features: range, threads: int) -> Array:
    """For each pair, those rows of its sheet."""
    return _compare_pairs(world, a, b, features, threads)[0]


def scores_of(world: World, a: Array, b: Array, threads: int) -> Array:
    return _compare_pairs(world, a, b, range(0), threads)[1]


def _compare_pairs(world: World, a: Array, b: Array, features: range, threads: int) -> tuple[Array, Array]:
    found, scores = np.zeros((len(a), len(features), 2), np.int16), np.zeros(len(a), np.int32)
    a, b = np.array(a, np.int32), np.array(b, np.int32)
    in_threads(
        threads,
        len(a),
        lambda start, stop: _sheets(
            world, a[start:stop], b[start:stop], features.start, new_sheet(), found[start:stop], scores[start:stop]
        ),
    )
    return found, scores


@kernel
def _sheets(w: World, a: Array, b: Array, first: int, sheet: Array, found: Array, scores: Array) -> None:
    for pair in range(len(a)):
        scores[pair] = compare(w, widened(a[pair]), widened(b[pair]), sheet, THOROUGH)
        for row in range(found.shape[1]):
            for column in range(2):
                found[pair, row, column] = sheet[first + row, column]
