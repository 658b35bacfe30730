"""Collapses copies of a person into a profile, and trees that copy each other into a family."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
import polars as pl

from recon.cluster import merge
from recon.cluster.components import components
from recon.match.candidates import Edges
from recon.match.layout import Array
from recon.match.matcher import Matcher
from recon.normalise.kin import PARENT, SPOUSE
from recon.normalise.observations import Observations

_DATES = ("birth", "baptism", "death", "burial")
_name = pl.concat_str("given", pl.col("surname").fill_null(""), separator="|")


def collapse(trees: Observations, matcher_for: Callable[[Observations], Matcher]) -> Observations:
    """One person per `profile` and family of trees. `independence` counts those families."""
    matcher = matcher_for(trees)
    rows = trees.rows.with_row_index("observation").filter("is_person")
    board = merge.force_round(matcher.world, matcher.count, _copies(rows, trees), matcher.threads)
    rows = rows.with_columns(profile=merge.labels_after(board, matcher.count))
    rows = rows.with_columns(family=_families(rows, matcher.profile.trees)[rows["tree"].to_numpy()])
    fullness = pl.sum_horizontal(pl.col(*_DATES, "birth_place").is_not_null())
    best_first = rows.sort("profile", -fullness.cast(pl.Int32), "observation")
    kept = best_first.unique(["profile", "family"], keep="first", maintain_order=True).with_row_index("row")
    stand_ins = rows.select("observation", "profile", "family").join(
        kept.select("row", "profile", "family"), on=["profile", "family"]
    )
    row_of = pl.repeat(None, trees.rows.height, dtype=pl.UInt32, eager=True).scatter(
        stand_ins["observation"], stand_ins["row"]
    )

    def moved(table: pl.DataFrame, *columns: str) -> pl.DataFrame:
        return table.with_columns(row_of.gather(table[name]).alias(name) for name in columns).drop_nulls().unique()

    kept = kept.with_columns(independence=pl.len().over("profile")).drop("row", "observation")
    return replace(
        trees,
        rows=kept,
        kin=moved(trees.kin, "observation", "relative"),
        occupations=moved(trees.occupations, "observation"),
    )


def _copies(rows: pl.DataFrame, trees: Observations) -> Edges:
    """The same name with the same day; then with the same years, or the same year and the same parents or partner."""
    names = trees.rows.select(_name).to_series()

    def relatives(relation: str) -> pl.DataFrame:
        kin = trees.kin.filter(relation=relation)
        return (
            kin.with_columns(name=names.gather(kin["relative"]))
            .group_by("observation")
            .agg(pl.col("name").sort().str.join("+").alias(relation))
        )

    rows = (
        rows.with_row_index("pool")
        .join(relatives(PARENT), on="observation", how="left")
        .join(relatives(SPOUSE), on="observation", how="left")
    )
    born, died = (
        pl.coalesce(pl.coalesce(*dates) // 10000, vague)
        for dates, vague in ((_DATES[:2], "born_from"), (_DATES[2:], "died_from"))
    )
    keys: list[list[pl.Expr]] = [[pl.when(pl.col(date) % 100 > 0).then(date)] for date in _DATES]
    keys += [[born, died], *([born.fill_null(0), pl.col(relation)] for relation in (PARENT, SPOUSE))]
    found = []
    for key in keys:
        keyed = rows.select(b="pool", key=pl.concat_str(_name, *key, separator="|")).drop_nulls().sort("b")
        found.append(keyed.select(a=pl.col("b").first().over("key"), b="b", score=0))
    return Edges.of(pl.concat(found).filter(pl.col("a") != pl.col("b")).unique(maintain_order=True))


def _families(rows: pl.DataFrame, settings: Mapping[str, float]) -> Array:
    """Per tree, its family."""
    sizes = np.bincount(rows["tree"].to_numpy())
    sets = rows.group_by("profile").agg(pl.col("tree").unique().sort()).group_by("tree").len("count")
    pairs = sets.with_columns(other="tree").explode("tree").explode("other").filter(pl.col("tree") < pl.col("other"))
    a, b, shared = pairs.group_by("tree", "other").agg(pl.col("count").sum()).to_numpy().T
    are_copies = (shared >= settings["shared_profiles"]) | (
        shared >= settings["shared_share"] * np.minimum(sizes[a], sizes[b])
    )
    authored = (
        rows.select("tree", "author")
        .drop_nulls()
        .unique()
        .select("tree", pl.col("tree").min().over("author").alias("first"))
    )
    return components(
        len(sizes), np.append(a[are_copies], authored["tree"]), np.append(b[are_copies], authored["first"])
    )
