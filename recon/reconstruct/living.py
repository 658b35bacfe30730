"""Who may be alive: there is no evidence of death, and the latest possible birth is under 100 years ago."""

from datetime import date

import numpy as np
import polars as pl

from recon.normalise.dates import MONTH, YEAR, last_day
from recon.normalise.kin import CHILD, PARENT, PARTNERS, WIDOWED, marked
from recon.normalise.lexicon import FEMALE

PROTECTED_YEARS = 100
_UNKNOWN = 10_000_000
# The most years by which someone is born after a relative of this kind. Generous, since an error here is a leak.
_BORN_AFTER = {CHILD: -12, PARENT: 75, "sdo:sibling": 50} | dict.fromkeys(PARTNERS, 60)
_OLDEST_MOTHER, _YOUNGEST_SPOUSE = 55, 12
_GENERATIONS = 6


def may_be_alive(today: date) -> pl.Expr:
    """Over persons or observations."""
    limit = (today.year - PROTECTED_YEARS) * YEAR + (today.month - 1) * MONTH + today.day - 1
    return ~pl.col("is_dead") & (pl.col("latest_birth") > limit)


def with_latest_births(rows: pl.DataFrame, kin: pl.DataFrame) -> pl.DataFrame:
    """Adds `is_dead` and `latest_birth` of each observation's person, or of itself where it has none."""
    unit = rows.select(pl.coalesce("person", pl.col("observation").cast(pl.Int32) + rows.height)).to_series().to_numpy()
    left_a_widow = marked(kin.filter(relation=WIDOWED)["relative"], rows.height)
    death = pl.coalesce("death", "burial")
    is_dead = pl.col("is_stated_dead") | death.is_not_null() | (pl.col("part") == "deceased") | left_a_widow
    events = pl.min_horizontal(last_day(pl.col(name)) for name in ("baptism", "banns", "marriage", "death", "burial"))
    youngest = pl.when(pl.col("part").is_in(["spouse", "new_parent"])).then(_YOUNGEST_SPOUSE * YEAR).otherwise(0)
    own = rows.select(
        is_dead=is_dead,
        born=pl.coalesce(last_day(pl.col("birth")), pl.col("last_day") - pl.col("least_age")).fill_null(-_UNKNOWN),
        seen=pl.min_horizontal(pl.col("last_day") - youngest, events).fill_null(_UNKNOWN),
    )
    born, latest, dead = (
        np.full(2 * rows.height, -_UNKNOWN),
        np.full(2 * rows.height, _UNKNOWN),
        np.zeros(2 * rows.height, bool),
    )
    np.maximum.at(born, unit, own["born"].to_numpy().astype(np.int64))
    np.minimum.at(latest, unit, own["seen"].to_numpy().astype(np.int64))
    dead[unit[own["is_dead"].to_numpy()]] = True
    # A stated birth stands, and of several the latest: one mistyped century must not publish a living person.
    is_stated = born > -_UNKNOWN
    latest[is_stated] = born[is_stated]
    is_mother = (pl.col("relation") == PARENT) & rows["recorded_sex"].gather(kin["relative"]).eq_missing(FEMALE)
    years = (
        pl.when(is_mother)
        .then(_OLDEST_MOTHER)
        .otherwise(pl.col("relation").cast(pl.String).replace_strict(_BORN_AFTER, default=None))
    )
    bounds = kin.with_columns(years=years).filter(~is_stated[unit[kin["observation"].to_numpy()]]).drop_nulls()
    own_units, relatives, days = (
        unit[bounds["observation"].to_numpy()],
        unit[bounds["relative"].to_numpy()],
        bounds["years"].to_numpy() * YEAR,
    )
    for _ in range(_GENERATIONS):
        np.minimum.at(latest, own_units, np.where(own_units == relatives, _UNKNOWN, latest[relatives] + days))
    return rows.with_columns(is_dead=dead[unit], latest_birth=latest[unit].astype(np.int32))
