"""From a user's file or folder to the store's own copy of it, and what was understood of that."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import polars as pl

from recon import __version__
from recon.graph.extract import extract, extraction_version
from recon.ledger.generation import Generation, Source
from recon.loaders import blank_nodes, read_file
from recon.loaders.lines import Reject
from recon.loaders.ntriples import read_chunks, write_chunks
from recon.normalise.facts import unread_values
from recon.normalise.observations import read_records
from recon.normalise.statements import Statements

TRIPLES, REJECTS = "triples.nt.gz", "rejects.txt"
_MOST_IGNORED = 8


def name_source(path: Path, root: Path, loaded: Sequence[Source]) -> tuple[str, str]:
    """A name, and the path to remember: the path in the project, or else the shortest free end of the path."""
    path = Path(os.path.abspath(path))  # noqa: PTH100
    is_inside = path.is_relative_to(root) and path != root
    place = path.relative_to(root).as_posix() if is_inside else str(path.resolve())
    if known := next((source for source in loaded if source.path == place), None):
        return known.name, place
    ends = ("/".join(path.parts[-length:]) for length in range(1, len(path.parts)))
    taken = {source.name for source in loaded}
    return next((name for name in ([place] if is_inside else []) + list(ends) if name not in taken), str(path)), place


def write_copy(path: Path, files: Sequence[Path], name: str, copy: Path, skip_bad_lines: bool) -> dict[str, Any]:
    """Parses strictly, and returns how many triples were read and lines rejected."""
    rejects: list[Reject] = []
    blank: list[pl.DataFrame] = []
    triples = 0

    def chunks() -> Iterator[bytes]:
        nonlocal triples
        for number, file in enumerate(files):
            inside = f"/{file.relative_to(path).as_posix()}" if path.is_dir() else ""
            for chunk in read_file(
                file, f"recon://source/{quote(name + inside)}/", rejects if skip_bad_lines else None
            ):
                triples += chunk.count(b"\n")
                if b"_:" in chunk:
                    chunk = blank_nodes.with_own_labels(chunk, f"{copy.name[:10]}f{number}")
                    blank.append(blank_nodes.blank_statements(chunk))
                yield chunk

    copy.mkdir(parents=True)
    write_chunks(copy / TRIPLES, chunks())
    if blank and (minted := blank_nodes.mint_observations(pl.concat(blank), name)).height:
        write_chunks(
            copy / "minted.nt.gz", (blank_nodes.with_iris(chunk, minted) for chunk in read_chunks(copy / TRIPLES))
        )
        (copy / "minted.nt.gz").replace(copy / TRIPLES)
    if rejects:
        (copy / REJECTS).write_bytes(
            b"".join(b"# %s, line %d\n%s\n" % (bytes(bad.file), bad.line, bad.content) for bad in rejects)
        )
    return {"triples": triples, "rejected_lines": len(rejects), "version": __version__}


def extract_copy(copy: Path) -> tuple[Statements, dict[str, int]]:
    """Extracts, and keeps the result beside the copy."""
    statements, ignored = extract(map(blank_nodes.as_iris, read_chunks(copy / TRIPLES)))
    partial = copy / f"partial-{os.getpid()}"
    partial.mkdir(exist_ok=True)
    statements.write(partial)
    partial.rename(copy / extraction_version())
    return statements, ignored


def statements_by_source(generation: Generation) -> dict[str, Statements]:
    """From each source's cache, which is made again if the extraction queries have changed."""
    found, version = {}, extraction_version()
    for source in generation.sources:
        copy = generation.copy_of(source)
        found[source.name] = Statements.read(copy / version) if (copy / version).exists() else extract_copy(copy)[0]
    return found


def read_statements(generation: Generation) -> Statements:
    return Statements.union(list(statements_by_source(generation).values()))


def summarise(statements: Statements, ignored: dict[str, int]) -> dict[str, Any]:
    reconstructions = int(statements.has("is_reconstruction").sum())
    summary: dict[str, Any] = {"observations": 0, "understood": {}, "reconstructions": reconstructions}
    if statements.has("is_observation").any():
        rows, _ = read_records(statements)
        shares = rows.select(
            name=pl.any_horizontal(pl.col("stated_name", "stated_given", "stated_family").is_not_null()).mean(),
            sex=pl.col("recorded_sex").is_not_null().mean(),
            date=pl.any_horizontal(
                pl.col("first_day", "birth", "death", "baptism", "burial", "marriage").is_not_null()
            ).mean(),
            role=(pl.col("has_role") | (pl.col("part") != "named")).mean(),
            relatives=pl.col("has_relatives").mean(),
        )
        summary |= {"observations": rows.height, "understood": shares.select(pl.all().round(4)).row(0, named=True)}
    commonest = sorted(ignored.items(), key=lambda entry: (-entry[1], entry[0]))[:_MOST_IGNORED]
    others = unread_values(statements) | {"reconstructions made elsewhere": reconstructions}
    return summary | {"ignored": dict(commonest) | {name: count for name, count in others.items() if count}}
