"""The persons and families of a GEDCOM file as triples. Notes, sources and media are left out."""

import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import quote

import polars as pl

from recon.errors import InputError
from recon.loaders.gedcom.records import Node, records
from recon.loaders.members import Member
from recon.loaders.pico.values import dutch
from recon.loaders.reading import Reading
from recon.normalise.dates import parse_date
from recon.normalise.distinct import map_distinct
from recon.normalise.intervals import parse_interval
from recon.rdf import terms
from recon.rdf.ntriples import join_lines
from recon.rdf.terms import Statement, describe, literal, triples
from recon.vocab import TERMS, term

_EVENTS = {"birth": ("BIRT",), "baptism": ("CHR", "BAPM"), "death": ("DEAT",), "burial": ("BURI", "CREM")}
_SEXES = {"M": term("sdo:Male"), "F": term("sdo:Female")}
_NOT_BY_BIRTH = ("ADOPTED", "FOSTER", "SEALING", "STEP")
_PERSONS_AT_ONCE = 20_000
_person = terms.iri("iri")


def read_gedcom(member: Member, reading: Reading) -> Iterator[bytes]:
    name = f"{reading.name}/{member.name}".rstrip("/")
    tree, persons, families = f"urn:recon:tree:{quote(name)}", list[dict[str, str | None]](), list[Node]()
    known, adopted, authors = set[str](), set[tuple[str, str]](), list[str]()
    for record in records(member, bool(reading.options.encoding)):
        if record.tag == "INDI":
            if not record.id or record.id in known:
                raise InputError(
                    f"{member.place}, line {record.line}: not valid GEDCOM: a person needs an id of their own."
                )
            known.add(record.id)
            adopted |= {
                (record.id, link.value.strip())
                for link in record.all("FAMC")
                if (link.text("PEDI") or "").upper() in _NOT_BY_BIRTH
            }
            persons.append(_facts(record) | {"iri": _iri(tree, record.id)})
        elif record.tag == "FAM":
            families.append(record)
        elif record.tag == "SUBM" and (author := record.text("NAME")):
            authors.append(author)
        if len(persons) == _PERSONS_AT_ONCE:
            yield _person_lines(persons, tree)
            persons = []
    yield _person_lines(persons, tree)
    for family in families:
        yield b"".join(
            describe(_iri(tree, one), [(kin, f"<{_iri(tree, other)}>")])
            for one, kin, other in _kin(family, known, adopted, reading)
        )
    facts = [("rdf:type", term("sdo:ArchiveComponent")), ("sdo:name", literal(name, "@nl"))]
    yield describe(tree, facts + [("sdo:author", literal(author)) for author in authors[:1]])


def _iri(tree: str, pointer: str) -> str:
    return f"{tree}:{quote(pointer.strip('@'), '')}"


def _facts(person: Node) -> dict[str, str | None]:
    name = person.first("NAME")
    given, surname = (" ".join(part.split()) for part in [*name.value.split("/"), ""][:2])
    surname = surname or name.text("SURN") or ""
    if (prefix := name.text("SPFX")) and not surname.lower().startswith(f"{prefix.lower()} "):
        surname = f"{prefix} {surname}"
    is_split = "/" in name.value or not name.value.strip()
    facts = {"given": name.text("GIVN") or (given if is_split else None), "family": surname}
    facts["name"] = " ".join(filter(None, facts.values())) if is_split else given
    facts |= {"sex": _SEXES.get((person.text("SEX") or "").upper()), "occupation": person.text("OCCU")}
    for event, tags in _EVENTS.items():
        found = person.first(*tags)
        facts[event] = re.sub(r"@#DGREGORIAN@ ?|GREGORIAN ", "", found.text("DATE") or "")
        # A place lists its jurisdictions from small to large, and records name only the first.
        facts[f"{event}_place"] = next(filter(None, map(str.strip, (found.text("PLAC") or "").split(","))), None)
    return {key: unicodedata.normalize("NFC", value) if value else None for key, value in facts.items()}


def _kin(
    family: Node, known: set[str], adopted: set[tuple[str, str]], reading: Reading
) -> Iterator[tuple[str, str, str]]:
    def members(*tags: str) -> list[str]:
        pointers = [pointer for link in family.all(*tags) if (pointer := link.value.strip()) != "@VOID@"]
        reading.ignored["relations to nobody in their tree"] += sum(pointer not in known for pointer in pointers)
        return [pointer for pointer in pointers if pointer in known]

    parents = members("HUSB", "WIFE")[:2]
    if len(parents) == 2:
        yield parents[0], "sdo:spouse", parents[1]
    for child in members("CHIL"):
        if (child, family.id) not in adopted:
            yield from ((child, "sdo:parent", parent) for parent in parents)


def _exact(text: str) -> int | None:
    return None if parse_interval(text) or "@#D" in text else parse_date(text)


def _person_lines(persons: list[dict[str, str | None]], tree: str) -> bytes:
    """A qualified date stays the text that it was."""
    if not persons:
        return b""
    rows = pl.DataFrame(persons, dict.fromkeys(persons[0], pl.String))
    rows = rows.with_columns(map_distinct(rows[event], _exact, pl.Int32).alias(f"exact_{event}") for event in _EVENTS)
    dates = {event: pl.coalesce(terms.date(f"exact_{event}"), terms.string(event)) for event in _EVENTS}
    texts = {
        "name": "name",
        "givenName": "given",
        "familyName": "family",
        "hasOccupation": "occupation",
        "birthPlace": "birth_place",
        "deathPlace": "death_place",
    }
    statements: list[Statement] = [
        (_person, "rdf:type", "picom:PersonObservation"),
        *((_person, predicate, pl.lit(f"<{tree}>")) for predicate in ("prov:hadPrimarySource", "recon:inTree")),
        *((_person, f"sdo:{predicate}", dutch(column)) for predicate, column in texts.items()),
        (_person, "sdo:gender", pl.col("sex")),
        *((_person, f"sdo:{event}Date", dates[event]) for event in ("birth", "death")),
    ]
    for event, number in (("baptism", 75), ("burial", 76)):
        node = pl.when(pl.col(event).is_not_null()).then("<" + pl.col("iri") + f"#{event}>")
        statements += [
            (_person, "picom:hasLifeEvent", node),
            (node, "rdf:type", "picom:LifeEvent"),
            (node, "picom:eventType", pl.lit(f"<{TERMS}eventtypes/{number}>")),
            (node, "picom:eventDate", dates[event]),
        ]
    return join_lines(triples(rows, statements))
