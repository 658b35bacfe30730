"""Couples, their weddings and their children, for the exports that have no graph."""

from collections.abc import Mapping

import polars as pl

from recon.normalise.dates import date_of, precision
from recon.normalise.kin import PARENT, PARTNERS, SPOUSE
from recon.normalise.lexicon import FEMALE, MALE

type Tables = Mapping[str, pl.LazyFrame]
_is_other = pl.col("person") != pl.col("relative")


def parents(tables: Tables) -> pl.LazyFrame:
    """Rows of person, relative, support, is_disputed and the parent's sex."""
    sexes = tables["persons"].select("sex", relative="person")
    return tables["relations"].filter(_is_other, relation=PARENT).join(sexes, on="relative").drop("relation")


def weddings(tables: Tables, kin: pl.LazyFrame) -> pl.LazyFrame:
    """Rows of person, relative (if known), `event` (marriage or banns), date and place: one per couple and event."""
    rows = tables["observations"]
    partners = kin.filter(relation=SPOUSE).join(rows.select(relative="observation", partner="person"), on="relative")
    spouses = rows.filter(part="spouse").select(
        "observation", "person", "marriage", "banns", "kind", "first_day", "last_day", "record_place"
    )
    spouses = spouses.join(partners.select("observation", "partner"), on="observation", how="left")
    recorded = pl.when(pl.col("first_day") == pl.col("last_day")).then(date_of(pl.col("first_day")))
    events = pl.concat(
        spouses.select(
            "person",
            relative="partner",
            event=pl.lit(event),
            date=pl.coalesce(event, pl.when(pl.col("kind") == event).then(recorded)),
            place="record_place",
        )
        for event in ("marriage", "banns")
    ).drop_nulls("date")
    best_first = events.sort(-precision(pl.col("date")), "date", "place", nulls_last=True)
    unknown = pl.when(pl.col("relative").is_null()).then("date")
    return best_first.filter(pl.struct("person", "relative", "event", unknown).is_first_distinct())


def families(tables: Tables, kin: pl.LazyFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Rows of `family`, `one` and `other` with their wedding, and rows of family and `child`.

    `one` is the man where that is known. A lone parent has a family too, in which one of the two is null.
    """
    person, relative = pl.col("person"), pl.col("relative")
    pair = {"low": pl.min_horizontal(person, relative), "high": pl.max_horizontal(person, relative)}
    stated = tables["relations"].filter(_is_other, pl.col("relation").is_in(PARTNERS))
    stated = stated.with_columns(**pair).group_by("low", "high").agg(pl.col("support").max())
    children = (
        parents(tables)
        .filter(~pl.col("is_disputed"))
        .group_by(child="person")
        .agg(low=relative.min(), high=relative.max())
    )
    ends, sexes = ["low", "high"], tables["persons"].select("person", "sex")
    married = weddings(tables, kin).filter(_is_other, event="marriage").with_columns(**pair).sort("date", "place")
    low, high = pl.col("low"), pl.when(pl.col("low") != pl.col("high")).then("high")
    is_swapped = pl.col("sex").eq_missing(FEMALE) | (pl.col("sex").is_null() & pl.col("sex_right").eq_missing(MALE))
    found = (
        stated.join(children.group_by(ends).len("children"), on=ends, how="full", coalesce=True)
        .join(married.unique(ends, keep="first").select(*ends, "date", "place"), on=ends, how="left")
        .join(sexes, left_on="low", right_on="person")
        .join(sexes, left_on="high", right_on="person")
        .with_columns(
            pl.col("support", "children").fill_null(0),
            one=pl.when(is_swapped).then(high).otherwise(low),
            other=pl.when(is_swapped).then(low).otherwise(high),
        )
        .sort(ends)
        .with_row_index("family", 1)
        .collect()
    )
    return found, children.join(found.lazy(), on=ends).select("family", "child").sort("family", "child").collect()
