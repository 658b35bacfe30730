"""One A2A record as mentions, scans and kin."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from recon.loaders.a2a.documents import Entry, Tree
from recon.loaders.pico.values import web_address
from recon.vocab import MINTED_OBSERVATION, MINTED_RECORD

PERSON = (
    *("iri", "name", "given", "initials", "patronym", "prefix", "surname", "sex", "age", "birth_date", "birth_place"),
    *("residence", "occupation", "religion", "remark"),
)
SOURCE = (
    "record",
    "source_type",
    "source_date",
    "source_place",
    "period",
    "title",
    "url",
    "source_remark",
    "identifier",
    "modified",
)
COLUMNS = (*PERSON, "role", "event", "event_type", "date", "place", *SOURCE)
_AGE_UNITS = {"Years": "jaar", "Months": "maanden", "Weeks": "weken", "Days": "dagen", "Hours": "uren"}
_REFERENCE = {
    "InstitutionName": "",
    "Archive": "toegang ",
    "Collection": "",
    "Book": "",
    "RegistryNumber": "inv.nr. ",
    "Folio": "folio ",
    "DocumentNumber": "akte ",
}
_SETTLEMENT, _STREET = (
    ("Place", "Municipality", "Province", "Country"),
    ("Block", "Quarter", "Street", "HouseName", "HouseNumber", "HouseNumberAddition"),
)
_ASIDES = ("PersonNameTitle", "PersonNameTitleOfNobility", "PersonNameNickName", "PersonNameAlias", "PersonNameRemark")
_NOTHING: Tree = {}
Row = tuple[str | None, ...]


def _text(tree: Tree, name: str) -> str | None:
    found = tree.get(name)
    return found[0].strip() or None if found and type(found[0]) is str else None


def _texts(tree: Tree, name: str) -> list[str]:
    return [each.strip() for each in tree.get(name, ()) if type(each) is str]


def _trees(tree: Tree, name: str) -> list[Tree]:
    return [each for each in tree.get(name, ()) if type(each) is dict]


def _tree(tree: Tree, name: str) -> Tree:
    found = tree.get(name)
    return found[0] if found and type(found[0]) is dict else _NOTHING


def _date(date: Tree) -> str | None:
    if not date:
        return None
    year, month, literal = _text(date, "Year"), _text(date, "Month"), _text(date, "LiteralDate")
    if year and month and month.isdecimal():
        return f"{year}-{month}-{_text(date, 'Day') or 0}"
    return literal if literal and (not year or year in literal) else year


def _place(place: Tree) -> str | None:
    return next(filter(None, (_text(place, name) for name in _SETTLEMENT)), None) if place else None


def _residence(place: Tree) -> str | None:
    if not place:
        return None
    street = " ".join(filter(None, (_text(place, name) for name in _STREET if name in place)))
    return ", ".join(filter(None, (street, _place(place))))


def _age(age: Tree) -> str | None:
    if not age or "PersonAgeLiteral" in age:
        return _text(age, "PersonAgeLiteral")
    return " ".join(f"{count} {unit}" for name, unit in _AGE_UNITS.items() if (count := _text(age, f"PersonAge{name}")))


def _remarks(tree: Tree, name: str) -> list[str]:
    return [
        f"{_text(each, 'Key') or ''}: {value}".lstrip(": ")
        for each in _trees(tree, name)
        if (value := _text(each, "Value"))
    ]


def _person(person: Tree, iri: str) -> Row:
    name, remarks = _tree(person, "PersonName"), _remarks(person, "PersonRemark")
    remarks += [f"{aside.removeprefix('PersonName')}: {_text(name, aside)}" for aside in _ASIDES if aside in name]
    if "MaritalStatus" in person or "Origin" in person:
        asides = {"MaritalStatus": _text(person, "MaritalStatus"), "Origin": _place(_tree(person, "Origin"))}
        remarks += [f"{key}: {value}" for key, value in asides.items() if value]
    return (
        iri,
        _text(name, "PersonNameLiteral"),
        _text(name, "PersonNameFirstName"),
        _text(name, "PersonNameInitials"),
        _text(name, "PersonNamePatronym"),
        _text(name, "PersonNamePrefixLastName"),
        _text(name, "PersonNameLastName") or _text(name, "PersonNameFamilyName"),
        _text(person, "Gender"),
        _age(_tree(person, "Age")),
        _date(_tree(person, "BirthDate")),
        _place(_tree(person, "BirthPlace")),
        _residence(_tree(person, "Residence")),
        "; ".join(_texts(person, "Profession")),
        _text(_tree(person, "Religion"), "PersonReligionLiteral"),
        "\n".join(remarks),
    )


def _digest(tree: Any) -> str:
    return hashlib.sha256(json.dumps(tree, sort_keys=True).encode()).hexdigest()[:32]


class Record:
    """Its IRI comes from its GUID, else from its content. So one record is one record in however many sources."""

    def __init__(self, entry: Entry) -> None:
        assert entry.tree is not None
        self._entry, self._tree, self._source = entry, entry.tree, _tree(entry.tree, "Source")
        guid = (_text(self._source, "RecordGUID") or "").strip("{}").lower()
        # Some archives give every record a GUID of zeros.
        self._key = quote(guid, "") if guid.strip("0-") else _digest(self._tree)
        self.iri = MINTED_RECORD + self._key
        self.persons: dict[str, Tree] = {}
        for person in _trees(self._tree, "Person"):
            pid = _text(person, "pid") or _digest(person)
            while pid in self.persons:
                pid += "+"
            self.persons[pid] = person
        self._iris = {pid: self._person_iri(pid) for pid in self.persons}
        self.loose_relations = 0

    def _person_iri(self, pid: str) -> str:
        return (pid.startswith("http") and web_address(pid)) or f"{MINTED_OBSERVATION}{self._key}:{quote(pid, ':')}"

    def mentions(self) -> Iterator[Row]:
        """A row of COLUMNS for each role of each person."""
        events = {
            _text(event, "eid"): (
                _text(event, "EventType"),
                _date(_tree(event, "EventDate")),
                _place(_tree(event, "EventPlace")),
            )
            for event in _trees(self._tree, "Event")
        }
        first = next(iter(events), None)
        roles: dict[str | None, list[Row]] = {}
        for relation in _trees(self._tree, "RelationEP") + _trees(self._tree, "RelationP"):
            pid, event = _text(relation, "PersonKeyRef"), _text(relation, "EventKeyRef") or first
            self.loose_relations += pid not in self.persons
            roles.setdefault(pid, []).append((_role(relation), event, *events.get(event, (None, None, None))))
        source, no_role = self._source_row(), [("", first, *events.get(first, (None, None, None)))]
        for pid, person in self.persons.items():
            own = _person(person, self._iris[pid])
            for role in roles.get(pid, no_role):
                yield own + role + source

    def _source_row(self) -> Row:
        source = self._source
        reference, index = _tree(source, "SourceReference"), _tree(source, "SourceIndexDate")
        title = ", ".join(label + text for name, label in _REFERENCE.items() if (text := _text(reference, name)))
        remarks = _remarks(source, "SourceRemark")
        for event in _trees(self._tree, "Event"):
            remarks += _remarks(event, "EventRemark") + _texts(_tree(event, "EventReligion"), "ReligionLiteral")
        remarks += [text for each in _trees(self._tree, "Object") for text in _texts(each, "Description")]
        return (
            self.iri,
            _text(source, "SourceType"),
            _date(_tree(source, "SourceDate")),
            _place(_tree(source, "SourcePlace")),
            "/".join(dict.fromkeys(filter(None, (_text(index, "From"), _text(index, "To"))))),
            title,
            _text(source, "SourceDigitalOriginal"),
            "\n".join(remarks),
            self._entry.identifier or _text(source, "RecordIdentifier"),
            self._entry.datestamp or _text(source, "SourceLastChangeDate"),
        )

    def scans(self) -> Iterator[Row]:
        for scan in _trees(_tree(self._source, "SourceAvailableScans"), "Scan"):
            yield self.iri, *(_text(scan, name) for name in ("OrderSequenceNumber", "Uri", "UriViewer", "UriPreview"))

    def pairs(self) -> Iterator[Row]:
        """Rows of two persons, the type of their relation, and the type of the record's event."""
        for relation in _trees(self._tree, "RelationPP"):
            ends = [self._iris[pid] for pid in _texts(relation, "PersonKeyRef") if pid in self._iris]
            if len(set(ends)) == 2:
                yield ends[0], ends[1], _role(relation), _text(_tree(self._tree, "Event"), "EventType")
            else:
                self.loose_relations += 1


def _role(relation: Tree) -> str | None:
    role = _text(relation, "RelationType")
    return _text(relation, "ExtendedRelationType") if role in (None, "other:", "Anders") else role
