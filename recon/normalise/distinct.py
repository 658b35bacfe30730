"""Python parsers applied once per distinct value of a column."""

from collections.abc import Callable, Mapping
from typing import Any

import polars as pl


def map_distinct(values: pl.Series, parse: Callable[[Any], Any], dtype: Any) -> pl.Series:
    """`parse` over a column. Nulls stay null."""
    distinct = values.drop_nulls().unique()
    parsed = pl.Series([parse(value) for value in distinct], dtype=dtype)
    return parsed.gather(positions(values, distinct)).alias(values.name)


def map_distinct_rows(rows: pl.DataFrame, parse: Callable[..., Any], schema: Mapping[str, Any]) -> pl.DataFrame:
    """`parse` over the columns of each row. It returns a tuple in the order of `schema`."""
    distinct = rows.unique()
    parsed = pl.DataFrame([tuple(parse(*row)) for row in distinct.iter_rows()], dict(schema), orient="row")
    numbered = distinct.with_row_index("_row")
    return parsed[rows.join(numbered, on=rows.columns, how="left", nulls_equal=True, maintain_order="left")["_row"]]


def positions(values: pl.Series, distinct: pl.Series) -> pl.Series:
    """Where each value stands in `distinct`, or null."""
    numbered = distinct.to_frame("value").with_row_index("position")
    return values.to_frame("value").join(numbered, on="value", how="left", maintain_order="left")["position"]


def number_distinct(values: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Each value's number among the sorted distinct values, and those values."""
    distinct = values.drop_nulls().unique().sort()
    return positions(values, distinct).alias(values.name), distinct
