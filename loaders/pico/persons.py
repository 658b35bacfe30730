"""The triples of the observations."""

import polars as pl

from recon.loaders.pico.values import dutch
from recon.normalise.dates import parse_date
from recon.normalise.distinct import map_distinct
from recon.rdf import terms
from recon.rdf.terms import Statement, triples
from recon.vocab import PREFIXES, TERMS

_SEXES = dict.fromkeys(("m", "man", "male", "mannelijk", "jongen", "zoon"), "Male") | dict.fromkeys(
    ("v", "f", "vrouw", "female", "vrouwelijk", "woman", "meisje", "dochter"), "Female"
)
_LIFE_EVENTS = {"baptism": "75", "burial": "76", "marriage": "83", "banns": "99", "divorce": "echtscheiding"}
_SUBJECTS = {"birth": ["child"], "baptism": ["child"], "death": ["deceased"], "burial": ["deceased"]}
_person, _record, _kind = terms.iri("iri"), terms.iri("record"), pl.col("kind")


def person_triples(rows: pl.DataFrame) -> pl.DataFrame:
    rows = _with_dates(_with_names(rows), "birth_date", "death_date", *(f"{kind}_date" for kind in _LIFE_EVENTS))
    return triples(rows, _person_statements())


def with_own_events(rows: pl.DataFrame) -> pl.DataFrame:
    """The date and place of the record's event become those of its subjects."""
    columns = {}
    for kind in (*_SUBJECTS, "marriage", "banns", "divorce"):
        is_theirs = (_kind == kind) & pl.col("subject").is_in(_SUBJECTS.get(kind, ["bride", "groom", "spouse"]))
        for name, of_event in ((f"{kind}_date", "date"), (f"{kind}_place", "place")):
            own = pl.col(name) if name in rows.columns else pl.lit(None, pl.String)
            columns[name] = pl.coalesce(own, pl.when(is_theirs).then(of_event))
    rows = rows.with_columns(**columns)
    own_date = pl.coalesce(pl.when(_kind == kind).then(f"{kind}_date") for kind in (*_SUBJECTS, "marriage"))
    return rows.with_columns(pl.col("date").fill_null(pl.when(pl.col("subject").is_not_null()).then(own_date)))


def _with_names(rows: pl.DataFrame) -> pl.DataFrame:
    def joined(*columns: str) -> pl.Expr:
        return pl.concat_str(*columns, separator=" ", ignore_nulls=True).replace("", None)

    rows = rows.with_columns(surname=pl.col("surname").str.strip_prefix((pl.col("prefix") + " ").fill_null("")))
    rows = rows.with_columns(
        family=pl.when(pl.col("surname").is_not_null()).then(joined("prefix", "surname")),
        first=pl.coalesce("given", "initials"),
    )
    sex = pl.col("sex").str.to_lowercase().str.extract(r"(\w+)\W*$").replace_strict(_SEXES, default=None)
    return rows.with_columns(
        name=pl.coalesce("name", joined("first", "patronym", "family")),
        sex=pl.coalesce(sex, "implied_sex").min().over("iri"),
    )


def _with_dates(rows: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """Each as a term: typed if it can be read, else as it was written."""
    read = rows.with_columns(map_distinct(rows[name], parse_date, pl.Int32).alias(f"read_{name}") for name in columns)
    return read.with_columns(
        pl.coalesce(terms.date(f"read_{name}"), terms.string(name)).alias(name) for name in columns
    )


def _part(fragment: str, is_there: pl.Expr) -> pl.Expr:
    own = pl.col("iri") + pl.when(pl.col("iri").str.contains("#", literal=True)).then(pl.lit("-")).otherwise(
        pl.lit("#")
    )
    return pl.when(is_there).then("<" + own + f"{fragment}>")


def _person_statements() -> list[Statement]:
    name = _part("name", pl.any_horizontal(pl.col("initials", "patronym", "prefix").is_not_null()))
    flat = {"sdo:name": "name", "sdo:givenName": "given", "sdo:familyName": "family", "sdo:address": "residence"}
    flat |= {"sdo:birthPlace": "birth_place", "sdo:deathPlace": "death_place", "sdo:hasOccupation": "occupation"}
    flat |= {"picom:hasReligion": "religion", "sdo:description": "remark"}
    parts = {
        "givenName": "given",
        "initials": "initials",
        "patronym": "patronym",
        "surnamePrefix": "prefix",
        "baseSurname": "surname",
    }
    statements: list[Statement] = [
        (_person, "rdf:type", "picom:PersonObservation"),
        (_person, "prov:hadPrimarySource", _record),
        *((_person, predicate, dutch(column)) for predicate, column in flat.items()),
        (_person, "sdo:additionalName", name),
        (name, "rdf:type", "pnv:PersonName"),
        *((name, f"pnv:{part}", dutch(column)) for part, column in parts.items()),
        (_person, "sdo:gender", f"<{PREFIXES['sdo']}" + pl.col("sex") + ">"),
        (_person, "picom:hasAge", terms.string("age")),
        (
            _person,
            "picom:hasRole",
            pl.coalesce(f"<{TERMS}roles/" + pl.col("term").cast(pl.String) + ">", dutch("role")),
        ),
        (_person, "sdo:birthDate", pl.col("birth_date")),
        (_person, "sdo:deathDate", pl.col("death_date")),
    ]
    for kind, number in _LIFE_EVENTS.items():
        event = _part(kind, pl.col(f"{kind}_date").is_not_null() | pl.col(f"{kind}_place").is_not_null())
        statements += [
            (_person, "picom:hasLifeEvent", event),
            (event, "rdf:type", "picom:LifeEvent"),
            (event, "picom:eventType", pl.lit(f"<{TERMS}eventtypes/{number}>")),
            (event, "picom:eventDate", pl.col(f"{kind}_date")),
            (event, "picom:eventPlace", terms.string(f"{kind}_place")),
        ]
    return statements
