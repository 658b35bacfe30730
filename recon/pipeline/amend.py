"""A changed copy of a result, for the commands that change one without a run."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import polars as pl

from recon.graph.store import Graphs, building
from recon.ledger.generation import Generation, write_table


@contextmanager
def amending(last: Generation, copy: Generation, tables: Mapping[str, pl.DataFrame]) -> Iterator[Graphs]:
    """`copy` gets `tables`, shares all other files with `last`, and is sealed once its graphs are edited."""
    copy.share_tables(last.folder, but=tables)
    for name, table in tables.items():
        write_table(copy.folder, name, table)
    with building(copy.graphs, last.graphs) as graphs:
        yield graphs
    copy.seal(last.sources, last.run)
