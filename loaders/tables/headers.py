"""What a header means: a field, such as `given`, or a person's field, such as `bride_father.given`."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import permutations, product
from typing import Any

from recon.data import DATA
from recon.normalise.spelling import plain

_LONGEST_HEADER = 80
OF_A_RECORD = ("record", "event_type", "place", "source_type", "source_place", "title", "url", "scan", "source_remark")
NAMING = ("name", "given", "initials", "patronym", "surname")
PERSONS = re.compile(r"child|deceased|partner|(bride|groom)(_father|_mother)?|father|mother|(witness|informant)\d{0,2}")


@cache
def _known() -> dict[str, Any]:
    return tomllib.loads((DATA / "headers.toml").read_text("utf-8"))


def date_fields() -> list[str]:
    return list(_known()["dates"])


@cache
def fields() -> dict[str, str]:
    """The field of each header, written without spaces."""
    known = _known()
    names = [
        (field, name) for group in ("fields", "whole_dates") for field, names in known[group].items() for name in names
    ]
    for (field, events), (part, words) in product(known["dates"].items(), known["date_parts"].items()):
        names += [(field + part, f"{event} {word}") for event, word in product(events, words)]
    return {"".join(order): field for field, name in names for order in permutations(name.split())}


def is_of_a_record(field: str) -> bool:
    return field in OF_A_RECORD or field.startswith(("date", "source_date"))


def words_of(header: str) -> list[str]:
    return re.findall(r"[a-z]+|\d+", plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header[:_LONGEST_HEADER])))


@lru_cache(1 << 12)
def _target(header: str) -> str:
    person_of = {word: person for person, words in _known()["persons"].items() for word in words}
    words = [word for word in words_of(header) if word not in _known()["fillers"]]
    persons = sorted(
        {person_of[word] for word in words if word in person_of}, key=lambda name: name in ("father", "mother")
    )
    if len(persons) == 2 and persons[0] in ("child", "deceased"):
        del persons[0]
    number = "".join(word for word in words if word.isdecimal()) if persons else ""
    rest = "".join(word for word in words if word not in person_of and not (persons and word.isdecimal()))
    person, field = "_".join(persons) + number, fields().get(rest) if rest or not persons else "name"
    if not field or (person and not PERSONS.fullmatch(person)):
        return ""
    return field if not person else "" if is_of_a_record(field) else f"{person}.{field}"


def recognise(headers: Sequence[str]) -> list[str]:
    """A target for each header, or an empty text. Of two with one meaning, the first is read."""
    targets = [_target(header) for header in headers]
    for place, target in enumerate(targets):
        person, dot, field = target.rpartition(".")
        # Beside given names, "name" is the surname.
        if field == "name" and {f"{person}{dot}{each}" for each in ("given", "initials")} & set(targets):
            targets[place] = target if f"{person}{dot}surname" in targets else f"{person}{dot}surname"
    return [target if target not in targets[:place] else "" for place, target in enumerate(targets)]


def names_someone(targets: Sequence[str]) -> bool:
    return any(target.rpartition(".")[2] in NAMING for target in targets)
