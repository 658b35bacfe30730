"""`query`: SPARQL over the last result, or over the sources until there is one."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from recon.config import Settings
from recon.export.spreadsheet import write_csv
from recon.graph.query import Answer, answer, as_table, serialise
from recon.graph.store import Graphs, opened
from recon.ledger.folder import StoreFolder


@contextmanager
def readable_graphs(settings: Settings) -> Iterator[Graphs]:
    with StoreFolder(settings.store).reading() as generation, opened(generation.graphs) as graphs:
        generation.check_has_graphs()
        yield graphs


def write_answer(found: Answer, output: IO[bytes], extension: str) -> None:
    if extension == "csv":
        write_csv(as_table(found), output)
    else:
        serialise(found, output, extension)


def write_query(settings: Settings, sparql: str, output: IO[bytes], extension: str) -> None:
    with readable_graphs(settings) as graphs:
        write_answer(answer(graphs.store, sparql), output, extension)
