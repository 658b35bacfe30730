"""The log of verdicts. It only grows: an entry is undone by a later one. It needs no writer's lock."""

import polars as pl

from recon.ledger.database import Ledger

SAME, DIFFERENT, UNSURE, UNDO = "same", "different", "unsure", "undo"
ANSWERS = (SAME, DIFFERENT, UNSURE)
SYNONYMS = {"zelfde": SAME, "dezelfde": SAME, "verschillend": DIFFERENT, "onzeker": UNSURE, "uncertain": UNSURE}
# The sides `a` and `b` are IRIs of observations, with spaces between. `undoes` is an id.
FIELDS = ("id", "verdict", "a", "b", "who", "when", "note", "undoes")
Entry = dict[str, str | None]


def read_log(ledger: Ledger) -> pl.DataFrame:
    """Every entry with its `number`, its sides as lists, and whether it `is_undone`."""
    with ledger.transaction() as connection:
        rows = connection.execute("SELECT * FROM verdicts ORDER BY number").fetchall()
    log = pl.DataFrame(rows, {"number": pl.Int32} | dict.fromkeys(FIELDS, pl.String), orient="row")
    return log.with_columns(
        pl.col("a", "b").str.extract_all("[^ ]+"), is_undone=pl.col("id").is_in(log["undoes"].drop_nulls().implode())
    )


def standing(log: pl.DataFrame) -> pl.DataFrame:
    return log.filter(~pl.col("is_undone"), pl.col("verdict") != UNDO)


def binding(log: pl.DataFrame) -> pl.DataFrame:
    """The verdicts that a run must follow."""
    return standing(log).filter(pl.col("verdict") != UNSURE)


def append(ledger: Ledger, entries: list[Entry]) -> int:
    """Adds all or nothing. Returns how many had an id that was not there yet."""
    with ledger.transaction() as connection:
        statement = f"INSERT INTO verdicts VALUES (NULL{', ?' * len(FIELDS)}) ON CONFLICT (id) DO NOTHING"
        return connection.executemany(statement, ([entry[name] for name in FIELDS] for entry in entries)).rowcount
