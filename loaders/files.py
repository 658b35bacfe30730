"""Which files can be loaded, and how they are opened."""

import bz2
import codecs
import hashlib
import io
import lzma
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Any, cast

from isal import igzip, isal_zlib
from pyoxigraph import RdfFormat

from recon.errors import InputError

FORMATS = {
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".ttl": RdfFormat.TURTLE,
    ".trig": RdfFormat.TRIG,
    ".rdf": RdfFormat.RDF_XML,
    ".owl": RdfFormat.RDF_XML,
    ".xml": RdfFormat.RDF_XML,
    ".jsonld": RdfFormat.JSON_LD,
    ".json": RdfFormat.JSON_LD,
}
_OPENERS: dict[str, Callable[..., Any]] = {"": open, ".gz": igzip.open, ".bz2": bz2.open, ".xz": lzma.open}
READ_ERRORS: tuple[Any, ...] = (OSError, EOFError, lzma.LZMAError, zlib.error, isal_zlib.IsalError)
_KNOWN = f"recon reads {', '.join(FORMATS)}, plain or as .gz, .bz2 or .xz"


def split_suffixes(path: Path) -> tuple[str, str]:
    """The suffixes for format and for compression, in lower case."""
    last = path.suffix.lower()
    return (Path(path.stem).suffix.lower(), last) if last and last in _OPENERS else (last, "")


def open_bytes(path: Path) -> IO[bytes]:
    """The file's content, decompressed and without a byte order mark."""
    stream = io.BufferedReader(_OPENERS[split_suffixes(path)[1]](path, "rb"), 1 << 20)
    if stream.peek(3).startswith(codecs.BOM_UTF8):
        stream.read(3)
    return stream


def gzipped(file: IO[bytes], level: int = 2) -> IO[bytes]:
    """Compresses into `file`. The header has no name or time, so that equal content has an equal checksum."""
    return cast(IO[bytes], igzip.IGzipFile("", "wb", level, file, mtime=0))  # type: ignore[no-untyped-call]


def list_files(path: Path, store: Path) -> tuple[list[Path], list[Path]]:
    """The files of a source that recon can read, and the others. Hidden files and the store are passed over."""
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    found = [path]
    if path.is_dir():
        below = (file for file in sorted(path.rglob("*")) if file.is_file() and not file.is_relative_to(store))
        found = [file for file in below if not any(part.startswith(".") for part in file.relative_to(path).parts)]
    readable = [file for file in found if split_suffixes(file)[0] in FORMATS]
    if not readable:
        what = f"holds {len(found)} files, none of them RDF" if path.is_dir() else "has no known RDF suffix"
        raise InputError(f"{path} {what}: {_KNOWN}.")
    return readable, sorted(set(found) - set(readable))


def checksum(path: Path, files: Sequence[Path]) -> str:
    """The SHA-256 of a file, or of a folder's listing of digests and relative paths."""
    if not path.is_dir():
        return _digest(path)
    listing = "".join(f"{_digest(file)}  {file.relative_to(path).as_posix()}\n" for file in files)
    return hashlib.sha256(listing.encode(errors="surrogateescape")).hexdigest()


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
