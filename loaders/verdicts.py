"""Files of verdicts: a table, or W3C Web Annotations. Each entry comes as its place and its fields as text."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from recon.errors import InputError
from recon.loaders.members import small_file
from recon.loaders.tables.cells import text_rows

MOST_BYTES = 1 << 28
Fields = dict[str, str]
_NEEDED = {"verdict", "a", "b"}


def read_verdict_table(path: Path) -> Iterator[tuple[str, Fields]]:
    _check_size(path)
    with small_file(path) as stream:
        rows = text_rows(stream, str(path), lambda cells: len(_NEEDED & set(_names(cells))))
        header = next((names for _, cells in rows if set(names := _names(cells)) >= _NEEDED), None)
        if not header:
            raise InputError(f"{path} has no header with the columns verdict, a and b.")
        for line, cells in rows:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise InputError(f"{path}, line {line} has more cells than the header. Put quotes around such text.")
            if any(cell.strip() for cell in cells) and _names(cells) != header:
                yield f"{path}, line {line}", dict(zip(header, map(str.strip, cells), strict=False))


def _names(cells: Sequence[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


def _check_size(path: Path) -> None:
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path} is over the limit of 256 MB for a file of verdicts. Split it.")


def read_annotations(path: Path) -> Iterator[tuple[str, Fields]]:
    """Takes a collection with its first page, a page, a list, or one annotation."""
    _check_size(path)
    try:
        with small_file(path) as stream:
            found = json.loads(stream.read().decode())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from error
    for key in ("first", "items"):
        if isinstance(found, dict) and "next" in found:
            raise InputError(f"{path} goes on in another page. Put all annotations in one file.")
        found = found.get(key, found) if isinstance(found, dict) else found
    for number, annotation in enumerate(_many(found), 1):
        try:
            yield f"{path}, annotation {number}", _fields(annotation)
        except (AttributeError, KeyError, TypeError) as error:
            raise InputError(
                f"{path}, annotation {number} is no verdict. It needs a target, and a body with the purpose assessing."
            ) from error


def _many(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _iris(resources: Any) -> str:
    return " ".join(each if isinstance(each, str) else each.get("source") or each["id"] for each in _many(resources))


def _fields(annotation: Any) -> Fields:
    def bodies(purpose: str) -> list[Any]:
        return [body for body in _many(annotation["body"]) if body.get("purpose") == purpose]

    creator, target = annotation.get("creator", ""), _iris(annotation["target"])
    fields = {
        "id": annotation.get("id", ""),
        "verdict": " ".join(body["value"] for body in bodies("assessing")),
        "b": _iris(bodies("linking")),
        "who": creator if isinstance(creator, str) else creator.get("name") or creator.get("nickname") or creator["id"],
        "when": annotation.get("created", ""),
        "note": "\n".join(body["value"] for body in bodies("commenting")),
    }
    fields["undoes" if re.fullmatch(r"(?i)\s*undo\s*", fields["verdict"]) else "a"] = target
    return {name: value.strip() for name, value in fields.items()}
