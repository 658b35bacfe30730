"""What blocking keys and salts are made of: per part, rows of a pool and a number."""

from collections.abc import Callable

import numpy as np
import polars as pl

from recon.match import layout as at
from recon.match.layout import Array, World
from recon.match.tables import birth_years, commonest_values, fact_rows, top_forms
from recon.normalise.dates import YEAR

Rows = tuple[Array, Array]
_KINDS = {
    "birth_day": (at.BIRTH_DAY,),
    "death_day": (at.DEATH_DAY,),
    "house": (at.HOUSE,),
    "parent": (at.FATHER, at.MOTHER, at.PARENT),
    "father": (at.FATHER,),
    "mother": (at.MOTHER,),
    "spouse": (at.SPOUSE,),
    "child": (at.CHILD,),
    "circle": (at.CIRCLE,),
    "surname": (at.SURNAME,),
    "given": (at.GIVEN,),
    "patronym": (at.PATRONYM, at.SURNAME_PATRONYM),
}
_ERA_YEARS = 15


class KeyParts:
    """Of the first `count` pools of a world. `usual_forms` gives `top_forms` of all pools, for the relatives."""

    def __init__(self, world: World, count: int, usual_forms: Callable[[int], Array], sources: Array) -> None:
        self._world, self._count, self._usual_forms, self._sources = world, count, usual_forms, sources
        self._found: dict[str, Rows] = {}
        self._salts: dict[str, Array] = {}

    def rows(self, part: str) -> Rows:
        if part not in self._found:
            self._found[part] = self._read(part)
        return self._found[part]

    def seekers(self, keys: pl.DataFrame) -> Array | None:
        """Per pool, whether the pass of these keys is run on its behalf. None if it is run for all."""
        pools, names = self._world.pools[: self._count], keys["part"].unique()
        if not names.str.starts_with("seeker").any():
            return None
        if "seeker_widow" in names:
            return np.asarray(pools[:, at.WIDOWS] > 0)
        return np.asarray((pools[:, at.TOP_SURNAME] < 0) | (pools[:, at.PATRONYM] < pools[:, at.PATRONYM + 1]))

    def _read(self, part: str) -> Rows:
        world = self._world
        if part == "birth_year":
            pools = np.flatnonzero(world.pools[: self._count, at.BORN_SUPPORT])
            return pools, birth_years(world, self._count)[pools]
        if part == "given_names":
            pools, rows = fact_rows(world.pools, self._count, at.GIVEN)
            forms = world.facts[rows, at.VALUE]
            is_several = world.forms[forms, at.LENGTH] > 1
            return pools[is_several], forms[is_several]
        if part in _KINDS:
            found = [fact_rows(world.pools, self._count, kind) for kind in _KINDS[part]]
            pools, values = (
                np.concatenate([pools for pools, _ in found]),
                world.facts[np.concatenate([rows for _, rows in found]), at.VALUE],
            )
            return pools, world.forms[values, 0] if part in ("given", "patronym") else values
        relation, _, name = part.partition("_")
        pools, relatives = self.rows(relation)
        forms = self._usual_forms(at.TOP_GIVEN if name == "given" else at.TOP_SURNAME)[relatives]
        pools, forms = pools[forms >= 0], forms[forms >= 0]
        return pools, world.forms[forms, 0] if name == "given" else forms

    def salt(self, name: str) -> Array:
        """Per pool a number that splits a block that is too large. Those who lack it stay together."""
        if name not in self._salts:
            self._salts[name] = self._read_salt(name).astype(np.int64)
        return self._salts[name]

    def _read_salt(self, name: str) -> Array:
        world, count = self._world, self._count
        if name == "region":
            return commonest_values(world, count, at.REGION)
        if name == "era":
            return birth_years(world, count) // _ERA_YEARS
        if name == "birth_decade":
            return world.pools[:count, at.BORN_FIRST] // (10 * YEAR)
        if name == "second_given":
            forms = world.forms[top_forms(world, count, at.TOP_GIVEN)]
            return np.where(forms[:, at.LENGTH] > 1, forms[:, 1], -1)
        if name == "patronym_or_street":
            patronym = commonest_values(world, count, at.PATRONYM)
            return np.where(patronym < 0, -2 - commonest_values(world, count, at.STREET), patronym)
        return self._sources

    def window_order(self) -> pl.DataFrame:
        """What brings the likeliest pairs of a block that is still too large near each other."""
        salts = {name: self.salt(name) for name in ("second_given", "patronym_or_street")}
        return pl.DataFrame({**salts, "year": birth_years(self._world, self._count)})
