"""A folder of exported files, with checksums. It appears whole or not at all, and replaces only an export."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from recon.errors import InputError
from recon.export.files import scratch_beside

README, CHECKSUMS, SIGNATURE = "README.txt", "SHA256SUMS", "Exported by recon."
BAG_MANIFESTS = ("manifest-sha512.txt", "tagmanifest-sha512.txt")


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if not path.is_dir())


def checksums(folder: Path, files: Iterable[Path], algorithm: str) -> str:
    """In the form of sha256sum, which is also that of BagIt."""

    def line(path: Path) -> str:
        with path.open("rb") as file:
            return f"{hashlib.file_digest(file, algorithm).hexdigest()}  {path.relative_to(folder).as_posix()}\n"

    return "".join(map(line, files))


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def write_readme(folder: Path, text: str) -> None:
    write_text(folder / README, f"{SIGNATURE} {text.strip()}\n")


def write_checksums(folder: Path) -> None:
    write_text(folder / CHECKSUMS, checksums(folder, files_in(folder), "sha256"))


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    path = path.resolve()
    _check_holds_only_an_export(path)
    with scratch_beside(path) as scratch:
        (new := scratch / "new").mkdir()
        yield new
        os.sync()
        if path.exists():
            _check_holds_only_an_export(path)
            path.rename(scratch / "old")
        new.rename(path)


def _check_holds_only_an_export(path: Path) -> None:
    if path.is_file() or Path.cwd().is_relative_to(path):
        raise InputError(f"{path} is a file, or holds the current folder. Name a new folder for this export.")
    if not (files := files_in(path)):
        return
    lists = [path / name for name in (CHECKSUMS, *BAG_MANIFESTS) if (path / name).is_file()]
    is_ours = (path / README).is_file() and (path / README).read_bytes().startswith(SIGNATURE.encode())
    written = (
        {line for each in lists for line in each.read_text("utf-8", "replace").splitlines(True)} if is_ours else set()
    )
    algorithm = "sha256" if path / CHECKSUMS in lists else "sha512"
    for file in files:
        if not is_ours or not (file in lists or (file.is_file() and checksums(path, [file], algorithm) in written)):
            raise InputError(
                f"{file} is not as an earlier export left it, and recon overwrites nothing else. "
                "Name a new folder, or empty this one."
            )
