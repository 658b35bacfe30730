"""Rows held on disk until all are known, and then read back in parts that keep each group whole."""

import secrets
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from recon.parquet import write_parquet

ROWS_AT_ONCE = 20_000
_MOST_PARTS = 512


class Stage:
    def __init__(self, scratch: Path) -> None:
        self._folder, self._files, self.height = scratch / secrets.token_hex(8), list[Path](), 0
        self._folder.mkdir()

    def add(self, rows: pl.DataFrame) -> None:
        self._files.append(self._folder / f"{len(self._files)}.parquet")
        write_parquet(rows, self._files[-1], compression="lz4", statistics=False)
        self.height += rows.height

    def batches(self) -> Iterator[pl.DataFrame]:
        return (pl.read_parquet(file, glob=False) for file in self._files)

    def groups(self, key: str, rows_at_once: int = ROWS_AT_ONCE) -> Iterator[pl.DataFrame]:
        """All rows with one value of `key` come in one part. A column that a batch lacks is null."""
        count = min(_MOST_PARTS, -(-self.height // rows_at_once))
        parts = [self]
        if count > 1:
            parts = [Stage(self._folder) for _ in range(count)]
            for batch in self.batches():
                numbered = batch.with_columns(_part=pl.col(key).hash() % count)
                for (number,), rows in numbered.partition_by("_part", as_dict=True, include_key=False).items():
                    parts[number].add(rows)
        return (pl.concat(part.batches(), how="diagonal_relaxed", rechunk=True) for part in parts if part.height)
