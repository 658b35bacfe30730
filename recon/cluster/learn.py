"""Variants of names, learned from the persons that family evidence has already put together."""

import polars as pl

from recon.match import layout as at
from recon.match.layout import World
from recon.match.profile import Profile
from recon.match.tables import fact_table, top_forms


def learn_variants(world: World, count: int, profile: Profile) -> pl.DataFrame:
    """Rows of word, other and persons: the usual first word of a name, and another that enough of its bearers go by."""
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
        rows = rows.with_columns(
            bearers=pl.min_horizontal(pl.col("pool").n_unique().over("word"), pl.len().over("other") * 10)
        ).filter(pl.col("word") != pl.col("other"))
        found.append(rows.group_by("word", "other").agg(pl.col("bearers").first(), persons=pl.len()))
    persons = pl.col("persons")
    is_sure = (persons >= profile.learning["least_persons"]) & (
        persons >= profile.learning["least_share"] * pl.col("bearers")
    )
    return pl.concat(found).filter(is_sure).drop("bearers").sort("word", "other")
