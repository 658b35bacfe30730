"""What to ask a reviewer: one question per pair of persons, the most consequential first."""

import polars as pl

from recon.normalise.kin import PARENT

GREY_ZONE, PARENTS, WEAK = "grey-zone", "parents", "weak"
QUEUES = (GREY_ZONE, PARENTS, WEAK)
_a, _b, _chance = pl.col("a"), pl.col("b"), pl.col("chance")


def find_questions(
    persons: pl.DataFrame, relations: pl.DataFrame, grey_zone: pl.DataFrame, merges: pl.LazyFrame, weak_below: float
) -> pl.DataFrame:
    """Rows of queue, the persons a and b, and where they are known, the observations `one` and `other` to compare.

    The `stake` is the number of pairs of observations that an answer can be expected to mend.
    """
    pairs = pl.lit(persons["members"]).gather(_a).cast(pl.Int64) * pl.lit(persons["members"]).gather(_b)
    parents = _rival_parents(relations, persons["sex"])
    grey = grey_zone.join(parents, on=["a", "b"], how="anti")
    weakest = merges.filter(_chance < weak_below).collect().sort("person", "chance", maintain_order=True)
    weak = weakest.unique("person", keep="first").select(
        a="person",
        b="person",
        one="kept",
        other="absorbed",
        stake=(1 - _chance) * pl.col("kept_size") * pl.col("absorbed_size"),
    )
    queues = {
        GREY_ZONE: grey.select("a", "b", pl.col("^(one|other)$"), stake=_chance * pairs),
        # Either the two are one, or the child is two: as good as a toss-up.
        PARENTS: parents.with_columns(stake=pairs / 2),
        WEAK: weak,
    }
    found = pl.concat((table.with_columns(queue=pl.lit(name)) for name, table in queues.items()), how="diagonal")
    return found.sort("stake", "a", "b", descending=[True, False, False])


def _rival_parents(relations: pl.DataFrame, sex_of: pl.Series) -> pl.DataFrame:
    """Rows of two fathers or two mothers, and a `child` that has both."""
    parents = relations.filter(pl.col("person") != pl.col("relative"), relation=PARENT)
    parents = parents.with_columns(sex=sex_of.gather(parents["relative"]))
    pairs = parents.filter("is_disputed").join(parents.filter(~pl.col("is_disputed")), on="person")
    ends = pl.col("relative", "relative_right")
    rivals = pairs.filter((pl.col("sex") == pl.col("sex_right")).fill_null(True))
    return rivals.group_by(a=pl.min_horizontal(ends), b=pl.max_horizontal(ends)).agg(child=pl.col("person").min())
