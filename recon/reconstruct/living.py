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


def life_signs(rows: pl.DataFrame, kin: pl.DataFrame) -> pl.DataFrame:
    """Per observation whether it `is_dead`, the last day on which it was `born` and first `seen`, and `is_woman`."""
    left_a_widow = marked(kin.filter(relation=WIDOWED)["relative"], rows.height)
    death = pl.coalesce("death", "burial")
    events = pl.min_horizontal(last_day(pl.col(name)) for name in ("baptism", "banns", "marriage", "death", "burial"))
    youngest = pl.when(pl.col("part").is_in(["spouse", "new_parent"])).then(_YOUNGEST_SPOUSE * YEAR).otherwise(0)
    return rows.select(
        is_dead=pl.col("is_stated_dead") | death.is_not_null() | (pl.col("part") == "deceased") | left_a_widow,
        born=pl.coalesce(last_day(pl.col("birth")), pl.col("last_day") - pl.col("least_age")).fill_null(-_UNKNOWN),
        seen=pl.min_horizontal(pl.col("last_day") - youngest, events).fill_null(_UNKNOWN),
        is_woman=pl.col("recorded_sex").eq_missing(FEMALE),
    )


def latest_births(signs: pl.DataFrame, person_of: pl.Series, kin: pl.DataFrame) -> pl.DataFrame:
    """`is_dead` and `latest_birth` of each observation's person, or of itself where it has none."""
    count = signs.height
    unit = person_of.fill_null(pl.int_range(count, 2 * count, dtype=pl.Int32, eager=True)).to_numpy()
    born, latest = (np.full(2 * count, unknown, np.int32) for unknown in (-_UNKNOWN, _UNKNOWN))
    np.maximum.at(born, unit, signs["born"].to_numpy().astype(np.int32))
    np.minimum.at(latest, unit, signs["seen"].to_numpy().astype(np.int32))
    dead = np.zeros(2 * count, bool)
    dead[unit[signs["is_dead"].to_numpy()]] = True
    # A stated birth stands, and of several the latest: one mistyped century must not publish a living person.
    is_stated = born > -_UNKNOWN
    latest[is_stated] = born[is_stated]
    kin = kin.filter(~is_stated[unit[kin["observation"].to_numpy()]])
    years = (
        pl.when((pl.col("relation") == PARENT) & signs["is_woman"].gather(kin["relative"]))
        .then(_OLDEST_MOTHER)
        .otherwise(pl.col("relation").cast(pl.String).replace_strict(_BORN_AFTER, default=None))
    )
    bounds = kin.with_columns(days=(years * YEAR).cast(pl.Int32)).drop_nulls()
    own_units, relatives = (unit[bounds[end].to_numpy()] for end in ("observation", "relative"))
    days = bounds["days"].to_numpy()
    for _ in range(_GENERATIONS):
        np.minimum.at(latest, own_units, np.where(own_units == relatives, _UNKNOWN, latest[relatives] + days))
    return pl.DataFrame({"is_dead": dead[unit], "latest_birth": latest[unit]})
