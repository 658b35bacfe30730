"""What every feature asks of the arrays."""

from typing import Any

import numpy as np

from recon.match import layout as at
from recon.match.kernel import inner, prefetch
from recon.match.layout import Array
from recon.match.outcomes import Outcome

_CELLS_IN_A_CACHE_LINE, _FACTS_FETCHED = 16, 24
Finding = tuple[Outcome, int]


@inner
def span(pools: Array, pool: int, kind: int) -> range:
    """The rows of a pool's facts of one kind."""
    return range(np.int64(pools[pool, kind]), np.int64(pools[pool, kind + 1]))


@inner
def widened(number: Any) -> int:
    """As 64 bits, so that functions are compiled for one integer type."""
    return np.int64(number)  # type: ignore[return-value]


@inner
def cell(table: Array, row: int, column: int) -> int:
    return widened(table[row, column])


@inner
def has(pools: Array, pool: int, kind: int) -> bool:
    return bool(pools[pool, kind + 1] > pools[pool, kind])


@inner
def both_have(pools: Array, a: int, b: int, kind: int) -> bool:
    return has(pools, a, kind) and has(pools, b, kind)


@inner
def shared(pools: Array, facts: Array, a: int, kind: int, b: int, other_kind: int) -> tuple[int, int]:
    """How many values two pools share, and the rarity of the rarest."""
    i, j = cell(pools, a, kind), cell(pools, b, other_kind)
    count = rarest = 0
    while i < pools[a, kind + 1] and j < pools[b, other_kind + 1]:
        one, other = facts[i, at.VALUE], facts[j, at.VALUE]
        if one == other:
            count += 1
            rarest = max(rarest, min(cell(facts, i, at.LOW), cell(facts, j, at.LOW)))
        i += one <= other
        j += other <= one
    return count, rarest


@inner
def overlaps(pools: Array, facts: Array, a: int, b: int, kind: int) -> bool:
    return shared(pools, facts, a, kind, b, kind)[0] > 0


@inner
def has_window(pools: Array, pool: int, window: int) -> bool:
    return bool(pools[pool, window] > at.UNKNOWN)


@inner
def window_gap(pools: Array, a: int, b: int, window: int) -> int:
    """The days between two pools' windows: negative if they overlap or one is unknown."""
    return max(cell(pools, a, window) + cell(pools, b, window + 1), cell(pools, b, window) + cell(pools, a, window + 1))


@inner
def interval_gap(pools: Array, a: int, b: int, first: int) -> int:
    """As `window_gap`, for derived columns, in which the last day is not negated."""
    return max(cell(pools, a, first) - cell(pools, b, first + 1), cell(pools, b, first) - cell(pools, a, first + 1))


@inner
def worth(points: Array, finding: Finding) -> int:
    """An outcome's own points, and its share of the rarity of what was agreed on."""
    row = finding[0].value
    rarity = min(finding[1], cell(points, row, at.MOST_RARITY))
    return cell(points, row, at.POINTS) + rarity * cell(points, row, at.RARITY_SHARE) // 100


@inner
def fetch_pool(pools: Array, pool: int) -> None:
    for column in range(0, at.POOL_COLUMNS + _CELLS_IN_A_CACHE_LINE - 1, _CELLS_IN_A_CACHE_LINE):
        prefetch(pools, pool, column)


@inner
def fetch_facts(pools: Array, facts: Array, pool: int) -> None:
    """The first facts of a pool that has been fetched itself."""
    first = cell(pools, pool, at.FIRST_KIND)
    for fact in range(
        first, min(cell(pools, pool, at.END_OF_KINDS), first + _FACTS_FETCHED), _CELLS_IN_A_CACHE_LINE // 4
    ):
        prefetch(facts, fact, 0)
