"""Calibration samples and their labels. Labels measure a run; unlike verdicts they change none."""

import json
from collections.abc import Mapping
from typing import Any

import polars as pl

from recon.ledger.database import Ledger

PERSON, MODEL = "person", "model"


def add_sample(ledger: Ledger, sample: Mapping[str, Any]) -> None:
    with ledger.transaction() as connection:
        connection.execute("INSERT INTO samples VALUES (NULL, ?)", (json.dumps(sample),))


def last_sample(ledger: Ledger) -> dict[str, Any] | None:
    with ledger.transaction() as connection:
        found = connection.execute("SELECT content FROM samples ORDER BY number DESC LIMIT 1").fetchone()
    return json.loads(found[0]) if found else None


def add_labels(ledger: Ledger, labels: Mapping[str, str], labeller: str, kind: str, now: str) -> None:
    with ledger.transaction() as connection:
        rows = ((pair, label, labeller, kind, now) for pair, label in labels.items())
        connection.executemany("INSERT INTO labels VALUES (NULL, ?, ?, ?, ?, ?)", rows)


def all_labels(ledger: Ledger) -> pl.DataFrame:
    """Oldest first."""
    with ledger.transaction() as connection:
        rows = connection.execute("SELECT pair, label, labeller, kind FROM labels ORDER BY number").fetchall()
    return pl.DataFrame(rows, dict.fromkeys(("id", "label", "labeller", "kind"), pl.String), orient="row")
