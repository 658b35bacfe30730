"""Which files can be loaded, and how they are opened."""

import bz2
import codecs
import hashlib
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path, PurePath
from typing import IO, Any, cast

from isal import igzip, isal_zlib
from pyoxigraph import RdfFormat

from recon.errors import InputError

RDF = {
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
TEXT_TABLES, BINARY_TABLES, ARCHIVES = (".csv", ".tsv"), (".xlsx", ".parquet"), (".zip", ".tar", ".tgz")
SUFFIXES = (*RDF, ".jsonl", ".ged", *TEXT_TABLES, *BINARY_TABLES, *ARCHIVES)
_DECOMPRESSORS: dict[str, Callable[..., Any]] = {".gz": igzip.open, ".bz2": bz2.open, ".xz": lzma.open}
READ_ERRORS: tuple[Any, ...] = (
    *(OSError, EOFError, lzma.LZMAError, zlib.error, isal_zlib.IsalError),
    *(tarfile.TarError, zipfile.BadZipFile),
)
KNOWN = f"recon reads {', '.join(SUFFIXES)}, plain or as .gz, .bz2 or .xz"


def split_suffixes(path: PurePath) -> tuple[str, str]:
    """The suffixes for format and for compression, in lower case."""
    last = path.suffix.lower()
    return (PurePath(path.stem).suffix.lower(), last) if last in _DECOMPRESSORS else (last, "")


def decoded(raw: IO[bytes], path: PurePath) -> io.BufferedReader:
    """The content of a file with that name, decompressed and without a byte order mark."""
    decompress = _DECOMPRESSORS.get(split_suffixes(path)[1])
    stream = io.BufferedReader(cast(Any, decompress(raw, "rb") if decompress else raw), 1 << 16)
    if stream.peek(3).startswith(codecs.BOM_UTF8):
        stream.read(3)
    return stream


def gzipped(file: IO[bytes], level: int = 2) -> IO[bytes]:
    """Compresses into `file`. The header has no name or time, so that equal content has an equal checksum."""
    return cast(IO[bytes], igzip.IGzipFile("", "wb", level, file, mtime=0))  # type: ignore[no-untyped-call]


def is_hidden(path: PurePath) -> bool:
    """Also what macOS adds to an archive, and the lock file of an open workbook."""
    return any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)


def list_files(path: Path, store: Path) -> tuple[list[Path], list[Path]]:
    """The files of a source that recon can read, and the others. Hidden files and the store are passed over."""
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if not path.is_dir():
        if split_suffixes(path)[0] not in (*SUFFIXES, ".txt"):
            raise InputError(f"{path} has no known suffix: {KNOWN}.")
        return [path], []
    below = (file for file in sorted(path.rglob("*")) if file.is_file() and not is_hidden(file.relative_to(path)))
    found = [file for file in below if path.is_relative_to(store) or not file.is_relative_to(store)]
    if not (readable := [file for file in found if split_suffixes(file)[0] in SUFFIXES]):
        raise InputError(f"{path} holds {len(found)} files, none with a known suffix: {KNOWN}.")
    return readable, sorted(set(found) - set(readable))


def checksum(path: Path, files: Sequence[Path]) -> str:
    """The SHA-256 of a file, or of a listing of the digests and relative paths of several."""
    if list(files) == [path]:
        return digest(path)
    listing = "".join(f"{digest(file)}  {inside(path, file)}\n" for file in files)
    return hashlib.sha256(listing.encode(errors="surrogateescape")).hexdigest()


def inside(source: Path, file: Path) -> str:
    """A file's name within its source, which is empty for the source itself."""
    return "" if file == source else file.relative_to(source).as_posix() if file.is_relative_to(source) else file.name


def digest(path: Path, algorithm: str = "sha256") -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, algorithm).hexdigest()
