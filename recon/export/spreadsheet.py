"""CSV in which text stays text when a spreadsheet opens it."""

from pathlib import Path
from typing import IO

import polars as pl

from recon.loaders.small_files import FORMULA


def write_csv(table: pl.DataFrame | pl.LazyFrame, output: IO[bytes]) -> None:
    cell = pl.col(pl.String)
    is_formula = cell.str.contains(f"^{FORMULA}") & cell.cast(pl.Float64, strict=False).is_null()
    guarded = table.lazy().with_columns(pl.when(is_formula).then("'" + cell).otherwise(cell).name.keep())
    guarded.sink_csv(output, line_terminator="\r\n")


def save_csv(table: pl.DataFrame | pl.LazyFrame, path: Path) -> None:
    with path.open("wb") as file:
        write_csv(table, file)
