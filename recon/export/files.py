"""Writes graphs to a file, in the syntax that its name asks for. The file appears whole or not at all."""

import fcntl
import glob
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO

import polars as pl

from recon.errors import InputError
from recon.graph.store import convert
from recon.loaders.files import gzipped, split_suffixes
from recon.rdf.ntriples import join_lines

# A name, and tables of subject, predicate and object.
type Graph = tuple[str, Iterable[pl.DataFrame]]
_HOLDS_GRAPHS = {".nq": True, ".nt": False, ".ttl": False, ".trig": True, ".jsonld": False}


def check_name(path: Path) -> None:
    syntax, compression = split_suffixes(path)
    if syntax not in _HOLDS_GRAPHS or compression not in ("", ".gz"):
        raise InputError(f"{path} must end in one of {', '.join(_HOLDS_GRAPHS)}, with or without .gz.")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is complete."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    with scratch_beside(path) as scratch:
        with (scratch / "file").open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        (scratch / "file").replace(path)


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """A hidden folder, locked while it is in use. Those that a killed export left are cleared."""
    path.parent.mkdir(parents=True, exist_ok=True)
    for left in path.parent.glob(f".{glob.escape(path.name)}.*.partial"):
        with suppress(OSError), _locked(left):
            shutil.rmtree(left)
    with tempfile.TemporaryDirectory(".partial", f".{path.name}.", path.parent) as scratch, _locked(Path(scratch)):
        yield Path(scratch)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


def write_graphs(path: Path, graphs: Iterable[Graph]) -> int:
    """Returns the number of statements."""
    syntax, compression = split_suffixes(path)
    count = 0

    def chunks() -> Iterator[bytes]:
        nonlocal count
        for graph, tables in graphs:
            for table in tables:
                count += table.height
                table = table if syntax in (".nq", ".nt") else table.sort("subject", maintain_order=True)
                yield join_lines(table.with_columns(graph=pl.lit(f"<{graph}>")) if _HOLDS_GRAPHS[syntax] else table)

    with replacing(path) as file, gzipped(file) if compression else nullcontext(file) as output:
        if syntax in (".nq", ".nt"):
            for chunk in one_ahead(chunks()):
                output.write(chunk)
        else:
            convert(one_ahead(chunks()), output, syntax[1:])
    return count


def one_ahead[Item](items: Iterator[Item]) -> Iterator[Item]:
    """Makes each next item on another thread, while the caller handles this one."""
    with ThreadPoolExecutor(1) as executor:
        coming = executor.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = executor.submit(next, items, None)
            yield item
