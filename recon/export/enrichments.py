"""What the reconstruction adds to the sources: inferred genders and years, and a list of likely errors."""

from collections.abc import Iterator

import polars as pl

from recon.export.files import Graph
from recon.export.reconstructions import GENDER
from recon.ledger.generation import Generation
from recon.normalise.dates import YEAR, first_day, iso, last_day, precision
from recon.rdf import terms
from recon.rdf.terms import Statement, triples
from recon.reconstruct.columns import ATTESTED_YEARS, STATED_NAME, by_sex, shown_score
from recon.vocab import Minter

_ROWS_AT_ONCE = 200_000
_FEWEST_FOR_A_MAJORITY, _AGE_SLACK_YEARS = 2, 5


def enrichment_graphs(public: Generation, minter: Minter) -> list[Graph]:
    rows, observation = public.table("observations"), terms.iri("iri")
    sexes = rows.filter(pl.col("recorded_sex").is_null()).select("iri", "person", "sex")
    sexes = sexes.join(public.table("persons").select("person", "sex"), on="person", how="left", maintain_order="left")
    is_one_year = ~ATTESTED_YEARS.str.contains("/")
    years: list[Statement] = [
        (observation, "sdo:datePublished", pl.when(is_one_year).then(terms.typed(ATTESTED_YEARS, "xsd:gYear"))),
        (observation, "sdo:temporalCoverage", pl.when(~is_one_year).then(terms.string(ATTESTED_YEARS))),
    ]
    genders = sexes.select("iri", sex=pl.coalesce("sex", "sex_right"))
    return [
        (minter.graph("genders"), _in_slices(genders, [(observation, "sdo:gender", GENDER)])),
        (minter.graph("attestation-years"), _in_slices(rows.select("iri", "first_day", "last_day"), years)),
    ]


def _in_slices(rows: pl.LazyFrame, statements: list[Statement]) -> Iterator[pl.DataFrame]:
    for part in rows.collect().iter_slices(_ROWS_AT_ONCE):
        yield triples(part, statements)


def likely_errors(public: Generation, minter: Minter) -> pl.DataFrame:
    """The values that at least two other records of the person contradict, and fewer support. The surest come first."""
    rows = public.table("observations").drop_nulls("person")
    found = pl.concat(
        [*(_outvoted_dates(rows, name) for name in ("birth", "death")), _outvoted_sexes(rows), _ages(rows)]
    )
    members = rows.select("observation", "iri", "url", "record", name=STATED_NAME, confidence=shown_score("confidence"))
    persons = public.table("persons").select("person", person_iri=terms.person_iri(minter))
    return (
        found.filter(pl.col("against") >= _FEWEST_FOR_A_MAJORITY, pl.col("against") > pl.col("support"))
        .join(members, on="observation")
        .join(persons, on="person")
        .sort("against", "confidence", "iri", "field", descending=[True, True, False, False])
        .select(
            observation="iri",
            **{name: name for name in ("name", "field", "stated", "likely")},
            records_that_say_likely="against",
            confidence="confidence",
            url="url",
            person="person_iri",
        )
        .collect()
    )


def _with_majority(rows: pl.LazyFrame, value: pl.Expr, counted: pl.Expr) -> pl.LazyFrame:
    """Adds each row's `value` with its `support`, and the person's `likely` value with the votes `against`."""
    stated = rows.select("observation", "person", value=value, is_counted=counted).drop_nulls()
    stated = stated.with_columns(support=pl.len().over("person", "value"))
    best = stated.filter("is_counted").sort("person", "support", "value", descending=[False, True, False])
    return stated.join(
        best.unique("person", keep="first").select("person", likely="value", against="support"), on="person"
    )


def _finding(rows: pl.LazyFrame, field: str, stated: pl.Expr, likely: pl.Expr) -> pl.LazyFrame:
    return rows.select("observation", "person", "support", "against", field=pl.lit(field), stated=stated, likely=likely)


def _outvoted_dates(rows: pl.LazyFrame, name: str) -> pl.LazyFrame:
    value, likely = pl.col("value"), pl.col("likely")
    votes = _with_majority(rows, pl.col(name), precision(pl.col(name)) == 3)
    conflicts = votes.filter(~first_day(likely).is_between(first_day(value), last_day(value)))
    return _finding(conflicts, f"{name} date", iso(value), iso(likely))


def _outvoted_sexes(rows: pl.LazyFrame) -> pl.LazyFrame:
    votes = _with_majority(rows, pl.col("recorded_sex"), pl.lit(True))
    return _finding(votes.filter(pl.col("value") != pl.col("likely")), "sex", by_sex("value"), by_sex("likely"))


def _ages(rows: pl.LazyFrame) -> pl.LazyFrame:
    """Against the date of birth that most records give."""
    births = _with_majority(rows, pl.col("birth"), precision(pl.col("birth")) == 3).select(
        "person", "likely", "against"
    )
    aged = rows.filter(pl.col("last_day") - pl.col("first_day") < YEAR).select(
        "observation", "person", "last_day", age=pl.col("least_age") // YEAR, support=pl.lit(1, pl.UInt32)
    )
    age = (pl.col("last_day") - first_day(pl.col("likely"))) // YEAR
    conflicts = aged.join(births.unique("person"), on="person").filter((age - pl.col("age")).abs() >= _AGE_SLACK_YEARS)
    return _finding(conflicts, "age", pl.col("age").cast(pl.String), age.cast(pl.String))
