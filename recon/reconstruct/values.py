"""The values that a person's members state, who states each, and which disagree."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from recon.normalise.spelling import search_words

DATES = ("birth", "baptism", "death", "burial")
FIELDS = (
    "name",
    "sex",
    "birth",
    "born_about",
    "baptism",
    "birth_place",
    "death",
    "burial",
    "death_place",
    "address",
    "occupation",
)
# A life has many of these.
_CHANGING = ("address", "occupation")
_AGE_SLACK_YEARS = 1
Member = Mapping[str, Any]


def stated_values(members: Sequence[Member]) -> list[dict[str, Any]]:
    """Rows of field, value and members, the best attested value of each field first."""
    return [
        {"field": field, "value": value, "members": iris}
        for field in FIELDS
        for value, iris in sorted(_by_value(members, field).items(), key=lambda entry: -len(entry[1]))
    ]


def _by_value(members: Sequence[Member], field: str) -> dict[str, list[str]]:
    found = defaultdict(list)
    for member in members:
        for value in member["occupations"] if field == "occupation" else [member[field]]:
            if value:
                found[str(value)].append(member["iri"])
    return found


def with_disagreement(values: Sequence[dict[str, Any]], person: Member) -> Iterator[dict[str, Any]]:
    for row in values:
        yield row | {"disagrees": _disagrees(row["field"], row["value"], person)}


def _disagrees(field: str, value: str, person: Member) -> bool:
    """Another spelling, initials, a name left out or a vaguer date is no disagreement."""
    if field == "born_about":
        return abs(int(value) - int((person["birth"] or str(person["born_about"] or value))[:4])) > _AGE_SLACK_YEARS
    if field in _CHANGING or not (chosen := person[field]):
        return False
    if field in DATES or field == "sex":
        return not (chosen.startswith(value) or value.startswith(chosen))
    words = search_words(chosen)
    return not set(search_words(value)) <= {*words, *(word[0] for word in words)}
