"""Files of verdicts: a table, or W3C Web Annotations. Each entry comes as its place and its fields as text."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from recon.errors import InputError
from recon.loaders.small_files import Fields, named_rows, parse_json, read_text


def read_verdict_table(path: Path) -> Iterator[tuple[str, Fields]]:
    return named_rows(path, ("verdict", "a", "b"))


def read_annotations(path: Path) -> Iterator[tuple[str, Fields]]:
    """Takes a collection with its first page, a page, a list, or one annotation."""
    found = parse_json(read_text(path), str(path))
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
