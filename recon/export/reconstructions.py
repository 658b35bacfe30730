"""The reconstructions as PiCo triples. docs/output.md describes the model."""

from collections.abc import Iterator

import polars as pl

from recon.normalise.kin import CHILD
from recon.rdf import terms
from recon.rdf.terms import Statement, triples
from recon.reconstruct import Reconstruction
from recon.reconstruct.columns import by_sex, shown_score
from recon.vocab import PREFIXES, TERMS, Minter, term

_ROWS_AT_ONCE = 20_000
_LANGUAGE = "nl"
_EVENT_TYPES = {"baptism": 75, "burial": 76}
GENDER = by_sex("sex", term("sdo:Male"), term("sdo:Female"))
_person = pl.col("person_iri")


def person_triples(
    result: Reconstruction,
    minter: Minter,
    run: int,
    is_shown: pl.Series | None = None,
    among: pl.DataFrame | None = None,
) -> Iterator[pl.DataFrame]:
    """Tables of subject, predicate and object. Nothing is said of, or points to, a person who is not shown.

    If the result is a part of a larger one, its numbers of persons are rows of `among`.
    """
    iris = (
        (result.persons if among is None else among)
        .select(pl.when(True if is_shown is None else is_shown).then("<" + terms.person_iri(minter)))
        .to_series()
    )
    members = (
        result.observations.select("person", "iri", "confidence", "weakest")
        .drop_nulls("person")
        .sort("person", maintain_order=True)
    )
    relations = result.relations.filter(iris.gather(result.relations["relative"]).is_not_null())
    tables: tuple[tuple[pl.DataFrame, list[Statement]], ...] = (
        (result.persons, _person_statements(minter.run(run))),
        (result.occupations, _occupation_statements()),
        (result.inherited, [(_node(), pl.col("predicate"), pl.col("object"))]),
        (_numbered(members), _member_statements()),
        (_numbered(relations), _relation_statements()),
    )
    for table, statements in tables:
        for rows in table.iter_slices(_ROWS_AT_ONCE):
            rows = rows.with_columns(person_iri=iris.gather(rows["person"])).drop_nulls("person_iri")
            if "relative" in rows.columns:
                rows = rows.with_columns(relative_iri=iris.gather(rows["relative"]) + ">")
            yield triples(rows, statements)


def canonical_terms(result: Reconstruction) -> pl.DataFrame:
    """Rows of person, predicate and object: what is said of each person without inheriting."""
    tables = ((result.persons, _person_statements("")), (result.occupations, _occupation_statements()))
    numbered = pl.concat(
        triples(rows.with_columns(person_iri=pl.col("person").cast(pl.String)), statements)
        for rows, statements in tables
    )
    return numbered.select(
        "predicate", "object", person=pl.col("subject").str.strip_suffix(">").cast(pl.Int32, strict=False)
    )


def tombstone_triples(retired: pl.DataFrame, minter: Minter) -> Iterator[pl.DataFrame]:
    statements: list[Statement] = [
        (_node(), "prov:invalidatedAtTime", terms.typed(pl.col("retired_at"), "xsd:dateTime")),
        (_node(), "dcterms:isReplacedBy", "<" + terms.person_iri(minter, "successor") + ">"),
    ]
    yield triples(retired.with_columns(person_iri="<" + terms.person_iri(minter)), statements)


def _numbered(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds each row's `number` within its person, by whom the rows are sorted."""
    index = pl.int_range(pl.len())
    first = pl.when(pl.col("person").diff().ne_missing(0)).then(index).forward_fill()
    return rows.with_columns(number=(index - first + 1).cast(pl.String))


def _node(*fragment: str | pl.Expr) -> pl.Expr:
    return pl.concat_str(_person, *(pl.lit(part) if isinstance(part, str) else part for part in (*fragment, ">")))


def _person_statements(run: str) -> list[Statement]:
    person = _node()
    name = pl.when(pl.any_horizontal(pl.col("given", "patronym", "family").is_not_null())).then(_node("#name"))
    parts = {"givenName": "given", "patronym": "patronym", "surnamePrefix": "prefix", "baseSurname": "base_surname"}
    statements: list[Statement] = [
        (person, "rdf:type", "picom:PersonReconstruction"),
        (person, "rdf:type", "sdo:Person"),
        (person, "sdo:name", terms.string("name", _LANGUAGE)),
        (person, "sdo:givenName", terms.string("given", _LANGUAGE)),
        (person, "sdo:familyName", terms.string("family", _LANGUAGE)),
        (person, "pnv:hasName", name),
        (name, "rdf:type", "pnv:PersonName"),
        *((name, f"pnv:{part}", terms.string(column, _LANGUAGE)) for part, column in parts.items()),
        (person, "sdo:gender", GENDER),
        (person, "gtm:humanVerified", pl.when("is_verified").then(pl.lit(terms.literal("true", "xsd:boolean")))),
        (person, "prov:wasGeneratedBy", pl.lit(f"<{run}>")),
    ]
    for event in ("birth", "death"):
        place = pl.coalesce(terms.iri(f"{event}_place_iri"), terms.string(f"{event}_place"))
        statements += [(person, f"sdo:{event}Date", terms.date(event)), (person, f"sdo:{event}Place", place)]
    for event, number in _EVENT_TYPES.items():
        node = pl.when(pl.col(event).is_not_null()).then(_node(f"#{event}"))
        statements += [
            (person, "picom:hasLifeEvent", node),
            (node, "rdf:type", "picom:LifeEvent"),
            (node, "picom:eventType", pl.lit(f"<{TERMS}eventtypes/{number}>")),
            (node, "picom:eventDate", terms.date(event)),
        ]
    return statements


def _occupation_statements() -> list[Statement]:
    return [
        (_node(), "sdo:hasOccupation", value) for value in (terms.string("occupation"), terms.iri("occupation_iri"))
    ]


def _member_statements() -> list[Statement]:
    derivation = _node("#d-", pl.col("number"))

    def score(column: str) -> pl.Expr:
        return terms.typed(shown_score(column), "xsd:decimal")

    return [
        (_node(), "prov:wasDerivedFrom", terms.iri("iri")),
        (_node(), "prov:qualifiedDerivation", derivation),
        (derivation, "rdf:type", "prov:Derivation"),
        (derivation, "prov:entity", terms.iri("iri")),
        (derivation, "gtm:confidence", score("confidence")),
        (derivation, "gtm:minEdgeScore", score("weakest")),
    ]


def _relation_statements() -> list[Statement]:
    relation, relative = pl.col("relation"), pl.col("relative_iri")
    predicate = "<" + relation.str.replace_many({f"{prefix}:": PREFIXES[prefix] for prefix in ("sdo", "picom")}) + ">"
    is_self, is_disputed = pl.col("person") == pl.col("relative"), pl.col("is_disputed")
    node = pl.when(~is_self & (relation != CHILD)).then(_node("#r-", pl.col("number")))
    return [
        (pl.when(~is_self & ~is_disputed).then(_node()), predicate, relative),
        (pl.when(is_disputed & (relation != CHILD)).then(_node()), "recon:disputedParent", relative),
        (pl.when(is_self).then(_node()), "recon:selfReference", predicate),
        (_node(), "recon:relation", node),
        (node, "recon:property", predicate),
        (node, "recon:relative", relative),
        (node, "recon:support", terms.typed(pl.col("support"), "xsd:integer")),
    ]
