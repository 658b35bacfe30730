"""`query`: SPARQL over the last result, or over the sources until there is one."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import polars as pl

from recon.config import Settings
from recon.graph.query import query_table, write_answer
from recon.graph.store import Graphs, opened
from recon.ledger.folder import StoreFolder


@contextmanager
def readable_graphs(settings: Settings) -> Iterator[Graphs]:
    with StoreFolder(settings.store).reading() as generation, opened(generation.graphs) as graphs:
        yield graphs


def write_query(settings: Settings, sparql: str, output: IO[bytes], extension: str) -> None:
    with readable_graphs(settings) as graphs:
        if extension != "csv":
            write_answer(graphs.store, sparql, output, extension)
            return
        cell = pl.all()
        # A spreadsheet would run such text as a formula.
        is_formula = cell.str.contains(r"^\s*[=+\-@]") & cell.cast(pl.Float64, strict=False).is_null()
        table = query_table(graphs.store, sparql)
        table.with_columns(pl.when(is_formula).then("'" + cell).otherwise(cell).name.keep()).write_csv(
            output, line_terminator="\r\n"
        )
