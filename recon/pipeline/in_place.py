"""Takes in a SPARQL endpoint without copying its triples: a task per extraction query."""

import hashlib
import logging
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from recon.errors import InputError
from recon.graph.extract import extraction_version, statements_in
from recon.loaders.reading import Reading
from recon.loaders.remote.in_place import answer_chunks, endpoint_queries
from recon.loaders.remote.requests import check_address
from recon.normalise.statements import Statements, write_pieces
from recon.pipeline.intake import summary_of
from recon.queries import read_queries
from recon.spread.crew import Crew


def take_in_place(url: str, reading: Reading, crew: Crew) -> tuple[str, dict[str, Any]]:
    """Returns a checksum of the answers, whatever the order of their rows, and the summary."""
    check_address(url)
    (folder := reading.folder / extraction_version()).mkdir(parents=True)
    queries = list(endpoint_queries(read_queries("extract")).values())
    rows, sums = zip(*crew.each(partial(_extract, url, queries, folder), len(queries)), strict=True)
    summary = summary_of(reading, sum(rows))
    if not summary["observations"]:
        raise InputError(f"The default graph of {url} holds no person observation. Nothing was loaded.")
    return hashlib.sha256(repr((rows, sums)).encode()).hexdigest(), summary


def _extract(url: str, queries: list[str], folder: Path, number: int) -> tuple[int, int]:
    rows = total = 0
    # What a worker that died on this task has left.
    shutil.rmtree(folder / str(number), ignore_errors=True)

    def read(chunk: bytes) -> Statements:
        nonlocal rows, total
        statements = statements_in([chunk])
        if (statements.has("is_observation") & statements.nodes.str.starts_with("_:")).any():
            raise InputError(f"Some observations at {url} are blank nodes, and in place they need IRIs. Load a dump.")
        table, nodes = statements.table(), statements.nodes.str.replace("^_:.*", "_:")
        said = pl.DataFrame([nodes.gather(table["node"]), nodes.gather(table["target"]).alias("target"), table["text"]])
        rows += table.height
        total += int((said.with_columns(table["field"].cast(pl.String)).hash_rows() // (1 << 24)).sum())
        # Two endpoints that both say `_:b1` mean two nodes.
        return replace(statements, nodes=statements.nodes.str.replace("^_:", f"_:{folder.parent.name}_"))

    # A task may run on a worker, which has a log but no progress bar.
    chunks = answer_chunks(url, queries[number], folder / f"{number}.tsv", logging.getLogger("recon").warning)
    write_pieces(map(read, chunks), folder / str(number))
    return rows, total
