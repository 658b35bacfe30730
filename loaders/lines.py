"""N-Triples and N-Quads with bad lines set aside."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO

from pyoxigraph import RdfFormat

from recon.loaders.rdf import read_rdf

_BLOCK_LINES = 1000


@dataclass(frozen=True)
class Reject:
    """A line that could not be read."""

    file: Path
    line: int
    content: bytes


def read_good_lines(stream: IO[bytes], syntax: RdfFormat, path: Path, rejects: list[Reject]) -> Iterator[bytes]:
    first = 1
    while block := list(islice(stream, _BLOCK_LINES)):
        yield _good_lines(block, syntax, path, first, rejects)
        first += len(block)


def _good_lines(lines: list[bytes], syntax: RdfFormat, path: Path, first: int, rejects: list[Reject]) -> bytes:
    """Halves a bad block, because the parser's own recovery can keep half a line or lose the next."""
    try:
        return b"".join(read_rdf(b"".join(lines), syntax, None))
    except SyntaxError:
        if len(lines) == 1:
            rejects.append(Reject(path, first, lines[0].rstrip(b"\r\n")))
            return b""
    half = len(lines) // 2
    before = _good_lines(lines[:half], syntax, path, first, rejects)
    return before + _good_lines(lines[half:], syntax, path, first + half, rejects)
