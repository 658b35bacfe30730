"""CIV, the RDF of LINKS and burgerLinker, in which an event points to its persons. Both keep their IRIs."""

import re
from collections.abc import Iterable, Iterator

import polars as pl

from recon.errors import InputError
from recon.loaders.links import ROLES, age_in_words
from recon.loaders.pico import as_pico
from recon.loaders.reading import Reading
from recon.loaders.staging import Stage
from recon.rdf.ntriples import split_terms
from recon.rdf.terms import text_of

_NAMESPACE = rb"<https://iisg\.amsterdam/(id/civ|links/vocab)/"
_PARTS = "newborn mother father bride motherBride fatherBride groom motherGroom fatherGroom deceased partner"
_ROLES = dict(zip(_PARTS.split(), ROLES.values(), strict=True))
_FACTS = {
    "givenName": "given",
    "familyName": "surname",
    "prefixFamilyName": "prefix",
    "gender": "sex",
    "name": "label",
    "label": "label",
}
_FACTS |= {
    "birthDate": "birth_date",
    "deathDate": "death_date",
    "birthPlace": "birth_place",
    "deathPlace": "death_place",
}
_FACTS |= {"age": "years", "ageYears": "years", "ageMonths": "months", "ageWeeks": "weeks", "ageDays": "days"}
_FACTS |= dict.fromkeys(("occupation", "occupationTitle", "hasOccupation"), "occupation") | {"civilStatus": "remark"}
_FACTS |= {
    "eventDate": "date",
    "registrationDate": "source_date",
    "eventLocation": "place",
    "registrationLocation": "source_place",
}
_FACTS |= {"registrationID": "identifier", "type": "event_type"}
_EVENTS = ("Birth", "Marriage", "Death", "Divorce")
_OF_AN_EVENT = ("event_type", "date", "source_date", "place", "source_place", "identifier")
_NAMED_BY_NODES = ("birth_place", "death_place", "place", "source_place", "occupation")
_TRIPLES_AT_ONCE = 150_000


def is_civ(chunk: bytes) -> bool:
    return bool(re.search(_NAMESPACE, chunk)) and b"personsincontext.org/model#" not in chunk


class CivConverter:
    """Persons, events and places may be in files of their own."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._stage = reading, list[Stage]()

    def add(self, chunks: Iterable[bytes]) -> None:
        self._stage = self._stage or [Stage(self._reading.scratch)]
        for chunk in chunks:
            self._stage[0].add(self._facts(split_terms(chunk)))

    def _facts(self, terms: pl.DataFrame) -> pl.DataFrame:
        """Rows of node, field and value. A role is a fact of its person, with the event as its value."""
        name = pl.col("predicate").str.extract(r"([^/#]*)>$")
        is_role = name.is_in(list(_ROLES))
        rows = terms.select(
            node=pl.when(is_role).then("object").otherwise("subject"),
            field=name.replace_strict(_FACTS | _ROLES, default=None),
            value=pl.when(is_role).then("subject").otherwise(pl.coalesce(text_of(pl.col("object")), "object")),
            name=name,
        )
        self._reading.ignored.update(
            dict(rows.filter(pl.col("field").is_null()).group_by("civ:" + pl.col("name")).len().rows())
        )
        if rows.select(
            (
                pl.col("field").is_in(list(_ROLES.values()))
                & ~(pl.col("node").str.starts_with("<") & pl.col("value").str.starts_with("<"))
            ).any()
        ).item():
            raise InputError(f"{self._reading.name} is CIV in which a person or an event has no IRI. Give each an IRI.")
        kind = pl.col("value").str.extract(rf"/({'|'.join(_EVENTS)})>$")
        return rows.select(
            "node", "field", value=pl.when(pl.col("field") == "event_type").then(kind).otherwise("value")
        ).drop_nulls()

    def finish(self) -> Iterator[bytes]:
        if not self._stage:
            return
        mentions, labels = Stage(self._reading.scratch), []
        for facts in self._stage[0].groups("node", _TRIPLES_AT_ONCE):
            is_role = pl.col("field").is_in(list(_ROLES.values()))
            roles = facts.filter(is_role).select("node", role="field", record="value").unique()
            nodes = _as_columns(facts.filter(~is_role))
            others = nodes.join(roles, on="node", how="anti")
            is_person = pl.col("given").is_not_null() | pl.col("surname").is_not_null()
            self._reading.ignored["persons in no event"] += others.filter(is_person).height
            labels.append(
                others.filter(~is_person, pl.col("event_type").is_null()).select("node", "label").drop_nulls()
            )
            persons = roles.join(nodes.drop(_OF_AN_EVENT), on="node", how="left").with_columns(
                iri="node", age=age_in_words("years", "months", "weeks", "days"), name=pl.when(~is_person).then("label")
            )
            events = others.select(*_OF_AN_EVENT, record="node").filter(
                pl.any_horizontal(pl.col(_OF_AN_EVENT).is_not_null())
            )
            mentions.add(pl.concat([persons, events], how="diagonal"))
        known = pl.concat(labels) if labels else None
        for rows in mentions.groups("record"):
            assert known is not None
            named = (
                pl.col(_NAMED_BY_NODES)
                .replace(known["node"], known["label"])
                .str.replace(r"^<.*[/#:]([^/#:]+)/?>$", "$1")
            )
            rows = rows.with_columns(
                named, pl.col("iri", "record").str.strip_chars("<>"), pl.col("identifier").min().over("record")
            )
            yield as_pico(rows.sort("iri"))


def _as_columns(facts: pl.DataFrame) -> pl.DataFrame:
    """A row per node. Of several values, text goes before an IRI."""
    ordered = facts.sort(pl.col("value").str.starts_with("<"), "value")
    return ordered.pivot(
        "field", on_columns=sorted(set(_FACTS.values())), index="node", values="value", aggregate_function="first"
    )
