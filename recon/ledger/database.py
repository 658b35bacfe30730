"""The ledger: one SQLite file, so that one transaction commits a run."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

from recon.errors import StoreError

FORMAT_VERSION = 2
# SQLite holds no value over 1 GB, and the register of a country is larger.
BYTES_PER_ROW = 1 << 28
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS state (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS runs (number INTEGER PRIMARY KEY, summary TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS register (part TEXT PRIMARY KEY, parquet BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS links (file TEXT PRIMARY KEY, parquet BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS samples (number INTEGER PRIMARY KEY, content TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS labels (
  number INTEGER PRIMARY KEY, pair TEXT NOT NULL, label TEXT NOT NULL, labeller TEXT NOT NULL, kind TEXT NOT NULL,
  given_at TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS verdicts (
  number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, verdict TEXT NOT NULL, a TEXT NOT NULL, b TEXT NOT NULL,
  who TEXT NOT NULL, given_at TEXT NOT NULL, note TEXT NOT NULL, undoes TEXT
);
CREATE TRIGGER IF NOT EXISTS no_edit BEFORE UPDATE ON verdicts BEGIN SELECT raise(ABORT, 'append-only'); END;
CREATE TRIGGER IF NOT EXISTS no_removal BEFORE DELETE ON verdicts BEGIN SELECT raise(ABORT, 'append-only'); END;
CREATE TABLE IF NOT EXISTS reviewers (name TEXT PRIMARY KEY, token_hash TEXT NOT NULL UNIQUE);
CREATE TABLE IF NOT EXISTS feedback (
  number INTEGER PRIMARY KEY, kind TEXT NOT NULL, person TEXT NOT NULL, name TEXT NOT NULL, message TEXT NOT NULL,
  contact TEXT NOT NULL, sent_at TEXT NOT NULL, handled_by TEXT, handled_at TEXT
);
CREATE TABLE IF NOT EXISTS withdrawals (
  id TEXT PRIMARY KEY, observations TEXT NOT NULL, who TEXT NOT NULL, given_at TEXT NOT NULL, note TEXT NOT NULL
);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Ledger:
    def __init__(self, path: Path) -> None:
        self.path = path

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which is on disk when the block ends."""
        try:
            with closing(sqlite3.connect(self.path, timeout=60)) as connection:
                version = connection.execute("PRAGMA user_version").fetchone()[0]
                if version > FORMAT_VERSION:
                    raise StoreError(
                        f"{self.path.parent} has format {version}, and this recon reads up to {FORMAT_VERSION}. "
                        "Upgrade recon."
                    )
                if not version:
                    connection.executescript(_SCHEMA)
                with connection:
                    yield connection
        except sqlite3.Error as error:
            raise StoreError(f"Cannot use the ledger {self.path}: {error}.") from error

    def state(self) -> dict[str, Any]:
        """Such as the numbers of the `sources` and `result` generations, and the bases that were `published` under."""
        with self.transaction() as connection:
            return {key: json.loads(value) for key, value in connection.execute("SELECT key, value FROM state")}

    def register(self, part: str = "") -> dict[str, bytes]:
        with self.transaction() as connection:
            rows = connection.execute(
                "SELECT part, parquet FROM register WHERE part LIKE ? ORDER BY part", (f"{part}%",)
            )
            parts = groupby(rows, key=lambda row: row[0].partition("#")[0])
            return {name: b"".join(row[1] for row in pieces) for name, pieces in parts}

    def links(self) -> dict[str, bytes]:
        """The supplied links of the last closure, by the file that they came from."""
        with self.transaction() as connection:
            return dict(connection.execute("SELECT file, parquet FROM links"))

    def run(self, number: int) -> dict[str, Any] | None:
        with self.transaction() as connection:
            found = connection.execute("SELECT summary FROM runs WHERE number = ?", (number,)).fetchone()
        return json.loads(found[0]) if found else None

    def runs(self) -> list[dict[str, Any]]:
        with self.transaction() as connection:
            return [json.loads(row[0]) for row in connection.execute("SELECT summary FROM runs ORDER BY number")]

    def versions(self) -> set[str]:
        """The versions of recon that have made a run."""
        with self.transaction() as connection:
            return {row[0] for row in connection.execute("SELECT json_extract(summary, '$.version') FROM runs")}

    def run_count(self) -> int:
        with self.transaction() as connection:
            return int(connection.execute("SELECT count(*) FROM runs").fetchone()[0])

    def commit(
        self,
        state: Mapping[str, Any],
        run: Mapping[str, Any] | None = None,
        register: Mapping[str, bytes] | None = None,
        links: Mapping[str, bytes] | None = None,
        withdrawals: Iterable[Sequence[str]] = (),
    ) -> None:
        with self.transaction() as connection:
            connection.executemany(
                "REPLACE INTO state VALUES (?, ?)", ((key, json.dumps(value)) for key, value in state.items())
            )
            connection.executemany("INSERT INTO withdrawals VALUES (?, ?, ?, ?, ?)", withdrawals)
            if run:
                connection.execute("INSERT INTO runs VALUES (?, ?)", (run["number"], json.dumps(run)))
            if links is not None:
                connection.execute("DELETE FROM links")
                connection.executemany("INSERT INTO links VALUES (?, ?)", links.items())
            for part, parquet in (register or {}).items():
                connection.execute("DELETE FROM register WHERE part = ? OR part LIKE ?", (part, f"{part}#%"))
                for start in range(0, len(parquet), BYTES_PER_ROW):
                    piece = memoryview(parquet)[start : start + BYTES_PER_ROW]
                    connection.execute("INSERT INTO register VALUES (?, ?)", (f"{part}#{start:015}", piece))
            # Format 2 only adds to format 1, so a store moves on when it first holds something new.
            connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
