"""`Matcher.regroup` over shards: join the pools, date them by their kin, and take the census."""

from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from recon.match import layout as at
from recon.match.layout import Array
from recon.match.pools import date_by_kin, joined
from recon.match.rarity import NAMESAKES, Census
from recon.match.tables import top_forms
from recon.spread.bundle import Bundle
from recon.spread.crew import Crew
from recon.spread.shards import Shards
from recon.spread.shelf import Shelf


def regrouped(old: Shelf, parts: int, labels: Array, new: Shards, crew: Crew) -> None:
    """From the `parts` bundles on `old`, which is dropped, to the shards of `new`."""
    moves, orders, tallies, undated = old.beside(), old.beside(), old.beside(), replace(new, shelf=old.beside())
    moves.put_array("labels", labels)
    crew.each(partial(_move, old, moves, new), parts)
    old.drop()
    _add_up(crew.each(partial(_join, moves, undated, orders, tallies), new.count), tallies)
    moves.drop()
    _add_up(crew.each(partial(_tally, undated, tallies), new.count), tallies)
    undated.deliver(orders, crew)
    crew.each(partial(_finish, undated, orders, tallies, new), new.count)
    for shelf in (orders, tallies, undated.shelf):
        shelf.drop()


class _Tallies:
    """The `Totals` of a census. Those that are not yet added up are noted, and answered with nothing useful."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf, self._noted = shelf, dict[str, pl.DataFrame]()

    def __call__(self, name: str, regions: Array, values: Array, weights: Array) -> Array:
        rows = pl.DataFrame({"region": regions, "value": values.astype(np.int64), "weight": weights.astype(np.float64)})
        own = rows.group_by("region", "value").sum()
        if not self._shelf.parts(f"all-{name}"):
            self._noted[name] = own
            return np.ones(len(weights))
        totals = self._shelf.scan(f"all-{name}").join(own.lazy(), on=["region", "value"], how="semi").collect()
        return rows.drop("weight").join(totals, on=["region", "value"], maintain_order="left")["weight"].to_numpy()

    def hand_in(self, shard: int, *only: str) -> list[str]:
        for name in (names := list(only or self._noted)):
            self._shelf.put(name, shard, self._noted[name])
        return names


def _add_up(names: list[list[str]], tallies: Shelf) -> None:
    for name in names[0]:
        tallies.put(f"all-{name}", 0, tallies.scan(name).group_by("region", "value").sum())


def _move(old: Shelf, moves: Shelf, new: Shards, part: int) -> None:
    bundle = Bundle.get(old, part)
    homes = pl.DataFrame({"to": new.home(moves.array("labels")[bundle.numbers])})
    bundle.send(moves, part, homes.with_row_index("row").with_columns(is_slim=False))


def _join(moves: Shelf, undated: Shards, orders: Shelf, tallies: Shelf, shard: int) -> list[str]:
    parts, labels, (first, stop) = (
        Bundle.receive(moves, shard),
        moves.array("labels"),
        undated.bounds[shard : shard + 2],
    )
    world = joined(undated.world(parts), labels[parts.numbers] - first, labels, undated.threads)
    bundle = Bundle(np.arange(first, stop, dtype=np.int32), world.pools, world.facts)
    bundle.put(undated.shelf, shard)
    elsewhere = undated.relatives(bundle).filter(~pl.col("relative").is_between(first, stop, closed="left"))
    undated.ask(orders, shard, elsewhere.select(task=shard, pool="relative"), is_slim=True)
    Census(world, len(bundle.numbers), undated.profile, noted := _Tallies(tallies))
    return noted.hand_in(shard, NAMESAKES)


def _take_census(shards: Shards, bundle: Bundle, totals: _Tallies) -> None:
    census = Census(shards.world(bundle), len(bundle.numbers), shards.profile, totals)
    census.write(shards.book.array("shares"), shards.threads)


def _tally(undated: Shards, tallies: Shelf, shard: int) -> list[str]:
    _take_census(undated, undated.read(shard), noted := _Tallies(tallies))
    return noted.hand_in(shard)


def _finish(undated: Shards, orders: Shelf, tallies: Shelf, new: Shards, shard: int) -> None:
    own = undated.read(shard)
    with_kin = Bundle.sorted([own, Bundle.receive(orders, shard)])
    first, stop = with_kin.numbers.searchsorted(new.bounds[shard : shard + 2])
    date_by_kin(new.closed_world(with_kin), range(first, stop), new.threads)
    limits = slice(at.FIRST_LIMIT, at.FIRST_TOTAL)
    own.pools[:, limits] = with_kin.pools[first:stop, limits]
    del with_kin
    _take_census(new, own, _Tallies(tallies))
    own.put(new.shelf, shard)
    new.shelf.put("relatives", shard, new.relatives(own))
    usual = {str(top): top_forms(new.world(own), stop - first, top) for top in (at.TOP_GIVEN, at.TOP_SURNAME)}
    new.shelf.put("usual_forms", shard, pl.DataFrame(usual))
