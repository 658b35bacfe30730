"""A file of known identities: a table of observation and person."""

from pathlib import Path

import polars as pl

from recon.errors import InputError
from recon.loaders.small_files import small_file
from recon.loaders.tables.cells import text_rows


def read_truth(path: Path, known: pl.Series) -> pl.DataFrame:
    """Rows of iri and truth. The column with `known` IRIs is the observation's, whatever its header."""
    cells = _cells(path)
    is_iri = cells.select(pl.all().is_in(known.implode()).fill_null(False))
    column = max(cells.columns, key=lambda name: is_iri[name].sum())
    if not is_iri[column].any():
        raise InputError(
            f"{path} names no observation of the last run. It needs two columns: an observation's IRI, and its person."
        )
    first = int(is_iri[column].arg_true()[0])
    rows = cells.slice(first).filter(pl.col(column).is_not_null())
    rows = rows.select(iri=column, truth=_person_column(cells.head(first), rows, column, path)).drop_nulls().unique()
    if (twice := rows.filter(pl.col("iri").is_duplicated())).height:
        raise InputError(f"{path} gives {twice['iri'].min()!s} more than one person.")
    if rows.is_empty():
        raise InputError(f"{path} gives none of its observations a person.")
    earlier = cells.head(first).filter(pl.col(column).str.contains(r"^\w+:\S+$"))
    return pl.concat([rows, earlier.select(iri=column, truth=pl.lit(""))])


def _cells(path: Path) -> pl.DataFrame:
    with small_file(path) as stream:
        rows = [cells for _, cells in text_rows(stream, str(path), lambda cells: 0)]
    columns = {
        str(place): pl.Series([row[place] if place < len(row) else None for row in rows], dtype=pl.String)
        for place in range(min(max(map(len, rows), default=1) or 1, 50))
    }
    return pl.DataFrame(columns).select(pl.all().str.strip_chars().str.strip_chars("<>").replace("", None))


def _person_column(above: pl.DataFrame, rows: pl.DataFrame, iri_column: str, path: Path) -> str:
    others = [name for name in rows.columns if name != iri_column and rows[name].count()]
    if len(others) > 1:
        others = [
            name for name in others if above[name].str.contains(r"(?i)^(person|persoon|cluster)([ _]?id)?$").any()
        ]
    if len(others) != 1:
        raise InputError(
            f"{path} must have one column of persons beside the observations. Of several, head it `person`."
        )
    return others[0]
