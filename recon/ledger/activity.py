"""The log behind the change feeds: what each run and withdrawal did to the persons that the public may see."""

from collections.abc import Callable, Mapping
from datetime import date
from typing import Any

import polars as pl

from recon.reconstruct.living import may_be_alive
from recon.reconstruct.values import DATES

CREATE, UPDATE, DELETE = "Create", "Update", "Delete"
PART = "activity"
_LOG: dict[str, Any] = {
    **dict.fromkeys(("id", "adopted", "type", "when"), pl.String),
    **{"fingerprint": pl.UInt64, "batch": pl.Int32, "run": pl.Int32},
}
_VALUES = ("name", "sex", *DATES, "birth_place", "birth_place_iri", "death_place", "death_place_iri", "is_verified")


def read_activity(parts: Mapping[str, bytes]) -> pl.DataFrame:
    return pl.read_parquet(parts[PART]) if PART in parts else pl.DataFrame(schema=_LOG)


def fingerprints(table: Callable[[str], pl.LazyFrame], withdrawn: pl.Series) -> pl.DataFrame:
    """Per public person a hash of what is said of them, apart from scores, which shift with every run.

    A new version of polars may hash otherwise. Then harvesters fetch everyone once more, which does no harm.
    """
    persons = table("persons").filter(~may_be_alive(date.today()), ~pl.col("person").is_in(withdrawn.implode()))
    relations = table("relations").join(persons.select("id", relative="person"), on="relative")
    said = (
        (persons, pl.struct(_VALUES)),
        (table("observations"), pl.col("iri")),
        (table("occupations"), pl.struct("occupation", "occupation_iri")),
        (relations, pl.struct("relation", "id", "is_disputed")),
    )
    hashes = pl.concat(rows.select("person", fingerprint=values.hash() // (1 << 24)) for rows, values in said)
    return persons.select("person", "id", "adopted").join(hashes.group_by("person").sum(), on="person").collect()


def extended(log: pl.DataFrame, now: pl.DataFrame, when: str, run: int | None) -> pl.DataFrame:
    """The log with one more batch, which has the differences between its last state and the fingerprints of `now`."""
    before = (
        log.unique("id", keep="last").filter(pl.col("type") != DELETE).select("id", "adopted", former="fingerprint")
    )
    new, former = pl.col("fingerprint"), pl.col("former")
    kind = (
        pl.when(former.is_null())
        .then(pl.lit(CREATE))
        .when(new.is_null())
        .then(pl.lit(DELETE))
        .otherwise(pl.lit(UPDATE))
    )
    batch = (
        now.join(before, on="id", how="full", coalesce=True)
        .filter(new.ne_missing(former))
        .with_columns(
            adopted=pl.coalesce("adopted", "adopted_right"),
            type=kind,
            when=pl.lit(when),
            batch=log["batch"][-1] + 1 if log.height else 1,
            run=pl.lit(run),
        )
    )
    return pl.concat([log, batch.select(*_LOG).cast(pl.Schema(_LOG)).sort("type", "id")])
