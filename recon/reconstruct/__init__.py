"""From clusters to lives: each person's canonical values, relatives, and chance of being alive."""

from dataclasses import dataclass

import polars as pl

from recon.normalise.observations import Observations
from recon.reconstruct.living import latest_births, life_signs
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
    rows, kin = observations.rows, observations.kin
    own = memberships(members, life_signs(rows, kin), kin)
    rows = with_memberships(rows, own)
    return assemble(rows, canonical_values(rows.drop_nulls("person")), kin, observations.occupations, ids, verified)


def memberships(members: pl.DataFrame, signs: pl.DataFrame, kin: pl.DataFrame) -> pl.DataFrame:
    """A row per observation, of all that follows from the clusters."""
    own = signs.with_row_index("observation").select("observation")
    own = own.join(members, on="observation", how="left", maintain_order="left")
    return own.hstack(latest_births(signs, own["person"], kin))


def with_memberships(rows: pl.DataFrame, own: pl.DataFrame) -> pl.DataFrame:
    return with_own_events(pl.concat([own.select("observation"), rows, own.drop("observation")], how="horizontal"))


def assemble(
    rows: pl.DataFrame,
    persons: pl.DataFrame,
    kin: pl.DataFrame,
    occupations: pl.DataFrame,
    ids: pl.DataFrame,
    verified: pl.Series,
) -> Reconstruction:
    return Reconstruction(
        persons.with_columns(*ids, is_verified=pl.col("person").is_in(verified.implode())),
        rows,
        lift_relations(kin, rows["person"], persons["sex"]),
        occupations_of(occupations, rows["person"]),
        pl.DataFrame(schema=_INHERITED),
    )
