"""Named reviewers. The ledger keeps only the hash of a token."""

import hashlib
import secrets

from recon.errors import NotFound
from recon.ledger.database import Ledger


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def issue_token(ledger: Ledger, name: str) -> str:
    """A new token, in place of any that the reviewer had."""
    token = secrets.token_hex(24)
    with ledger.transaction() as connection:
        connection.execute("REPLACE INTO reviewers VALUES (?, ?)", (name, _hash(token)))
    return token


def remove_reviewer(ledger: Ledger, name: str) -> None:
    with ledger.transaction() as connection:
        if not connection.execute("DELETE FROM reviewers WHERE name = ?", (name,)).rowcount:
            raise NotFound(f"There is no reviewer {name}. `recon reviewers` lists them.")


def reviewer_names(ledger: Ledger) -> list[str]:
    with ledger.transaction() as connection:
        return [row[0] for row in connection.execute("SELECT name FROM reviewers ORDER BY name")]


def reviewer_of(ledger: Ledger, token: str) -> str | None:
    with ledger.transaction() as connection:
        found = connection.execute("SELECT name FROM reviewers WHERE token_hash = ?", (_hash(token),)).fetchone()
    return str(found[0]) if found else None
