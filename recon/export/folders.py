"""A folder of exported files, with checksums. It appears whole or not at all, and replaces only an export."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from recon.errors import InputError
from recon.export.files import scratch_beside
from recon.loaders.files import digest

README, CHECKSUMS, SIGNATURE = "README.txt", "SHA256SUMS", "Exported by recon."
BAG_MANIFESTS = ("manifest-sha512.txt", "tagmanifest-sha512.txt")


def files_in(folder: Path) -> list[str]:
    """Their paths within it, as text: there may be one for every person."""
    within = ((parent.relative_to(folder).as_posix(), names) for parent, _, names in folder.walk())
    return sorted(name if parent == "." else f"{parent}/{name}" for parent, names in within for name in names)


def checksums(folder: Path, names: Iterable[str], algorithm: str) -> str:
    """In the form of sha256sum, which is also that of BagIt."""
    return "".join(f"{digest(folder / name, algorithm)}  {name}\n" for name in names)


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
    check_holds_only_an_export(path)
    with scratch_beside(path) as scratch:
        (new := scratch / "new").mkdir()
        yield new
        os.sync()
        if path.exists():
            check_holds_only_an_export(path)
            path.rename(scratch / "old")
        new.rename(path)


def check_holds_only_an_export(path: Path) -> None:
    if path.is_file() or Path.cwd().is_relative_to(path):
        raise InputError(f"{path} is a file, or holds the current folder. Name a new folder for this export.")
    if not (names := files_in(path)):
        return
    lists = [name for name in (CHECKSUMS, *BAG_MANIFESTS) if name in names]
    is_ours = README in names and (path / README).read_bytes().startswith(SIGNATURE.encode())
    written = {line for name in lists for line in (path / name).read_text("utf-8", "replace").splitlines(True)}
    algorithm = "sha256" if CHECKSUMS in lists else "sha512"
    for name in names:
        if not is_ours or not (
            name in lists or ((path / name).is_file() and checksums(path, [name], algorithm) in written)
        ):
            raise InputError(
                f"{path / name} is not as an earlier export left it, and recon overwrites nothing else. "
                "Name a new folder, or empty this one."
            )
