"""Tables and JSON that are no source, such as verdicts, labels and known identities."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from recon.errors import InputError
from recon.loaders.files import decoded
from recon.loaders.members import explained
from recon.loaders.tables.cells import text_rows

MOST_BYTES = 1 << 28
Fields = dict[str, str]
# What a spreadsheet would run. Apostrophes count too, so that a reader can take off exactly the one that was added.
FORMULA = r"'*\s*[=+\-@]"


@contextmanager
def small_file(path: Path) -> Iterator[IO[bytes]]:
    """There is no option for another encoding."""
    try:
        with explained(str(path)), path.open("rb") as raw:
            yield decoded(raw, path)
    except InputError as error:
        if isinstance(error.__cause__, UnicodeError):
            raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
        raise


def _check_size(path: Path) -> None:
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path} is over the limit of 256 MB. Split it.")


def read_text(path: Path) -> str:
    _check_size(path)
    with small_file(path) as stream:
        return stream.read(MOST_BYTES).decode()


def parse_json(text: str, place: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place} is not valid JSON: {error}.") from error


def named_rows(path: Path, needed: Sequence[str]) -> Iterator[tuple[str, Fields]]:
    """The place of each filled row below the header that has the `needed` columns, and its cells by column."""
    _check_size(path)
    with small_file(path) as stream:
        rows = text_rows(stream, str(path), lambda cells: len(set(needed) & set(_names(cells))))
        header = next((names for _, cells in rows if set(names := _names(cells)) >= set(needed)), None)
        if not header:
            raise InputError(f"{path} has no header with the columns {', '.join(needed)}.")
        for line, cells in rows:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise InputError(f"{path}, line {line} has more cells than the header. Put quotes around such text.")
            if any(cell.strip() for cell in cells) and _names(cells) != header:
                yield f"{path}, line {line}", dict(zip(header, map(str.strip, cells), strict=False))


def unguarded(row: Fields) -> Fields:
    """The cells as they were before recon wrote them for a spreadsheet."""
    return {name: re.sub(f"^'(?={FORMULA})", "", text) for name, text in row.items()}


def _names(cells: Sequence[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]
