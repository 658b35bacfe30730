"""Variants of names, learned from the persons that family evidence has already put together."""

import polars as pl

from recon.match import layout as at
from recon.match.layout import World
from recon.match.profile import Profile
from recon.match.tables import fact_table, top_forms


def name_pairs(world: World, count: int) -> pl.DataFrame:
    """Rows of word, other and persons: the usual first word of a name, and another that its bearers go by.

    A row without `other` counts all bearers.
    """
    found = []
    for kind, top in ((at.GIVEN, at.TOP_GIVEN), (at.SURNAME, at.TOP_SURNAME)):
        facts = fact_table(world, count, kind)
        pools = facts["pool"].to_numpy()
        own, usual = world.forms[facts["value"].to_numpy()], world.forms[top_forms(world, count, top)[pools]]
        has_kin = world.pools[pools, at.FATHER] < world.pools[pools, at.CIRCLE]
        # A dropped or swapped name is no variant of the one that takes its place.
        is_aligned = (own[:, at.LENGTH] == usual[:, at.LENGTH]) & (
            (own[:, at.LENGTH] == 1) | (own[:, 1] == usual[:, 1])
        )
        is_full = (world.words[own[:, 0], at.IS_INITIAL] == 0) & (world.pools[pools, at.SIZE] > 2)
        rows = (
            pl.DataFrame({"pool": pools, "word": usual[:, 0], "other": own[:, 0]})
            .filter(has_kin & is_aligned & is_full)
            .unique()
        )
        found += [
            rows.group_by("word", "other").agg(persons=pl.len()),
            rows.group_by("word").agg(persons=pl.col("pool").n_unique()),
        ]
    return pl.concat(found, how="diagonal")


def sure_variants(pairs: pl.DataFrame, profile: Profile) -> pl.DataFrame:
    """The `name_pairs` that enough bearers show."""
    persons = pl.col("persons")
    bearers = pl.min_horizontal(
        persons.filter(pl.col("other").is_null()).sum().over("word"), persons.sum().over("other") * 10
    )
    is_sure = (persons >= profile.learning["least_persons"]) & (persons >= profile.learning["least_share"] * bearers)
    counted = pairs.group_by("word", "other").sum()
    return counted.filter(is_sure, pl.col("word") != pl.col("other")).sort("word", "other")
