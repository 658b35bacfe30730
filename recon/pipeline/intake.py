"""From a user's file or folder to the store's own copy of it, and what was understood of that."""

import os
import shutil
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from recon import __version__
from recon.graph.extract import extract, extraction_version
from recon.ledger.generation import Generation, Source
from recon.loaders import blank_nodes
from recon.loaders.reading import Reading
from recon.normalise.facts import unread_values
from recon.normalise.observations import read_records
from recon.normalise.statements import Statements
from recon.rdf.ntriples import gathered, read_chunks, written
lazy from recon.loaders.a2a.deleted import without_deleted
lazy from recon.loaders.source import SourceReader

TRIPLES = "triples.nt.gz"
_MOST_IGNORED = 8


def take_in(path: Path, files: Sequence[Path], reading: Reading, threads: int) -> dict[str, Any]:
    """Writes the copy, extracts it, and returns what the reading has to report."""
    reading.folder.mkdir(parents=True)
    reader, copy = SourceReader(reading), reading.folder / TRIPLES
    blank: list[pl.DataFrame] = []

    def write(chunks: Iterable[bytes]) -> tuple[Statements, dict[str, int], int]:
        counts = []

        def noted(chunk: bytes) -> bytes:
            counts.append(chunk.count(b"\n"))
            if chunk.startswith(b"_:") or b"\n_:" in chunk:
                blank.append(blank_nodes.blank_statements(chunk))
            return blank_nodes.as_iris(chunk)

        return *extract(map(noted, written(copy, gathered(chunks))), threads), sum(counts)

    statements, ignored, triples = write(reader.chunks(path, files))
    shutil.rmtree(reading.scratch)
    if blank and (minted := blank_nodes.mint_observations(pl.concat(blank), reading.name)).height:
        statements, ignored, triples = write(blank_nodes.with_iris(chunk, minted) for chunk in read_chunks(copy))
    if reader.a2a.deleted:
        statements, ignored, triples = write(without_deleted(lambda: read_chunks(copy), reader.a2a.deleted))
    _keep(statements, reading.folder)
    commonest = sorted(ignored.items(), key=lambda entry: (-entry[1], entry[0]))[:_MOST_IGNORED]
    reported = {name: getattr(reading, name) for name in ("rejected", "first_rejects", "notes", "columns")}
    return reported | {
        "triples": triples,
        "is_tree": reader.is_tree,
        "observations": int(statements.has("is_observation").sum()),
        "reconstructions": int(statements.has("is_reconstruction").sum()),
        "ignored": dict(+reading.ignored) | dict(commonest if reader.has_read_pico else ()),
        "version": __version__,
    }


def _keep(statements: Statements, copy: Path) -> None:
    partial = copy / f"partial-{os.getpid()}"
    partial.mkdir(exist_ok=True)
    statements.write(partial)
    partial.rename(copy / extraction_version())


def statements_of(copy: Path, threads: int) -> Statements:
    """From the cache, which is made again if the extraction queries have changed."""
    if not (copy / extraction_version()).exists():
        _keep(extract(map(blank_nodes.as_iris, read_chunks(copy / TRIPLES)), threads)[0], copy)
    return Statements.read(copy / extraction_version())


def read_statements(generation: Generation, sources: Sequence[Source], threads: int) -> Statements:
    return Statements.union([statements_of(generation.copy_of(source), threads) for source in sources])


def with_understanding(summary: dict[str, Any], statements: Statements) -> dict[str, Any]:
    """Adds the share of observations with each kind of fact, and the values that could not be read."""
    rows, _ = read_records(statements)
    dates = pl.col("first_day", "birth", "death", "baptism", "burial", "marriage")
    shares = rows.select(
        name=pl.any_horizontal(pl.col("stated_name", "stated_given", "stated_family").is_not_null()).mean(),
        sex=pl.col("recorded_sex").is_not_null().mean(),
        date=pl.any_horizontal(dates.is_not_null()).mean(),
        role=(pl.col("has_role") | (pl.col("part") != "named")).mean(),
        relatives=pl.col("has_relatives").mean(),
    )
    others = Counter(
        unread_values(statements, summary["is_tree"]) | {"reconstructions made elsewhere": summary["reconstructions"]}
    )
    understood = shares.select(pl.all().round(4)).row(0, named=True)
    return summary | {"understood": understood, "ignored": summary["ignored"] | +others}
