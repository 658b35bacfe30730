"""CSV in which text stays text when a spreadsheet opens it."""

from typing import IO

import polars as pl

# Apostrophes count too, so that a reader can take off exactly the one that was added.
FORMULA = r"'*\s*[=+\-@]"


def write_csv(table: pl.DataFrame, output: IO[bytes]) -> None:
    cell = pl.col(pl.String)
    is_formula = cell.str.contains(f"^{FORMULA}") & cell.cast(pl.Float64, strict=False).is_null()
    guarded = table.with_columns(pl.when(is_formula).then("'" + cell).otherwise(cell).name.keep())
    guarded.write_csv(output, line_terminator="\r\n")
