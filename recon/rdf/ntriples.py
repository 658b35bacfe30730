"""Canonical N-Triples as tables and as compressed files. A line is three terms, single spaces, and a full stop."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl
from isal import igzip

_CHUNK_BYTES = 1 << 24


def split_terms(chunk: bytes) -> pl.DataFrame:
    """Rows of subject, predicate and object."""
    lines = pl.read_csv(
        chunk, has_header=False, separator="\0", quote_char=None, schema={"line": pl.String}, raise_if_empty=False
    )
    terms = (
        pl.col("line")
        .str.strip_suffix(" .")
        .str.splitn(" ", 3)
        .struct.rename_fields(["subject", "predicate", "object"])
    )
    return lines.select(terms).unnest("line")


def join_lines(terms: pl.DataFrame) -> bytes:
    """A line per row, of its terms and a full stop."""
    lines = io.BytesIO()
    terms.write_csv(lines, include_header=False, separator=" ", line_terminator=" .\n", quote_style="never")
    return lines.getvalue()


def gathered(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Small chunks joined, so that thousands of small files cost no more than a large one."""
    held, size = [], 0
    for chunk in chunks:
        held.append(chunk)
        if (size := size + len(chunk)) >= _CHUNK_BYTES // 4:
            yield b"".join(held)
            held, size = [], 0
    yield b"".join(held)


def written(path: Path, chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Passes the chunks on. After the last, they have replaced the file at `path`."""
    with igzip.open(path.with_suffix(".new"), "wb", compresslevel=1) as stream:  # type: ignore[no-untyped-call]
        for chunk in chunks:
            stream.write(chunk)
            yield chunk
    path.with_suffix(".new").replace(path)


def read_chunks(path: Path) -> Iterator[bytes]:
    """Whole lines, a few megabytes at a time."""
    with igzip.open(path, "rb") as stream:  # type: ignore[no-untyped-call]
        while chunk := stream.read(_CHUNK_BYTES):
            yield chunk + stream.readline()
