"""The files of a source one after another, whether they lie in a folder or in an archive."""

import io
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO

from recon.errors import InputError
from recon.loaders.files import (
    ARCHIVES,
    BINARY_TABLES,
    READ_ERRORS,
    SUFFIXES,
    decoded,
    inside,
    is_hidden,
    split_suffixes,
)
from recon.loaders.reading import Reading


@dataclass(frozen=True)
class Member:
    """`place` is for messages, and `name` is the path within the source. Text in `stream` is UTF-8."""

    place: str
    name: str
    suffix: str
    stream: io.BufferedReader


def members(source: Path, files: Sequence[Path], reading: Reading) -> Iterator[Member]:
    """Each is open until the next is asked for."""
    for file in files:
        with explained(str(file)), file.open("rb") as raw:
            suffix = split_suffixes(file)[0]
            if suffix not in ARCHIVES:
                yield _member(str(file), inside(source, file), file, raw, reading)
                continue
            for name, entry in _zipped(raw) if suffix == ".zip" else _tarred(raw):
                path, place = PurePath(name), f"{file}: {name}"
                if is_hidden(path):
                    continue
                if split_suffixes(path)[0] not in set(SUFFIXES) - set(ARCHIVES):
                    reading.ignored["files of other kinds"] += 1
                    continue
                with explained(place):
                    yield _member(place, f"{inside(source, file)}/{path.as_posix()}".lstrip("/"), path, entry, reading)


@contextmanager
def explained(place: str) -> Iterator[None]:
    """Turns what any reader can meet into a message."""
    try:
        yield
    except UnicodeError as error:
        raise not_utf8(place) from error
    except READ_ERRORS as error:
        # An error with a number comes from the system, such as a full disk, and is no fault of the file.
        if getattr(error, "errno", None):
            raise
        raise InputError(f"Cannot read {place}: {error}. Is it cut short, or not what its name says?") from error


def not_utf8(place: str) -> InputError:
    return InputError(
        f"{place} is not UTF-8 text, or not in the encoding that was named. "
        "Name its encoding, as in --encoding cp1252 (Excel on Windows) or --encoding utf-16."
    )


def _member(place: str, name: str, path: PurePath, raw: IO[bytes], reading: Reading) -> Member:
    stream, suffix = decoded(raw, path), split_suffixes(path)[0]
    if reading.options.encoding and suffix not in BINARY_TABLES:
        recoded = io.TextIOWrapper(tempfile.TemporaryFile(dir=reading.scratch), "utf-8", newline="")  # noqa: SIM115
        shutil.copyfileobj(io.TextIOWrapper(stream, reading.options.encoding, newline=""), recoded)
        recoded.seek(0)
        stream = decoded(recoded.detach(), PurePath())
    return Member(place, name, suffix, stream)


def _zipped(raw: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(raw) as archive:
        for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
            if not entry.is_dir():
                try:
                    stream = archive.open(entry)
                except RuntimeError as error:
                    raise zipfile.BadZipFile(f"{entry.filename} is encrypted, or compressed in a rare way") from error
                with stream:
                    yield entry.filename, stream


def _tarred(raw: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    """Nothing is unpacked to disk, so a path or a link in an archive leads nowhere."""
    with tarfile.open(fileobj=raw) as archive:
        for entry in archive:
            if entry.isfile() and (stream := archive.extractfile(entry)):
                yield entry.name, stream
        # tarfile takes a damaged header for the end, and the checksum of the compression comes after that.
        rest = archive.fileobj
        while rest and (block := rest.read(1 << 16)):
            if any(block):
                raise tarfile.ReadError("a header is damaged")
