"""A generation: one finished state of the graphs, with its tables. Nothing in it changes once it is sealed."""

import fcntl
import json
import os
import shutil
from collections.abc import Callable, Container, Iterable
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from recon.errors import StoreError
from recon.parquet import write_parquet
from recon.vocab import source_graph

MANIFEST, READERS_LOCK = "manifest.json", "readers.lock"


@dataclass(frozen=True)
class Source:
    """A loaded file or folder. `key` names the folder that holds its copy."""

    name: str
    path: str
    checksum: str
    key: str
    loaded_at: str
    summary: dict[str, Any]

    @property
    def graph(self) -> str:
        return source_graph(self.name)

    @property
    def is_in_place(self) -> bool:
        """Whether its triples stay at their endpoint. Then the store has only what was extracted from them."""
        return "in_place" in self.summary["options"]


class Generation:
    def __init__(self, folder: Path) -> None:
        self.folder, self.number = folder, int(folder.name)
        self.graphs = folder / "oxigraph"

    @cached_property
    def _manifest(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / MANIFEST).read_text("utf-8")))

    @property
    def sources(self) -> list[Source]:
        return [Source(**entry) for entry in self._manifest["sources"]]

    @property
    def records(self) -> list[Source]:
        """The sources that are no family trees."""
        return [source for source in self.sources if not source.summary["is_tree"]]

    @property
    def trees(self) -> list[Source]:
        return [source for source in self.sources if source.summary["is_tree"]]

    @property
    def is_result(self) -> bool:
        return self._manifest["run"] is not None

    @property
    def run(self) -> dict[str, Any]:
        if not self.is_result:
            raise StoreError("Nothing is linked yet. Run `recon link` first.")
        return dict(self._manifest["run"])

    def check_has_graphs(self) -> None:
        if self.is_result and (shards := self.run["inputs"].get("the shards")):
            raise StoreError(
                f"The last run wrote its graphs to {shards} and not to the store. Query them in QLever. "
                "Here, `find`, `show`, `explain`, `decide` and `export` work."
            )

    def copy_of(self, source: Source) -> Path:
        return self.folder.parent.parent / "sources" / source.key

    def table(self, name: str) -> pl.LazyFrame:
        assert self.run
        return scan_table(self.folder, name)

    def rows(self, name: str, column: str, keys: Iterable[int | str]) -> pl.DataFrame:
        """Those that have one of `keys` in `column`, in the table's order."""
        wanted = list(keys)
        # Only an equality lets the reader pass over row groups.
        test = pl.col(column) == wanted[0] if len(wanted) == 1 else pl.col(column).is_in(wanted)
        return self.table(name).filter(test).collect()

    def has_table(self, name: str) -> bool:
        return (self.folder / f"{name}.parquet").exists()

    def share_tables(self, folder: Path, but: Container[str] = ()) -> None:
        """Those in `folder`, through hard links. The tables named in `but` are left to be written."""
        for path in (*folder.glob("*.parquet"), *folder.glob("*.npy")):
            if path.stem not in but:
                (self.folder / path.name).hardlink_to(path)

    def derived(self, name: str, build: Callable[[Path], object], waits: bool = True) -> Path:
        """A folder that is built on first use, and goes when the generation goes.

        Unless it `waits`, this raises `BlockingIOError` while another builds it.
        """
        folder, partial = self.folder / name, self.folder / f"{name}.partial"
        if not folder.exists():
            with (self.folder / f"{name}.lock").open("ab") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX | (0 if waits else fcntl.LOCK_NB))
                if not folder.exists():
                    shutil.rmtree(partial, ignore_errors=True)
                    partial.mkdir()
                    build(partial)
                    partial.rename(folder)
        return folder

    def seal(self, sources: list[Source], run: dict[str, Any] | None = None) -> None:
        """Puts everything on disk, so that the ledger never names what a power cut could lose."""
        (self.folder / READERS_LOCK).touch()
        manifest = {"sources": [asdict(source) for source in sources], "run": run}
        (self.folder / MANIFEST).write_text(json.dumps(manifest, indent=1), "utf-8")
        for folder in (self.folder, *map(self.copy_of, sources)):
            put_on_disk(folder)


def put_on_disk(folder: Path) -> None:
    for path in (*folder.rglob("*"), folder, folder.parent):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_table(folder: Path, name: str, table: pl.DataFrame | pl.LazyFrame) -> None:
    write_parquet(table, folder / f"{name}.parquet", compression="lz4", row_group_size=1 << 16)


def scan_table(folder: Path, name: str) -> pl.LazyFrame:
    return pl.scan_parquet(folder / f"{name}.parquet", glob=False)
