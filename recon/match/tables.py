"""The arrays of a world, seen as tables."""

import numpy as np
import polars as pl

from recon.match import layout as at
from recon.match.layout import Array, World
from recon.normalise.dates import YEAR


def fact_rows(pool_rows: Array, count: int, kind: int, last_kind: int = 0) -> tuple[Array, Array]:
    """The pool and the row of every fact of a kind, or of those up to `last_kind`, for the first `count` pools."""
    starts = pool_rows[:count, kind]
    sizes = pool_rows[:count, max(kind, last_kind) + 1] - starts
    pools = np.repeat(np.arange(count, dtype=np.int32), sizes)
    return pools, (starts - np.cumsum(sizes, dtype=np.int32) + sizes)[pools] + np.arange(len(pools), dtype=np.int32)


def fact_table(world: World, count: int, kind: int) -> pl.DataFrame:
    pools, rows = fact_rows(world.pools, count, kind)
    facts = world.facts.take(rows, axis=0)
    return pl.DataFrame(
        {"pool": pools, "value": facts[:, at.VALUE], "count": facts[:, at.COUNT], "high": facts[:, at.HIGH]}
    )


def top_forms(world: World, count: int, column: int) -> Array:
    """Per pool its usual given name or surname, or -1."""
    rows = world.pools[:count, column]
    return np.where(rows < 0, -1, world.facts[rows, at.VALUE])


def commonest_values(world: World, count: int, kind: int) -> Array:
    """Per pool its most attested value of a kind, or -1."""
    pools, rows = fact_rows(world.pools, count, kind)
    best = np.full(count, -1, np.int64)
    np.maximum.at(best, pools, world.facts[rows, at.COUNT].astype(np.int64) << 32 | world.facts[rows, at.VALUE])
    return best.astype(np.int32)


def birth_years(world: World, count: int) -> Array:
    """Per pool the middle of its era, or a negative number."""
    return np.asarray((world.pools[:count, at.ERA_FIRST] + world.pools[:count, at.ERA_LAST]) // (2 * YEAR))
