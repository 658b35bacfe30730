"""The columns of a result as users see them."""

import polars as pl

from recon.normalise.dates import YEAR, date_of, iso
from recon.normalise.lexicon import FEMALE, MALE

_first, _last = pl.col("first_day"), pl.col("last_day")
STATED_NAME = pl.coalesce(
    "stated_name", pl.concat_str("stated_given", "stated_family", separator=" ", ignore_nulls=True)
)
# One year, or the first and last with a slash between.
ATTESTED_YEARS = (
    pl.when(_first // YEAR == _last // YEAR)
    .then((_first // YEAR).cast(pl.String))
    .otherwise(pl.format("{}/{}", _first // YEAR, _last // YEAR))
)
ATTESTED = pl.when(_first == _last).then(iso(date_of(_first))).otherwise(ATTESTED_YEARS)
PART = pl.col("part").cast(pl.String).str.replace("_", " ")


def shown_score(column: str) -> pl.Expr:
    """Rounded down, so that no link claims to be certain."""
    return (pl.col(column).clip(0.001, 0.999) * 1000).floor() / 1000


def by_sex(column: str, male: str = "male", female: str = "female") -> pl.Expr:
    return pl.col(column).replace_strict({MALE: male, FEMALE: female}, default=None, return_dtype=pl.String)
