"""Splits a cluster in which undated mentions have bridged namesakes of different generations."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from recon.cluster.components import components
from recon.match.layout import Array

_year = pl.col("year")


def split_cohorts(cluster: Array, years: Array, edges: pl.DataFrame, settings: Mapping[str, float]) -> Array:
    """Per member its person. `years` are years of birth, or negative; `edges` has rows of a, b and score."""
    members = pl.DataFrame({"member": np.arange(len(cluster), dtype=np.int32), "cluster": cluster, "year": years})
    dated = members.filter(_year >= 0).sort("cluster", "year", "member")
    dated = dated.filter((_year.max() - _year.min()).over("cluster") > settings["cohort_span_years"])
    starts = pl.col("cluster").diff().ne_missing(0) | (_year.diff() > settings["cohort_gap_years"])
    dated = dated.with_columns(cohort=starts.cum_sum()).filter(
        pl.len().over("cohort") >= settings["least_cohort_members"]
    )
    placed = dated.filter(pl.col("cohort").n_unique().over("cluster") > 1).select("member", "cohort")
    is_split = np.isin(cluster, cluster[placed["member"].to_numpy()])
    a, b = edges["a"].to_numpy(), edges["b"].to_numpy()
    inside = edges.filter(is_split[a] & (cluster[a] == cluster[b]))
    links = pl.concat([inside.select("score", member="a", to="b"), inside.select("score", member="b", to="a")])
    while True:
        pulls = links.join(placed, on="member", how="anti").join(placed, left_on="to", right_on="member")
        if pulls.is_empty():
            break
        strongest = (
            pulls.group_by("member", "cohort")
            .agg(pl.col("score").sum())
            .sort("score", "cohort", descending=[True, False])
        )
        placed = pl.concat([placed, strongest.unique("member", keep="first").drop("score")])
    groups = members.join(placed, on="member", how="left", maintain_order="left")
    first = groups.select(pl.col("member").min().over("cluster", "cohort")).to_series().to_numpy()
    return components(len(cluster), np.arange(len(cluster)), first)
