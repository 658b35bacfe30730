"""Withdrawals. Each holds for a person's id and for their observations, so that no later run brings them back."""

from collections.abc import Sequence

import polars as pl

from recon.ledger.database import Ledger

_FIELDS = ("id", "observations", "who", "when", "note")


def read_withdrawals(ledger: Ledger) -> pl.DataFrame:
    with ledger.transaction() as connection:
        rows = connection.execute("SELECT * FROM withdrawals ORDER BY given_at, id").fetchall()
    return as_withdrawals(rows)


def as_withdrawals(rows: Sequence[Sequence[str]]) -> pl.DataFrame:
    table = pl.DataFrame(rows, dict.fromkeys(_FIELDS, pl.String), orient="row")
    return table.with_columns(pl.col("observations").str.split(" "))


def withdrawn_persons(persons: pl.LazyFrame, observations: pl.LazyFrame, withdrawals: pl.DataFrame) -> pl.DataFrame:
    """Rows of person, id, adopted and retired_at."""
    members = withdrawals.lazy().select("when", iri="observations").explode("iri")
    hits = pl.concat(
        [
            observations.join(members, on="iri").select("person", "when"),
            persons.join(withdrawals.lazy(), on="id").select("person", "when"),
        ]
    )
    first = hits.group_by("person").agg(retired_at=pl.col("when").min())
    return persons.select("person", "id", "adopted").join(first, on="person").sort("person").collect()


def without_successors(retired: pl.DataFrame, hidden_ids: pl.Series) -> pl.DataFrame:
    is_open = ~pl.col("successor").is_in(hidden_ids.implode())
    return retired.with_columns(pl.when(is_open).then(pl.col("successor", "successor_adopted")).name.keep())


def with_withdrawn(retired: pl.DataFrame, withdrawn: pl.DataFrame) -> pl.DataFrame:
    """The tombstone of a withdrawn person is like that of anyone who vanished."""
    others = without_successors(retired, withdrawn["id"]).join(withdrawn, on="id", how="anti")
    return pl.concat([others, withdrawn.drop("person")], how="diagonal").sort("id")
