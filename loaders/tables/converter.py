"""Finds the header of each table, checks its rows, and converts them."""

import csv
import hashlib
import io
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import PurePath

import polars as pl

from recon.errors import InputError
from recon.loaders.links import LinksConverter, links_table
from recon.loaders.members import Member
from recon.loaders.reading import Reading, Unrecognised
from recon.loaders.staging import ROWS_AT_ONCE, Stage
from recon.loaders.tables.cells import Numbered, Sheet, sheets
from recon.loaders.tables.dates import AmbiguousDates, date_readers, whole_date
from recon.loaders.tables.headers import NAMING, date_fields, names_someone, words_of
from recon.loaders.tables.mapping import Mapping, read_mapping, write_draft
from recon.loaders.tables.mentions import rows_as_pico, with_keys

_EMPTY = ["", "-", "?", "NULL", "null", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "\\N"]


class NeedsMapping(Unrecognised):
    """Its draft is written only if the load fails by it."""

    def __init__(self, message: str, header: Sequence[str], targets: Sequence[str], example: Sequence[str]) -> None:
        super().__init__(message)
        self.draft = header, targets, example


def links_columns(cells: Sequence[str]) -> list[str]:
    return ["_".join(words_of(cell)) for cell in cells]


def _tidied(column: str) -> pl.Expr:
    """Without what a spreadsheet adds to a whole number, and null where it says that there is no value."""
    cell = pl.col(column).str.strip_chars().str.replace_all(r"[ \u00a0]+", " ")
    has_thousands = cell.str.contains(r"^[1-9]\d{0,2}([., ]\d{3})+$")
    number = (
        pl.when(has_thousands).then(cell.str.replace_all(r"\D", "")).otherwise(cell.str.replace(r"^(\d+)[.,]0+$", "$1"))
    )
    return pl.when(~cell.is_in(_EMPTY)).then(number).alias(column)


class TableConverter:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._links = reading, list[LinksConverter]()
        self._mapping = read_mapping(reading.options.mapping) if reading.options.mapping else Mapping()

    def read(self, member: Member) -> Iterator[bytes]:
        failures, has_read = [], False
        for sheet in sheets(member, self._reading.scratch, self._score):
            try:
                yield from self._read_sheet(sheet, f"{member.name}\n{sheet.name}")
                has_read = True
            except Unrecognised as failure:
                failures.append((sheet.name, failure))
        if not has_read:
            raise failures[0][1] if failures else Unrecognised(f"{member.place} is empty.")
        for name, _ in failures:
            self._reading.note(f"no persons were found in the sheet {name}")

    def finish(self) -> Iterator[bytes]:
        return chain.from_iterable(links.finish() for links in self._links)

    def _score(self, cells: Sequence[str]) -> int:
        if not self._mapping.columns and links_table(links_columns(cells)):
            return len(cells)
        targets = self._mapping.targets(cells)
        return sum(map(bool, targets)) if names_someone(targets) else 0

    def _scope(self, within: str) -> str:
        """Tables number their rows from 1, so an id holds only within its table."""
        return hashlib.sha256(f"{self._reading.name}\n{within}".encode(errors="replace")).hexdigest()[:12]

    def _read_sheet(self, sheet: Sheet, within: str) -> Iterator[bytes]:
        if not sheet.head:
            raise Unrecognised(f"{sheet.place} is empty.")
        at = max(
            range(len(sheet.head)),
            key=lambda row: (self._score(sheet.head[row][1]), sum(map(bool, sheet.head[row][1]))),
        )
        header = [cell.strip() for cell in sheet.head[at][1]]
        rows = chain(sheet.head[at + 1 :], sheet.rest)
        if not self._mapping.columns and (table := links_table(columns := links_columns(header))):
            self._read_links(sheet, table, header, columns, rows)
            return
        targets = self._mapping.targets(header)
        example = next((cells for _, cells in sheet.head[at + 1 :]), [])
        if missing := self._mapping.missing(header):
            raise Unrecognised(
                f"{sheet.place} lacks the columns {', '.join(missing)} of {self._reading.options.mapping}."
            )
        if not names_someone(targets):
            raise NeedsMapping(f"{sheet.place} has no header that recon knows as a name", header, targets, example)
        self._reading.columns |= {name: target for name, target in zip(header, targets, strict=True) if name}
        if not any("date" in target for target in (*targets, *self._mapping.constants)):
            self._reading.note('no column is a date; a mapping can give one to all rows, as [constants] date = "1849"')
        stage = Stage(self._reading.scratch)
        has_name = pl.any_horizontal(
            pl.col(target).is_not_null() for target in targets if target.rpartition(".")[2] in (*NAMING, "role")
        )
        for batch in self._batches(sheet, header, targets, rows, has_name, "the row names nobody"):
            stage.add(batch)
        dates = {
            target: name
            for name, target in zip(header, targets, strict=True)
            if target.rpartition(".")[2] in date_fields()
        }
        try:
            readers = date_readers(stage.batches(), dates, self._mapping.date_order, sheet.unit, self._reading.note)
        except AmbiguousDates as error:
            mend = (
                self.ask_for_mapping(header, targets, example, "Set `date_order` in")
                if error.needs_order
                else "Save it with years of four digits."
            )
            raise InputError(f"{sheet.place}: {error}. {mend}") from error
        keyed = Stage(self._reading.scratch)
        for batch in stage.batches():
            keyed.add(with_keys(self._completed(batch.with_columns(readers).drop("number"))))
        for part in keyed.groups("group"):
            yield rows_as_pico(part, self._scope(within))

    def ask_for_mapping(self, header: Sequence[str], targets: Sequence[str], example: Sequence[str], verb: str) -> str:
        path = (
            self._reading.options.mapping
            or self._reading.drafts / f"{PurePath(self._reading.name).name.partition('.')[0]}.map.toml"
        )
        write_draft(path, header, targets, example)
        return f"{verb} the mapping {path}, and load again with --map {path}."

    def _completed(self, rows: pl.DataFrame) -> pl.DataFrame:
        constants = self._mapping.constants
        rows = rows.with_columns(
            pl.lit(value).alias(name) for name, value in constants.items() if name not in rows.columns
        )
        parts = [name for name in rows.columns if name.endswith(("_year", "_month", "_day"))]
        dates = {name for name in rows.columns if name.rpartition(".")[2] in date_fields()} | {
            name.rpartition("_")[0] for name in parts
        }
        return rows.with_columns(whole_date(rows, name) for name in sorted(dates)).drop(parts)

    def _read_links(
        self, sheet: Sheet, table: str, header: list[str], columns: list[str], rows: Iterator[Numbered]
    ) -> None:
        self._links = self._links or [LinksConverter(self._reading, self._scope(""))]
        self._reading.note(f"{PurePath(sheet.place).name} was read as LINKS {table}")
        keys = {
            "persons": ("id_person", "id_registration"),
            "registrations": ("id_registration",),
            "locations": ("location_no",),
        }[table]
        has_ids = pl.all_horizontal(pl.col(keys).str.contains(r"^[A-Za-z0-9_.-]+$").fill_null(False))
        columns = [name if name not in (*columns[:place], "number") else "" for place, name in enumerate(columns)]
        for batch in self._batches(
            sheet, header, columns, rows, has_ids, f"the row needs a plain {' and '.join(keys)}"
        ):
            self._links[0].add(table, batch)

    def _batches(
        self,
        sheet: Sheet,
        header: list[str],
        targets: list[str],
        rows: Iterator[Numbered],
        is_good: pl.Expr,
        fault: str,
    ) -> Iterator[pl.DataFrame]:
        """The mapped columns of the good rows, and each row's `number`. The other rows are rejected."""
        width = max(place for place, name in enumerate(header) if name) + 1
        # Cells under an empty header are notes in the margin. Past the header's end they show that a row has slipped.
        end, padding = len(header), [""] * width
        while batch := list(islice(rows, ROWS_AT_ONCE)):
            kept = []
            for number, cells in batch:
                if len(cells) > end and any(cell.strip() for cell in cells[end:]):
                    self._reject(sheet, number, cells, f"the row has {len(cells)} cells, and the header {end}")
                elif cells != header:
                    kept.append((number, cells if len(cells) >= width else [*cells, *padding]))
            columns = zip(
                targets, zip(*(cells for _, cells in kept), strict=False) if kept else [()] * width, strict=False
            )
            table = pl.DataFrame([pl.Series(target, values, pl.String) for target, values in columns if target])
            table = table.select(map(_tidied, table.columns))
            table = table.with_columns(number=pl.Series([number for number, _ in kept], dtype=pl.Int64))
            for place in table.select(~is_good).to_series().arg_true():
                if "".join(kept[place][1]).strip():
                    self._reject(sheet, kept[place][0], kept[place][1], fault)
            yield table.filter(is_good)

    def _reject(self, sheet: Sheet, number: int, cells: Sequence[str], reason: str) -> None:
        csv.writer(line := io.StringIO()).writerow(cells)
        self._reading.reject(f"{sheet.place}, {sheet.unit} {number}", reason, line.getvalue().encode(errors="replace"))
