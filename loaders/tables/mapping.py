"""A mapping file, which says what the columns of a table mean."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import fill

from recon.config import read_toml
from recon.errors import SettingsError
from recon.loaders.tables.headers import PERSONS, fields, is_of_a_record, names_someone, recognise
from recon.normalise.spelling import plain

DATE_ORDERS = ("day-first", "month-first")


@dataclass(frozen=True)
class Mapping:
    """Without `columns`, the headers are recognised."""

    columns: dict[str, str] = field(default_factory=dict)
    constants: dict[str, str] = field(default_factory=dict)
    date_order: str | None = None

    def targets(self, headers: Sequence[str]) -> list[str]:
        if not self.columns:
            return recognise(headers)
        by_header = {plain(header): target for header, target in self.columns.items()}
        return [by_header.pop(plain(header), "") for header in headers]

    def missing(self, headers: Sequence[str]) -> list[str]:
        return [
            header for header, target in self.columns.items() if target and plain(header) not in map(plain, headers)
        ]


def read_mapping(path: Path) -> Mapping:
    values = read_toml(path)
    problems = [f"`{key}` is unknown" for key in values if key not in ("columns", "constants", "date_order")]
    columns, constants = (values.get(name, {}) for name in ("columns", "constants"))
    if not (isinstance(columns, dict) and isinstance(constants, dict)):
        raise SettingsError(f"In {path}: `columns` and `constants` must be tables.")
    constants = {
        ".".join(filter(None, (key, inner))): str(text)
        for key, value in constants.items()
        for inner, text in (value.items() if isinstance(value, dict) else [("", value)])
    }
    targets = [str(target) for target in (*columns.values(), *constants) if target != ""]
    problems += [f"`{target}` is no field" for target in targets if not _is_target(target)]
    problems += [f"`{target}` is given twice" for target in dict.fromkeys(targets) if targets.count(target) > 1]
    if columns and not names_someone(list(map(str, columns.values()))):
        problems.append("no column is a `name`, `given` or `surname`")
    if values.get("date_order") not in (None, *DATE_ORDERS):
        problems.append(f"`date_order` must be {' or '.join(DATE_ORDERS)}")
    if problems:
        raise SettingsError(f"In {path}: {'; '.join(problems)}. The fields are {_field_names()}.")
    return Mapping(columns, constants, values.get("date_order"))


def _is_target(target: str) -> bool:
    person, _, name = target.rpartition(".")
    return name in fields().values() and (not person or (bool(PERSONS.fullmatch(person)) and not is_of_a_record(name)))


def _field_names() -> str:
    return ", ".join(
        dict.fromkeys(name for name in fields().values() if not name.endswith(("_year", "_month", "_day")))
    )


def write_draft(path: Path, headers: Sequence[str], targets: Sequence[str], example: Sequence[str]) -> None:
    """Leaves a file that is already there, since it may have been edited."""
    if path.exists():
        return
    guide = (
        f"Give each column a field, or leave it empty to ignore it. The fields are {_field_names()}. "
        "A date may be in parts, as birth_date_year, birth_date_month and birth_date_day. "
        "With several persons on a row, put the person first, as in father.given: child, deceased, bride, groom, "
        "partner, father, mother, bride_father, groom_mother, witness1, informant."
    )
    lines = [
        fill(guide, 110, initial_indent="# ", subsequent_indent="# "),
        "",
        '# date_order = "day-first"  # or "month-first"',
        "",
        "[columns]",
    ]
    for place, (header, target) in enumerate(zip(headers, targets, strict=True)):
        if header not in headers[:place]:
            lines.append(f'{_quoted(header)} = "{target}"  # {_quoted("".join(example[place : place + 1])[:40])}')
    lines += [
        "",
        "[constants]  # what holds for every row",
        '# date = "1849"',
        '# place = "Amsterdam"',
        '# source_type = "Adresboek"',
    ]
    path.write_text("\n".join(lines) + "\n", "utf-8")


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
