"""From a user's file or folder to the store's own copy of it, and what was understood of that."""

import os
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from recon import __version__
from recon.errors import StoreError
from recon.graph.extract import extract, extraction_version
from recon.ledger.generation import Generation, Source
from recon.loaders import blank_nodes
from recon.loaders.reading import Reading
from recon.normalise.statements import Statements, nodes_with, pieces_in
from recon.rdf.ntriples import gathered, read_chunks, written
lazy from recon.loaders.a2a.deleted import without_deleted
lazy from recon.loaders.source import SourceReader

TRIPLES = "triples.nt.gz"
_MOST_IGNORED = 8


def take_in(path: Path, files: Sequence[Path], reading: Reading, threads: int) -> dict[str, Any]:
    """Writes the copy, extracts it, and returns what the reading has to report."""
    reading.folder.mkdir(parents=True)
    reader, copy = SourceReader(reading), reading.folder / TRIPLES
    extracted = reading.folder / extraction_version()
    blank: list[pl.DataFrame] = []

    def write(chunks: Iterable[bytes]) -> tuple[dict[str, int], int]:
        counts = []
        shutil.rmtree(extracted, ignore_errors=True)

        def noted(chunk: bytes) -> bytes:
            counts.append(chunk.count(b"\n"))
            if chunk.startswith(b"_:") or b"\n_:" in chunk:
                blank.append(blank_nodes.blank_statements(chunk))
            return blank_nodes.as_iris(chunk)

        return extract(map(noted, written(copy, gathered(chunks))), extracted, threads), sum(counts)

    ignored, triples = write(reader.chunks(path, files))
    shutil.rmtree(reading.scratch)
    if blank and (minted := blank_nodes.mint_observations(pl.concat(blank), reading.name)).height:
        ignored, triples = write(blank_nodes.with_iris(chunk, minted) for chunk in read_chunks(copy))
    if reader.a2a.deleted:
        ignored, triples = write(without_deleted(lambda: read_chunks(copy), reader.a2a.deleted))
    commonest = sorted(ignored.items(), key=lambda entry: (-entry[1], entry[0]))[:_MOST_IGNORED]
    summary = summary_of(reading, triples)
    ignored = summary["ignored"] | dict(commonest if reader.has_read_pico else ())
    return summary | {"is_tree": reader.is_tree, "ignored": ignored}


def summary_of(reading: Reading, triples: int) -> dict[str, Any]:
    """Of a reading whose statements have been extracted."""
    pieces = pieces_in(reading.folder / extraction_version())
    return {name: getattr(reading, name) for name in ("rejected", "first_rejects", "notes", "columns")} | {
        "triples": triples,
        "is_tree": False,
        "observations": nodes_with(pieces, "is_observation").len(),
        "reconstructions": nodes_with(pieces, "is_reconstruction").len(),
        "ignored": dict(+reading.ignored),
        "version": __version__,
    }


def pieces_of(copies: Iterable[Path], threads: int) -> list[Path]:
    """The extracted statements, which are made again if the extraction queries have changed."""
    pieces = []
    for copy in copies:
        if not (extracted := copy / extraction_version()).exists():
            if not (copy / TRIPLES).exists():
                raise StoreError("This recon reads more of an endpoint. Load it again with --in-place --refresh.")
            shutil.rmtree(partial := copy / f"partial-{os.getpid()}", ignore_errors=True)
            extract(map(blank_nodes.as_iris, read_chunks(copy / TRIPLES)), partial, threads)
            partial.rename(extracted)
        pieces += pieces_in(extracted)
    return pieces


def read_statements(generation: Generation, sources: Sequence[Source], threads: int) -> Statements:
    return Statements.read_all(pieces_of(map(generation.copy_of, sources), threads))
