"""Relations lifted from observations to persons."""

import polars as pl

from recon.normalise.kin import CHILD, PARENT


def lift_relations(kin: pl.DataFrame, person_of: pl.Series, sex_of: pl.Series) -> pl.DataFrame:
    """Rows of person, relation, relative, support and is_disputed.

    A child has one father and one mother: the best supported. Any others are disputed.
    """
    stated = kin.filter(pl.col("relation") != CHILD).unique()
    lifted = stated.select(
        "relation", person=person_of.gather(stated["observation"]), relative=person_of.gather(stated["relative"])
    )
    rows = lifted.drop_nulls().group_by("person", "relation", "relative").agg(support=pl.len())
    rows = rows.with_columns(pl.col("relation").cast(pl.String), sex=sex_of.gather(rows["relative"]))
    rows = rows.sort("person", "relation", "support", "relative", descending=[False, False, True, False])
    is_parent = (pl.col("relation") == PARENT) & (pl.col("person") != pl.col("relative"))
    is_first = is_parent & (pl.col("sex").is_null() | pl.struct("person", "sex", is_parent).is_first_distinct())
    rows = rows.with_columns(is_parent=is_parent, is_first=is_first)
    is_accepted = pl.col("is_first") & (pl.col("is_first").cum_sum().over("person") <= 2)
    rows = rows.select("person", "relation", "relative", "support", is_disputed=pl.col("is_parent") & ~is_accepted)
    children = rows.filter(pl.col("person") != pl.col("relative"), relation=PARENT)
    inverse = children.with_columns(person="relative", relation=pl.lit(CHILD), relative="person")
    return pl.concat([rows, inverse]).sort("person", maintain_order=True)
