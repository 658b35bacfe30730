"""The ledger to and from one file."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from recon.errors import ConfirmationNeeded, InputError
from recon.ledger.checkpoints import drop_stages
from recon.ledger.database import Ledger
from recon.ledger.folder import StoreFolder

# What a restore would lose if the backup lacks it.
_PRECIOUS = {
    "runs": "summary",
    "verdicts": "id",
    "labels": "pair || labeller || given_at",
    "feedback": "person || sent_at",
}
_WITHDRAWALS = "SELECT * FROM withdrawals"


def copy_ledger(source: Ledger, path: Path) -> None:
    """One consistent state, also while a run or a reviewer writes."""
    with source.transaction() as connection, closing(sqlite3.connect(path, timeout=60)) as target:
        connection.backup(target)


def contents(ledger: Ledger) -> dict[str, int]:
    with ledger.transaction() as connection:
        return {
            name: connection.execute(f"SELECT count(*) FROM {name}").fetchone()[0]
            for name in (*_PRECIOUS, "withdrawals")
        }


def restore(folder: StoreFolder, path: Path, is_confirmed: bool) -> None:
    """The sources stay. So does the result, if it is the one that the backup knew. Withdrawals are never lost."""
    if not path.is_file() or not is_sound(path):
        raise InputError(f"{path} is no whole backup of a ledger. `recon ledger backup FILE` writes one.")
    with folder.rescuing("ledger restore"), _staged(path, folder.path) as backup:
        current = folder.ledger if folder.ledger.path.exists() and is_sound(folder.ledger.path) else None
        if current:
            _check_losses(current, backup, is_confirmed)
            with current.transaction() as old, backup.transaction() as new:
                new.executemany("INSERT OR IGNORE INTO withdrawals VALUES (?, ?, ?, ?, ?)", old.execute(_WITHDRAWALS))
        backup.commit(_generations(folder, current, backup))
        drop_stages(folder.checkpoints)
        former = folder.path / "ledger.before-restore.sqlite"
        former.unlink(missing_ok=True)
        if current:
            copy_ledger(current, former)
        elif folder.ledger.path.exists():
            folder.ledger.path.rename(former)
        copy_ledger(backup, folder.ledger.path)


def is_sound(path: Path) -> bool:
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as connection,
    ):
        tables = {row[0] for row in connection.execute("SELECT name FROM sqlite_master")}
        return {"register", "runs"} <= tables and connection.execute("PRAGMA quick_check").fetchone() == ("ok",)
    return False


@contextmanager
def _staged(path: Path, store: Path) -> Iterator[Ledger]:
    with tempfile.TemporaryDirectory(prefix=".restoring", dir=store) as scratch:
        copy_ledger(Ledger(path), copy := Path(scratch, "ledger.sqlite"))
        yield Ledger(copy)


def _check_losses(current: Ledger, backup: Ledger, is_confirmed: bool) -> None:
    with current.transaction() as old, backup.transaction() as new:
        queries = {name: f"SELECT {key} FROM {name}" for name, key in _PRECIOUS.items()}
        lost = {name: len(set(old.execute(query)) - set(new.execute(query))) for name, query in queries.items()}
    if any(lost.values()) and not is_confirmed:
        listed = ", ".join(f"{name}: {count:,}" for name, count in lost.items() if count)
        raise ConfirmationNeeded(
            f"The store has what this backup lacks ({listed}). Nothing was restored. "
            "To go back to the backup, pass --yes."
        )


def _generations(folder: StoreFolder, current: Ledger | None, backup: Ledger) -> dict[str, Any]:
    sealed, state = folder.sealed(), backup.state()
    newest = max((each.number for each in sealed if not each.is_result), default=None)
    last, count = backup.run(backup.run_count()), contents(backup)["withdrawals"]
    fits = (
        each.number
        for each in sealed
        if each.number == state.get("result")
        and each.is_result
        and each.run == last
        and count == state.get("withdrawals", 0)
    )
    return {
        "sources": current.state().get("sources") if current else newest,
        "result": next(fits, None),
        "withdrawals": count,
        "first_servable": 0,
    }
