"""Writes Parquet files. polars reports a full disk as a fault in the format, and here it is an `OSError` again."""

from pathlib import Path
from typing import Any

import polars as pl


def write_parquet(table: pl.DataFrame | pl.LazyFrame, path: Path, **options: Any) -> None:
    try:
        table.lazy().sink_parquet(path, **options)
    except pl.exceptions.ComputeError as error:
        if "IO error" not in str(error) and "transport error" not in str(error):
            raise
        raise OSError(None, "Cannot write it; the disk may be full", str(path)) from error
