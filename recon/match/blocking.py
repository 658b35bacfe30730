"""Blocks: the pools that are compared with each other. A block over the cap is salted, then windowed, never dropped."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from recon.match.key_parts import KeyParts
from recon.match.layout import Array
from recon.match.profile import Blocking

_MIX = np.uint64(0x9E3779B97F4A7C15)


class Blocks(NamedTuple):
    """Each of `pools` is compared with `members[first:stop]`: with all if it `seeks`, else with those after it."""

    members: Array
    pools: Array
    first: Array
    stop: Array
    seeks: Array


def join_blocks(parts: Sequence[Blocks]) -> Blocks:
    shifts = np.cumsum([0, *(len(part.members) for part in parts)], dtype=np.int32)
    moved = [
        part._replace(first=part.first + shift, stop=part.stop + shift)
        for part, shift in zip(parts, shifts, strict=False)
    ]
    return Blocks(*(np.concatenate(columns) for columns in zip(*moved, strict=True)))


def pairs_as_blocks(a: Array, b: Array) -> Blocks:
    a, b = a[a != b], b[a != b]
    first = np.arange(len(a), dtype=np.int32)
    return Blocks(
        np.maximum(a, b).astype(np.int32), np.minimum(a, b).astype(np.int32), first, first + 1, np.zeros(len(a), bool)
    )


def find_blocks(keys: pl.DataFrame, parts: KeyParts, settings: Blocking, tally: Counter[str]) -> Blocks:
    """The blocks of one pass, whose `keys` has rows of part, name and key."""
    seekers = parts.seekers(keys)
    if seekers is not None and not seekers.any():
        return pairs_as_blocks(np.zeros(0), np.zeros(0))
    table = pool_keys(keys, parts)
    if seekers is not None:
        sought = table["key"].filter(seekers[table["pool"].to_numpy()])
        table = table.filter(table["key"].is_in(sought.implode()))
    return capped(table["pool"].to_numpy(), table["key"].to_numpy(), seekers, parts, settings, tally)


def pool_keys(keys: pl.DataFrame, parts: KeyParts) -> pl.DataFrame:
    """Rows of a pool and the `key` of a block that it is in."""
    names = sorted(name for name in keys["part"].unique() if not name.startswith("seeker"))
    tables = [_keyed(parts, name, keys.filter(part=name)) for name in names]
    table = tables[0] if tables else pl.DataFrame(schema={"pool": pl.Int32, "key": pl.UInt64})
    for other in tables[1:]:
        table = table.join(other, on="pool")
        table = table.select("pool", key=mixed(table["key"].to_numpy(), table["key_right"].to_numpy()))
    return table


def _keyed(parts: KeyParts, part: str, keys: pl.DataFrame) -> pl.DataFrame:
    pools, values = parts.rows(part)
    table = pl.DataFrame({"pool": pools, "name": values}).cast(pl.Int32)
    if keys["key"].is_null().all():
        return table.select("pool", key=pl.col("name").cast(pl.UInt64))
    return table.join(keys.select("name", pl.col("key").cast(pl.UInt64)), on="name").drop("name")


def mixed(keys: Array, more: Array) -> Array:
    product = (keys + np.uint64(1)) * _MIX
    return np.asarray((product ^ product >> np.uint64(29)) + more.astype(np.uint64))


def _grouped(pools: Array, keys: Array) -> tuple[Array, Array, Array, Array]:
    """Distinct pools and keys in the order of the blocks, and where each one's block starts and stops."""
    pool_bits = np.uint64(max(int(pools.max(initial=0)).bit_length(), 24))
    # One sort of packed integers is much the quickest way to group. Blocks whose hashes collide just become one.
    packed = mixed(keys, keys[:1] * 0) * _MIX >> pool_bits << pool_bits | pools.astype(np.uint64)
    packed.sort()
    packed = packed[np.diff(packed, prepend=~packed[:1]) != 0]
    keys = packed >> pool_bits
    bounds = np.append(np.flatnonzero(np.diff(keys, prepend=~keys[:1])), len(keys)).astype(np.int32)
    sizes = np.diff(bounds)
    return (
        (packed - (keys << pool_bits)).astype(np.int32),
        keys,
        np.repeat(bounds[:-1], sizes),
        np.repeat(bounds[1:], sizes),
    )


def capped(
    pools: Array, keys: Array, seekers: Array | None, parts: KeyParts, settings: Blocking, tally: Counter[str]
) -> Blocks:
    """The blocks of the pools that share a key."""
    found = []
    for salt in (*settings.salts, None):
        pools, keys, first, stop = _grouped(pools, keys)
        is_large = stop - first > settings.cap
        found.append(_entries(pools, first, stop, ~is_large, seekers, is_ordered=True))
        pools, keys = pools[is_large], keys[is_large]
        if not len(pools):
            break
        tally["salted" if salt else "windowed"] += len(np.unique(first[is_large]))
        if salt == "era":
            # Two overlapping buckets, so that neighbours in time meet whichever side of a boundary they are on.
            eras = parts.salt(salt)[pools]
            pools, keys = np.tile(pools, 2), np.concatenate([mixed(keys, eras), mixed(keys, eras + 1)])
        elif salt:
            keys = mixed(keys, parts.salt(salt)[pools])
        else:
            found.append(_windowed(pools, keys, seekers, parts, settings.window))
    return join_blocks(found)


def _windowed(pools: Array, keys: Array, seekers: Array | None, parts: KeyParts, window: int) -> Blocks:
    table = parts.window_order()[pools].insert_column(0, pl.Series("key", keys)).with_columns(pool=pools)
    pools, places = table.sort(table.columns)["pool"].to_numpy(), np.arange(len(pools), dtype=np.int32)
    first = np.maximum(np.searchsorted(keys, keys), places - window).astype(np.int32)
    stop = np.minimum(np.searchsorted(keys, keys, "right"), places + window + 1).astype(np.int32)
    return _entries(pools, first, stop, np.ones(len(pools), bool), seekers, is_ordered=False)


def _entries(
    members: Array, first: Array, stop: Array, is_kept: Array, seekers: Array | None, is_ordered: bool
) -> Blocks:
    if seekers is not None:
        is_kept = is_kept & seekers[members]
    elif is_ordered:
        first = np.arange(1, len(members) + 1, dtype=np.int32)
    is_kept = is_kept & (first < stop)
    return Blocks(
        members, members[is_kept], first[is_kept], stop[is_kept], np.full(int(is_kept.sum()), seekers is not None)
    )


def share_a_block(blocks: Blocks, pairs: pl.DataFrame) -> Array:
    """Per row of the pools a and b, whether these blocks compare them."""
    ends = pl.concat([pairs["a"], pairs["b"]]).implode()
    entries = pl.DataFrame({"one": blocks.pools, "first": blocks.first, "stop": blocks.stop}).filter(
        pl.col("one").is_in(ends)
    )
    numbered = pairs.with_row_index()
    sides = pl.concat(numbered.select("index", one=one, other=other) for one, other in ("ab", "ba"))
    met = sides.join(entries, on="one")
    places = np.sort(blocks.members.astype(np.int64) << 32 | np.arange(len(blocks.members)))
    first, stop = (
        np.searchsorted(places, met["other"].to_numpy().astype(np.int64) << 32 | met[end].to_numpy())
        for end in ("first", "stop")
    )
    return np.isin(np.arange(pairs.height), met["index"].to_numpy()[first < stop])
