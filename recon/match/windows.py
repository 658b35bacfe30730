"""What one observation says about time, as the limits and totals of a pool of one."""

from collections.abc import Mapping, Sequence

import polars as pl

from recon.match import layout as at
from recon.match.people import People
from recon.match.profile import Profile
from recon.normalise import kin as relations
from recon.normalise.dates import YEAR, first_day, last_day
from recon.normalise.lexicon import FEMALE, MALE

_part, _first, _last = pl.col("part"), pl.col("first_day"), pl.col("last_day")
_GESTATION = 300


def with_life_days(people: People, profile: Profile) -> pl.DataFrame:
    """Adds the first and last day of `born` and `died`, the `trust` in the first, and the days of being `alive`."""
    trust, delay = profile.trust, profile.records["baptism_delay_days"]
    rows = people.rows.with_columns(
        is_adult=relations.has(people.kin, people.rows.height, relations.CHILD, *relations.PARTNERS)
        | _part.is_in(["spouse", "new_parent"]).fill_null(False),
        has_parent=relations.has(people.kin, people.rows.height, relations.PARENT),
    )
    # Only the persons of family trees have these columns.
    born_from, born_to, died_from, died_to = (
        pl.col(f"^{event}_{end}$") for event in ("born", "died") for end in ("from", "to")
    )
    birth, age = pl.col("birth"), pl.col("least_age")
    is_newborn, is_deceased = _part == "newborn", _part == "deceased"
    baptism_first = pl.coalesce(first_day(pl.col("baptism")), pl.when(is_newborn).then(_first))
    baptism_last = pl.coalesce(last_day(pl.col("baptism")), pl.when(is_newborn).then(_last))
    death = pl.coalesce("death", "burial")
    died_first, died_last = (
        pl.coalesce(day(death), pl.when(is_deceased).then(end), vague)
        for day, end, vague in ((first_day, _first, died_from), (last_day, _last, died_to))
    )
    rows = rows.with_columns(
        born_first=pl.coalesce(first_day(birth), _first - pl.col("greatest_age"), baptism_first - delay, born_from),
        born_last=pl.coalesce(last_day(birth), _last - age, baptism_last, born_to),
        birth_day=pl.when(birth.is_not_null() | age.is_not_null())
        .then(pl.when(birth % 100 > 0).then(first_day(birth)))
        .when(baptism_first == baptism_last)
        .then(baptism_first),
        died_first=died_first,
        died_last=died_last,
    )
    is_father = (_part == "new_parent") & pl.col("sex").ne_missing(FEMALE)
    is_acting = _part.is_in(["newborn", "spouse", "new_parent", "witness", "listed"]) & ~pl.col("is_stated_dead")
    return rows.with_columns(
        trust=pl.when(pl.col("born_last") - pl.col("born_first") > 3 * YEAR)
        .then(trust["wide_range"])
        .when(is_newborn)
        .then(trust["birth_record"])
        .when(pl.col("birth_day").is_not_null())
        .then(trust["date"])
        .when(birth.is_not_null())
        .then(trust["year"])
        .when(age < profile.records["child_years"] * YEAR)
        .then(trust["age_of_child"])
        .when(_part == "spouse")
        .then(trust["age_at_wedding"])
        .otherwise(trust["age"]),
        alive=pl.when(is_deceased)
        .then("died_first")
        .when(is_father)
        .then(_first - _GESTATION)
        .when(is_acting)
        .then(_first),
    )


def pool_columns(profile: Profile) -> dict[int, pl.Expr]:
    """An expression over the rows of `with_life_days` for each limit and total."""
    is_female, is_recorded = pl.col("sex") == FEMALE, pl.col("recorded_sex").is_not_null()
    role = (
        pl.when((_part == "new_parent") & is_female)
        .then(pl.lit("new_mother"))
        .when(_part == "new_parent")
        .then(pl.lit("new_father"))
        .when(_part.is_in(["spouse", "witness"]))
        .then(_part.cast(pl.String))
        .when((pl.col("kind") == "burial") & (_part == "deceased") & pl.col("has_parent") & ~pl.col("is_adult"))
        .then(pl.lit("buried_child"))
        .when((pl.col("kind") == "notarial") & ~pl.col("is_adult"))
        .then(pl.lit("party"))
        .when(pl.col("is_adult") | pl.col("kind").is_in(["tax", "directory"]))
        .then(pl.when(_part == "listed").then(pl.lit("listed_adult")).otherwise(pl.lit("named_adult")))
        .otherwise(pl.lit("anyone"))
    )
    died, born = (pl.col("died_first"), pl.col("died_last")), (pl.col("born_first"), pl.col("born_last"))
    windows: dict[int, Sequence[pl.Expr]] = {
        at.POSSIBLE_BIRTH: _birth_window(role, profile.ages, 0, 3),
        at.USUAL_BIRTH: _birth_window(role, profile.ages, 1, 2),
        at.BIRTH_RECORD: [pl.when(_part == "newborn").then(day) for day in born],
        at.DEATH_RECORD: [pl.when(_part == "deceased").then(day) for day in died],
        at.STATED_DEATH: died,
        at.ATTESTED: (_first, _last),
        at.STATED_BIRTH: [pl.when(pl.col("birth").is_not_null()).then(day) for day in born],
    }
    limits = {
        **{column: first for column, (first, _) in windows.items()},
        **{column + 1: -last for column, (_, last) in windows.items()},
        at.ALIVE_AT: pl.col("alive"),
        # A card or register is kept up for years, so "deceased" in it bounds nothing.
        at.NEGATED_DEAD_BY: -pl.coalesce(
            "died_last", pl.when(pl.col("is_stated_dead") & _part.ne_missing("listed")).then(_last)
        ),
        at.LIKELY_ALIVE_AT: pl.col("alive"),
        at.LISTED_AT: pl.when(_part == "listed").then("alive"),
        at.IS_ADULT: pl.col("is_adult"),
        at.PRIOR: pl.lit(0),
    }
    totals = {
        at.SIZE: pl.lit(1),
        at.MALE_VOTES: (pl.col("sex") == MALE).cast(pl.Int32) * (1 + is_recorded),
        at.FEMALE_VOTES: is_female.cast(pl.Int32) * (1 + is_recorded),
        at.RECORDED_SEXES: is_recorded,
        at.JUNIORS: pl.col("stated_name").str.contains(r"(?i)\b(jr|junior)\b"),
        at.SENIORS: pl.col("stated_name").str.contains(r"(?i).\b(sr|senior)\b"),
        at.WIDOWS: pl.col("husband_surname").is_not_null(),
    }
    return {column: value.cast(pl.Int32).fill_null(at.UNKNOWN) for column, value in limits.items()} | {
        column: value.cast(pl.Int32).fill_null(0) for column, value in totals.items()
    }


def _birth_window(role: pl.Expr, ages: Mapping[str, list[float]], youngest: int, oldest: int) -> list[pl.Expr]:
    def days(place: int) -> pl.Expr:
        return role.replace_strict(
            {name: round(years[place] * YEAR) for name, years in ages.items()}, return_dtype=pl.Int32
        )

    return [_first - days(oldest), _last - days(youngest)]
