"""The cells of a table as text, whatever it was saved as."""

import csv
import io
import re
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import polars as pl
lazy from python_calamine import CalamineError, CalamineWorkbook

from recon.errors import InputError
from recon.loaders.members import Member

ROWS_ABOVE_THE_DATA = 50
MAX_COLUMNS, MAX_LINE, MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES = 1000, 1 << 20, 100_000_000, 1 << 32
_SEPARATORS = ",;\t|"
Numbered = tuple[int, Sequence[str]]


@dataclass(frozen=True)
class Sheet:
    """`head` has the first rows, and `rest` the others. `unit` says what their numbers count."""

    place: str
    name: str
    unit: str
    head: list[Numbered]
    rest: Iterator[Numbered]


def sheets(member: Member, scratch: Path, score: Callable[[Sequence[str]], int]) -> Iterator[Sheet]:
    """`score` says how much a row looks like the header."""
    if member.suffix not in (".xlsx", ".parquet"):
        yield _sheet(member.place, "", "line", text_rows(member.stream, member.place, score))
        return
    # Both formats keep their index at the end, and the stream may come out of an archive.
    with tempfile.NamedTemporaryFile(dir=scratch, suffix=member.suffix) as file:
        shutil.copyfileobj(member.stream, file)
        file.flush()
        if member.suffix == ".xlsx":
            yield from _workbook(file.name, member.place)
        else:
            yield _sheet(member.place, "", "row", _parquet_rows(file.name, member.place))


def _sheet(place: str, name: str, unit: str, rows: Iterator[Numbered]) -> Sheet:
    filled = (row for row in rows if any(row[1]))
    head = list(islice(filled, ROWS_ABOVE_THE_DATA))
    if any(len(cells) > MAX_COLUMNS for _, cells in head):
        raise InputError(f"{place} has more than the limit of {MAX_COLUMNS:,} columns.")
    return Sheet(place, name, unit, head, filled)


def text_rows(stream: IO[bytes], place: str, score: Callable[[Sequence[str]], int]) -> Iterator[Numbered]:
    """The separator is the one that gives the best header, and then the most cells."""
    lines = _lines(io.TextIOWrapper(stream, "utf-8", newline=None), place)
    first = list(islice(lines, ROWS_ABOVE_THE_DATA))

    def fit(separator: str) -> tuple[int, int]:
        rows = [[cell.strip(' "\n') for cell in line.split(separator, MAX_COLUMNS)] for line in first]
        return max(map(score, rows), default=0), sum(len(row) > 1 for row in rows)

    reader = csv.reader(chain(first, lines), delimiter=max(_SEPARATORS, key=fit), skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{place}, line {line}: not valid CSV: {error}. A cell that starts with a quote must end with one, "
            "and a quote inside it is written twice."
        ) from error


def _lines(text: IO[str], place: str) -> Iterator[str]:
    while line := text.readline(MAX_LINE):
        if len(line) == MAX_LINE:
            raise InputError(f"{place} has a line that is longer than the limit of 1 MB.")
        if "\0" in line:
            raise UnicodeError
        yield line


def _workbook(path: str, place: str) -> Iterator[Sheet]:
    _check_size(path, place)
    try:
        with CalamineWorkbook.from_path(path) as workbook:
            for name in workbook.sheet_names:
                if (sheet := workbook.get_sheet_by_name(name, load_merged_cells=False)).start is not None:
                    rows = (
                        [cell if type(cell) is str else _written(cell) for cell in row] for row in sheet.iter_rows()
                    )
                    yield _sheet(f"{place}, sheet {name}", name, "row", enumerate(rows, 1))
    except CalamineError as error:
        raise InputError(f"Cannot read {place} as a workbook: {error}. Save it again as .xlsx or .csv.") from error


def _check_size(path: str, place: str) -> None:
    """A sheet is read whole, with the empty cells up to its last one."""
    with zipfile.ZipFile(path) as archive:
        cells = [0]
        for name in (name for name in archive.namelist() if "/worksheets/" in name):
            with archive.open(name) as part:
                if found := re.search(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', part.read(4096)):
                    columns = sum((letter - 64) * 26**power for power, letter in enumerate(found[1][::-1]))
                    cells.append(columns * int(found[2]))
        if max(cells) > MAX_SHEET_CELLS or sum(entry.file_size for entry in archive.infolist()) > MAX_WORKBOOK_BYTES:
            raise InputError(
                f"{place} is over the limit of 100 million cells a sheet and 4 GB unpacked. Save it as CSV."
            )


def _written(cell: Any) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _parquet_rows(path: str, place: str) -> Iterator[Numbered]:
    try:
        table = pl.scan_parquet(path, glob=False).select(~(pl.selectors.nested() | pl.selectors.binary()))
        yield 0, table.collect_schema().names()
        batches = table.select(pl.all().cast(pl.String).fill_null("")).collect_batches(chunk_size=10_000)
        yield from enumerate(chain.from_iterable(batch.iter_rows() for batch in batches), 1)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"Cannot read {place} as Parquet: {error}") from error
