"""Supplied links: `owl:sameAs` in RDF, or the table of Open Archieven."""

import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import polars as pl

from recon.errors import InputError
from recon.loaders.files import RDF, TEXT_TABLES, list_files
from recon.loaders.members import Member, explained, members
from recon.loaders.rdf_files import read_rdf_file
from recon.loaders.reading import Options, Reading
from recon.loaders.tables.cells import ROWS_ABOVE_THE_DATA, text_rows
from recon.rdf.ntriples import split_terms
from recon.vocab import term

# Two mentions, the name under which they were linked, and the id of their cluster.
COLUMNS = {"person1": "one", "person2": "other", "naam": "name", "person": "cluster"}
IRI = r"[A-Za-z][\w+.-]*:[^\x00-\x20<>\"{}|\\^`]+"
_MENTION = rf"^({IRI}|[^_\s]+_[^_\s]+_\S+)$"
_ROWS_AT_ONCE = 100_000


def read_links(path: Path, store: Path, encoding: str | None) -> pl.DataFrame:
    """From a file, an archive or a folder. In those last two, tables of other kinds are passed over."""
    found = [pl.DataFrame(schema=dict.fromkeys(COLUMNS.values(), pl.String))]
    for member, reading, again in link_files(path, store, encoding):
        with explained(member.place):
            if member.suffix in RDF:
                found += _from_rdf(member, reading, again)
            elif member.suffix in TEXT_TABLES:
                found += _from_table(member)
    if (links := pl.concat(found, how="diagonal")).is_empty():
        raise InputError(
            f"{path} holds no links. recon reads owl:sameAs in RDF, or a CSV with the columns person1 and person2. "
            "Of the output of `recon certificates`, name the folder or the .nq files."
        )
    return links


def link_files(
    path: Path, store: Path, encoding: str | None
) -> Iterator[tuple[Member, Reading, Callable[[], Iterator[Member]]]]:
    """Each file that is read without becoming a source, and a way to read them all again."""
    with tempfile.TemporaryDirectory() as scratch:
        reading = Reading(path.name, Options(None, encoding, None), Path(scratch), Path(scratch))
        again = partial(members, path, list_files(path, store)[0], reading)
        for member in again():
            yield member, reading, again


def _from_rdf(member: Member, reading: Reading, again: Callable[[], Iterator[Member]]) -> Iterator[pl.DataFrame]:
    for chunk in read_rdf_file(member, "recon://links/", reading):
        links = split_terms(chunk).filter(predicate=term("owl:sameAs")).select(one="subject", other="object")
        if (bad := links.filter(~pl.all_horizontal(pl.all().str.contains("^<[^<]")))).height:
            line = _line_with(
                again(), member.place, next(each for each in bad.row(0) if each[0] != "<" or each[1] == "<")
            )
            raise InputError(
                f"{member.place}{line}: a link must join two IRIs, and this joins {' and '.join(bad.row(0))[:200]}."
            )
        yield links.select(pl.all().str.strip_prefix("<").str.strip_suffix(">"))


def _line_with(files: Iterator[Member], place: str, text: str) -> str:
    """The parser does not say where a triple stood, so the file is read again."""
    stream = next(member.stream for member in files if member.place == place)
    return next((f", line {number}" for number, line in enumerate(stream, 1) if text.encode() in line), "")


def _names(cells: Sequence[str]) -> list[str]:
    names = ("".join(cell.lower().replace("_", " ").split()) for cell in cells)
    return ["naam" if name == "name" else name for name in names]


def table_batches(member: Member, columns: Mapping[str, str], needed: set[str]) -> Iterator[pl.DataFrame]:
    """The filled rows with their `line`, under the new names of `columns`. A table that lacks `needed` gives none."""
    rows = text_rows(member.stream, member.place, lambda cells: len(columns.keys() & _names(cells)))
    headers = (names for _, cells in islice(rows, ROWS_ABOVE_THE_DATA) if needed <= set(names := _names(cells)))
    if not (header := next(headers, None)):
        return
    places = {name: header.index(column) for column, name in columns.items() if column in header}
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        cells = {name: [row[place] if place < len(row) else "" for _, row in batch] for name, place in places.items()}
        table = pl.DataFrame(cells).select(
            pl.all().str.strip_chars().str.strip_chars("<>").replace(["", "NULL", "\\N"], None)
        )
        yield table.with_columns(line=pl.Series([line for line, _ in batch])).filter(
            pl.any_horizontal(pl.col(*places).is_not_null())
        )


def _from_table(member: Member) -> Iterator[pl.DataFrame]:
    for table in table_batches(member, COLUMNS, {"person1", "person2"}):
        is_good = pl.all_horizontal(
            pl.col("one", "other").str.contains(_MENTION).fill_null(False),
            pl.col("^cluster$").str.contains(rf"^([\w-]+|{IRI})$").fill_null(True),
            ~pl.col("^cluster$").str.contains("#").fill_null(False),
        )
        if (bad := table.filter(~is_good)).height:
            raise InputError(
                f"{member.place}, line {bad['line'][0]}: person1 and person2 must each be an IRI or archive_guid_pid, "
                "and person must be an id or an IRI without #."
            )
        yield table.drop("line")
