"""A folder of tables in parts, through which tasks hand each other their work."""

import secrets
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from recon.match.layout import Array
from recon.parquet import write_parquet

_SMALLEST_ROW_GROUP = 4096


@dataclass(frozen=True)
class Shelf:
    """A table is a folder of Parquet files, each of which appears whole or not at all."""

    folder: Path

    def beside(self) -> Shelf:
        """A new one, under a name that no late task of an earlier step can write to."""
        return Shelf(self.folder.with_name(secrets.token_hex(6)))

    def put(self, name: str, part: int, table: pl.DataFrame | pl.LazyFrame, batch: int = 0, **options: Any) -> None:
        path = self._file(name, part, batch)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_parquet(
            table,
            partial := path.with_name(secrets.token_hex(6)),
            **{"compression": "lz4", "statistics": False} | options,
        )
        partial.replace(path)

    def get(self, name: str, part: int = 0) -> pl.DataFrame:
        return pl.read_parquet(self._file(name, part), glob=False)

    def parts(self, name: str) -> list[Path]:
        return sorted((self.folder / name).glob("*.parquet"))

    def scan(self, name: str) -> pl.LazyFrame:
        """All parts, in their order."""
        return pl.scan_parquet(self.parts(name), glob=False)

    def height(self, name: str) -> int:
        return int(self.scan(name).select(pl.len().cast(pl.Int64)).collect().item())

    def send(self, name: str, part: int, table: pl.DataFrame, batch: int = 0) -> None:
        """The column `to` has the task that each row is for, which reads only its own row groups."""
        table = table.cast({"to": pl.Int32})
        table = table if table["to"].is_sorted() else table.sort("to", maintain_order=True)
        size = max(_SMALLEST_ROW_GROUP, table.height // (4 * table["to"].n_unique() + 1))
        self.put(name, part, table, batch, row_group_size=size, statistics=True)

    def receive(self, name: str, task: int) -> pl.DataFrame:
        return self.scan(name).filter(pl.col("to") == task).drop("to").collect()

    def put_array(self, name: str, array: Array) -> None:
        """For the coordinator alone, between steps."""
        self.folder.mkdir(parents=True, exist_ok=True)
        np.save(self.folder / f"{name}.npy", array)

    def array(self, name: str) -> Array:
        return np.asarray(np.load(self.folder / f"{name}.npy", mmap_mode="c"))

    def drop(self, *names: str) -> None:
        """Those tables, or else everything."""
        for folder in [self.folder / name for name in names] or [self.folder]:
            shutil.rmtree(folder, ignore_errors=True)

    def _file(self, name: str, part: int, batch: int = 0) -> Path:
        return self.folder / name / f"{part:06}-{batch:06}.parquet"
