"""From clusters to lives: each person's canonical values, relatives, and chance of being alive."""

from dataclasses import dataclass

import polars as pl

from recon.normalise.observations import Observations
from recon.reconstruct.living import with_latest_births
from recon.reconstruct.persons import canonical_values, occupations_of, with_own_events
from recon.reconstruct.relations import lift_relations

_INHERITED = {"predicate": pl.String, "object": pl.String, "person": pl.Int32}


@dataclass(frozen=True)
class Reconstruction:
    """The tables of a result. `person` is a row of `persons`; it is null for an observation that names nobody."""

    persons: pl.DataFrame
    observations: pl.DataFrame
    relations: pl.DataFrame
    occupations: pl.DataFrame
    inherited: pl.DataFrame


def reconstruct(
    observations: Observations, members: pl.DataFrame, ids: pl.DataFrame, verified: pl.Series
) -> Reconstruction:
    """`members` has rows of observation, person, confidence and weakest. `verified` lists persons."""
    rows = observations.rows.with_row_index("observation").join(
        members, on="observation", how="left", maintain_order="left"
    )
    rows = with_own_events(with_latest_births(rows, observations.kin))
    persons = canonical_values(rows.drop_nulls("person")).with_columns(
        *ids, is_verified=pl.col("person").is_in(verified.implode())
    )
    relations = lift_relations(observations.kin, rows["person"], persons["sex"])
    return Reconstruction(
        persons,
        rows,
        relations,
        occupations_of(observations.occupations, rows["person"]),
        pl.DataFrame(schema=_INHERITED),
    )
