"""Builds and opens the Oxigraph store of a generation."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO

from pyoxigraph import NamedNode, RdfFormat, Store, parse, serialize

from recon.vocab import PREFIXES


class Graphs:
    """An open store. It closes when it is dropped, so `close` drops it even if a traceback holds this object."""

    def __init__(self, store: Store) -> None:
        self.store, self.has_edits = store, False

    def add(self, graph: str, chunks: Iterable[bytes], most_at_once: int | None = None) -> None:
        """Bulk-loads N-Triples that recon wrote or has already checked.

        Oxigraph holds a million triples per core. A load returns with none, so several can hold fewer.
        """
        rest = iter(chunks)
        for first in rest:
            stream = _Stream(_about(most_at_once, chain([first], rest)))
            self.store.bulk_load(stream, RdfFormat.N_TRIPLES, to_graph=NamedNode(graph), lenient=True)  # type: ignore[arg-type]

    def replace_small(self, graph: str, triples: bytes) -> None:
        self.has_edits = True
        self.store.remove_graph(NamedNode(graph))
        self.store.load(triples, RdfFormat.N_TRIPLES, to_graph=NamedNode(graph))

    def erase(self, graph: str, iri: str) -> None:
        """Removes a resource with its fragments, every link to it, and others' fragments that make such a link."""
        name, node = NamedNode(graph), NamedNode(iri)
        quads = [
            *self.store.quads_for_pattern(node, None, None, name),
            *self.store.quads_for_pattern(None, None, node, name),
        ]
        parts = {quad.object for quad in quads if str(quad.object).startswith(f"<{iri}#")}
        for part in parts | {quad.subject for quad in quads if "#" in str(quad.subject)}:
            assert isinstance(part, NamedNode)
            quads += [
                *self.store.quads_for_pattern(part, None, None, name),
                *self.store.quads_for_pattern(None, None, part, name),
            ]
        self.has_edits = True
        for quad in quads:
            self.store.remove(quad)

    def compact(self) -> None:
        self.store.optimize()

    def copy_to(self, folder: Path) -> None:
        self.store.backup(str(folder))

    def close(self) -> None:
        del self.store


def _about(lines: int | None, chunks: Iterator[bytes]) -> Iterator[bytes]:
    for chunk in chunks:
        yield chunk
        if lines is not None and (lines := lines - chunk.count(b"\n")) <= 0:
            return


class _Stream:
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._chunk, self._place = chunks, b"", 0

    def read(self, size: int) -> bytes:
        if self._place >= len(self._chunk):
            self._chunk, self._place = next(filter(None, self._chunks), b""), 0
        self._place += size
        return self._chunk[self._place - size : self._place]


def in_memory() -> Graphs:
    return Graphs(Store())


def copy_store(base: Path, folder: Path) -> None:
    """The copy is made of hard links, and takes no time."""
    Store.read_only(str(base)).backup(str(folder))


@contextmanager
def building(folder: Path, base: Path | None) -> Iterator[Graphs]:
    """A new store that starts as a copy of `base`."""
    if base:
        copy_store(base, folder)
    graphs = Graphs(Store(str(folder)))
    try:
        yield graphs
    finally:
        graphs.close()
    # Edits are only in RocksDB's log, which a copy leaves out. Opening moves them to its tables, and unlike
    # `flush` does not first wait for a compaction of all that was bulk-loaded.
    if graphs.has_edits:
        Store(str(folder))


@contextmanager
def opened(folder: Path) -> Iterator[Graphs]:
    graphs = Graphs(Store.read_only(str(folder)))
    try:
        yield graphs
    finally:
        graphs.close()


def convert(chunks: Iterable[bytes], output: IO[bytes], extension: str) -> None:
    """Writes N-Quads in the syntax of a file extension."""
    quads = parse(_Stream(iter(chunks)), RdfFormat.N_QUADS, lenient=True)  # type: ignore[arg-type]
    syntax = RdfFormat.from_extension(extension)
    serialize(quads, output, syntax, prefixes=None if syntax == RdfFormat.JSON_LD else PREFIXES)
