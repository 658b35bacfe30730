"""What visitors send: reports of an error, and requests for removal."""

import sqlite3

from recon.errors import NotFound, StoreError
from recon.ledger.database import Ledger
from recon.reports import Row

MOST_OPEN = 10_000


def count_open(ledger: Ledger) -> int:
    with ledger.transaction() as connection:
        return int(connection.execute("SELECT count(*) FROM feedback WHERE handled_at IS NULL").fetchone()[0])


def add_feedback(ledger: Ledger, kind: str, person: str, name: str, message: str, contact: str, now: str) -> None:
    """`person` is an id. The name is kept too, since a later run may retire that id."""
    if count_open(ledger) >= MOST_OPEN:
        raise StoreError("Too many reports are waiting. Try again later.")
    with ledger.transaction() as connection:
        connection.execute(
            "INSERT INTO feedback VALUES (NULL, ?, ?, ?, ?, ?, ?, NULL, NULL)",
            (kind, person, name, message, contact, now),
        )


def read_feedback(ledger: Ledger, offset: int, limit: int) -> list[Row]:
    """Open ones first, and of those the requests for removal."""
    order = "handled_at IS NOT NULL, handled_at DESC, kind != 'removal', number"
    with ledger.transaction() as connection:
        connection.row_factory = sqlite3.Row
        rows = connection.execute(f"SELECT * FROM feedback ORDER BY {order} LIMIT ? OFFSET ?", (limit, offset))
        return list(map(dict, rows))


def mark_handled(ledger: Ledger, number: int, who: str, now: str) -> None:
    with ledger.transaction() as connection:
        statement = "UPDATE feedback SET handled_by = ?, handled_at = ? WHERE number = ?"
        if not connection.execute(statement, (who, now, number)).rowcount:
            raise NotFound(f"There is no report {number}.")
