"""A result without its doubtful members. What rested on them alone is gone too."""

from collections.abc import Callable

import polars as pl

from recon.reconstruct.columns import shown_score
from recon.reconstruct.persons import canonical_values, occupations_of
from recon.reconstruct.relations import lift_relations


def confident_tables(table: Callable[[str], pl.LazyFrame], least: float) -> dict[str, pl.LazyFrame]:
    """Persons, observations, relations and occupations. A singleton has no confidence, and stays."""
    tables = {name: table(name) for name in ("persons", "observations", "relations", "occupations")}
    rows, is_sure = tables["observations"].drop_nulls("person"), (shown_score("confidence") >= least).fill_null(True)
    doubted = rows.filter(~is_sure).select("person").unique().collect()["person"]
    if doubted.is_empty():
        return tables | {"observations": rows}
    rows, is_doubted = rows.filter(is_sure), pl.col("person").is_in(doubted.implode())
    anew = canonical_values(rows.filter(is_doubted).collect()).lazy()
    anew = anew.join(tables["persons"].select("person", "id", "adopted", "is_verified"), on="person")
    persons = pl.concat([tables["persons"].filter(~is_doubted), anew], how="diagonal_relaxed").sort("person").collect()
    kin, jobs = table("kin").collect(), table("stated_occupations").collect()
    members = rows.select("observation", "person").collect()
    last = max(
        each.max() or 0 for each in (kin["observation"], kin["relative"], jobs["observation"], members["observation"])
    )
    person_of = _by_number(members["observation"], members["person"], last)
    return {
        "persons": persons.lazy(),
        "observations": rows,
        "relations": lift_relations(
            kin, person_of, _by_number(persons["person"], persons["sex"], persons["person"].max())
        ).lazy(),
        "occupations": occupations_of(jobs, person_of).lazy(),
    }


def _by_number(numbers: pl.Series, values: pl.Series, last: object) -> pl.Series:
    return values.clear(last + 1 if isinstance(last, int) else 0).scatter(numbers, values)
