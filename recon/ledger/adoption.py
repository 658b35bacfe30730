"""Takes the URIs of an earlier publication into the register, as if a run had given them."""

import polars as pl

from recon.ledger.register import Register, offers


def adopt(register: Register, members: pl.DataFrame, tombstones: pl.DataFrame, own_prefix: str, now: str) -> Register:
    """`members` has rows of observation and published, and `tombstones` of published, successor and retired_at.

    An id of our own that shares a member with a published one is retired. The next run gives it its successor.
    """
    new = offers(members, own_prefix).unique().sort("observation", "id")
    others = register.members.join(new, on="id", how="anti")
    is_displaced = pl.col("observation").is_in(new["observation"].implode()).any().over("id")
    displaced = others.filter(is_displaced).group_by("id").agg(observations=pl.col("observation").sort())
    living = pl.concat([others.filter(~is_displaced), new.select("observation", "id")])
    # A URI without members is given a row by naming itself.
    named = pl.concat([tombstones["published"], tombstones["successor"]]).drop_nulls().unique()
    ids = offers(pl.DataFrame({"observation": named, "published": named}), own_prefix)
    ended = tombstones.select(
        pl.col("retired_at").fill_null(now),
        id=pl.col("published").replace_strict(ids["observation"], ids["id"], default=None),
        successor=pl.col("successor").replace_strict(ids["observation"], ids["id"], default=None),
        observations=pl.lit([], pl.List(pl.String)),
    )
    retired = pl.concat(
        [register.retired, displaced.with_columns(retired_at=pl.lit(now)), ended], how="diagonal_relaxed"
    )
    retired = retired.unique("id", keep="first").join(living, on="id", how="anti").sort("id")
    adopted = pl.concat([register.adopted, *(rows.select("id", "adopted") for rows in (new, ids))])
    return Register(living, _with_last_successors(retired, living["id"]), adopted.drop_nulls().unique().sort("id"))


def _with_last_successors(retired: pl.DataFrame, living: pl.Series) -> pl.DataFrame:
    """Follows each chain of replacements, in steps that double. A dead end or a cycle gives no successor."""
    successor = pl.col("successor")
    is_final = successor.is_in(living.implode())
    for _ in range(retired.height.bit_length() + 1):
        onward = successor.replace_strict(retired["id"], retired["successor"], default=None, return_dtype=pl.String)
        retired = retired.with_columns(successor=pl.when(is_final).then(successor).otherwise(onward))
    return retired.with_columns(pl.when(is_final).then(successor))
