"""The date columns of a table. How to read one is decided for all its rows at once."""

from collections.abc import Callable, Iterable, Mapping
from datetime import date

import polars as pl

from recon.normalise.dates import LAST_YEAR, iso, parse_date
from recon.normalise.distinct import map_distinct

_NUMERIC = r"^(\d{1,2})\s*([-/. ])\s*(\d{1,2})\s*[-/. ]\s*(\d{4})(?:[ T]\d.*)?$"
_NO_CENTURY = r"^\d{1,2}[-/. ]+(\d{1,2}|\p{L}{3,9})[-/. ']+\d\d$"
_SPREADSHEET_EPOCH, _LAST_SERIAL = date(1899, 12, 30), 110_000


class AmbiguousDates(Exception):
    """`needs_order` if a mapping's `date_order` would settle it."""

    def __init__(self, message: str, needs_order: bool = True) -> None:
        super().__init__(message)
        self.needs_order = needs_order


def _signs(cell: pl.Expr) -> dict[str, pl.Expr]:
    one, other = (cell.str.extract(_NUMERIC, group).cast(pl.Int8, strict=False) for group in (1, 3))
    number = cell.cast(pl.Float64, strict=False)
    return {
        "day-first": (one > 12) & (other <= 12),
        "month-first": (other > 12) & (one <= 12),
        "either": (one <= 12) & (other <= 12) & (one != other),
        "slash": (one != other) & (cell.str.extract(_NUMERIC, 2) == "/"),
        "no century": cell.str.contains(_NO_CENTURY),
        "serial": number.is_between(LAST_YEAR + 1, _LAST_SERIAL) | number.is_between(-3 * _LAST_SERIAL, -2),
        "year": number.is_between(1000, LAST_YEAR),
        "other": cell.is_not_null() & number.is_null(),
    }


def date_readers(
    batches: Iterable[pl.DataFrame],
    headers: Mapping[str, str],
    order: str | None,
    unit: str,
    note: Callable[[str], None],
) -> list[pl.Expr]:
    """For each column in `headers`, an expression that puts the year first. Batches have a column `number`."""
    seen: dict[str, dict[str, str]] = {column: {} for column in headers}
    counts = {column: dict.fromkeys(_signs(pl.col(column)), 0) for column in headers}
    for batch in batches if headers else ():
        for column in headers:
            values = batch.select("number", column).unique(column, keep="first", maintain_order=True)
            for sign, test in _signs(pl.col(column)).items():
                if (found := values.filter(test)).height:
                    seen[column].setdefault(sign, f"{found[column][0]} on {unit} {found['number'][0]}")
                    counts[column][sign] += found.height
    shown: set[str] = {name for signs in seen.values() for name in ("day-first", "month-first") if name in signs}
    readers = []
    for column, header in headers.items():
        signs, cell = seen[column], pl.col(column)
        if counts[column]["no century"] > counts[column]["other"] / 2:
            raise AmbiguousDates(f"the column {header} has years without a century ({signs['no century']})", False)
        chosen = order or _order(header, signs, shown, note)
        cell = cell.str.replace(_NUMERIC, "${4}-${1}-${3}" if chosen == "month-first" else "${4}-${3}-${1}")
        if counts[column]["serial"] >= max(counts[column]["year"], 1):
            note(f"the column {header} was read as a spreadsheet's day numbers")
            days = pl.col(column).cast(pl.Float64, strict=False).floor().clip(-3 * _LAST_SERIAL, _LAST_SERIAL)
            cell = pl.coalesce((pl.lit(_SPREADSHEET_EPOCH) + pl.duration(days=days)).cast(pl.String), cell)
        readers.append(cell.alias(column))
    return readers


def _order(header: str, signs: Mapping[str, str], in_the_table: set[str], note: Callable[[str], None]) -> str:
    own = [name for name in ("day-first", "month-first") if name in signs]
    if len(own) == 2:
        raise AmbiguousDates(
            f"the column {header} has the day first ({signs[own[0]]}) and the month first ({signs[own[1]]})"
        )
    if not own and "either" not in signs:
        return "day-first"
    if not own and len(in_the_table) != 1 and "slash" in signs:
        raise AmbiguousDates(f"the column {header} can be read day first or month first ({signs['either']})")
    chosen = own[0] if own else next(iter(in_the_table)) if len(in_the_table) == 1 else "day-first"
    if not own or chosen == "month-first":
        note(f"the column {header} was read {chosen.replace('-', ' ')}")
    return chosen


def whole_date(rows: pl.DataFrame, name: str) -> pl.Series:
    """From the column `name`, else from its parts: ISO where it can be read, and else as written."""
    whole, year, month, day = (
        pl.col(name + part) if name + part in rows.columns else pl.lit(None, pl.String)
        for part in ("", "_year", "_month", "_day")
    )
    in_digits = pl.format("{}-{}-{}", year, month.fill_null("0"), day.fill_null("0"))
    parts = (
        pl.when(month.str.contains(r"\p{L}"))
        .then(pl.concat_str(day, month, year, separator=" ", ignore_nulls=True))
        .otherwise(in_digits)
    )
    written = rows.select(pl.first(), text=pl.coalesce(whole, pl.when(year != "0").then(parts)))["text"]
    return pl.select(
        pl.coalesce(iso(pl.lit(map_distinct(written, parse_date, pl.Int32))), written).alias(name)
    ).to_series()
