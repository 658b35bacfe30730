"""N-Triples terms and triples, for whole columns and for single values."""

import hashlib
from collections.abc import Iterable

import polars as pl

from recon.normalise.dates import iso, precision
from recon.vocab import Minter, term

_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t", "\0": "\\u0000"}
_UNESCAPES = {escape: letter for letter, escape in _ESCAPES.items()}
Statement = tuple[pl.Expr, str | pl.Expr, str | pl.Expr]
_DATE_TYPES = {1: term("xsd:gYear"), 2: term("xsd:gYearMonth"), 3: term("xsd:date")}


def iri(column: str) -> pl.Expr:
    return "<" + pl.col(column) + ">"


def person_iri(minter: Minter, column: str = "id") -> pl.Expr:
    """An adopted IRI stays as it was published. It stands in the column `adopted`, or `successor_adopted`."""
    return pl.coalesce(f"{column}_adopted".removeprefix("id_"), minter.persons + pl.col(column))


def string(column: str | pl.Expr, language: str = "") -> pl.Expr:
    text = pl.col(column) if isinstance(column, str) else column
    return '"' + text.str.replace_many(_ESCAPES) + ('"@' + language if language else '"')


def typed(value: pl.Expr, datatype: str) -> pl.Expr:
    return '"' + value.cast(pl.String) + f'"^^{term(datatype)}'


def date(column: str) -> pl.Expr:
    return '"' + iso(pl.col(column)) + '"^^' + precision(pl.col(column)).replace_strict(_DATE_TYPES, default=None)


def triples(rows: pl.DataFrame, statements: Iterable[Statement]) -> pl.DataFrame:
    """Subject, predicate and object of each statement about each row that has all three. Text is a prefixed name."""

    def as_term(value: str | pl.Expr) -> pl.Expr:
        return pl.lit(term(value)) if isinstance(value, str) else value

    parts = (
        rows.lazy().select(subject=subject, predicate=as_term(verb), object=as_term(value))
        for subject, verb, value in statements
    )
    return pl.concat(parts).drop_nulls().collect()


def text_of(term: pl.Expr) -> pl.Expr:
    """The text of a quoted literal, and null for anything else."""
    quoted = term.str.strip_prefix('"').str.replace(r'"[^"]*$', "").str.replace_many(_UNESCAPES)
    return pl.when(term.str.starts_with('"')).then(quoted)


def digests(texts: pl.Series) -> pl.Series:
    """For minted IRIs. The hash of polars would change with its version."""
    return pl.Series([hashlib.sha256(text.encode()).hexdigest()[:32] for text in texts], dtype=pl.String)


def literal(value: object, kind: str = "") -> str:
    """`kind` is a prefixed datatype, or a language after an @."""
    suffix = kind if kind.startswith("@") or not kind else f"^^{term(kind)}"
    return '"' + str(value).translate(str.maketrans(_ESCAPES)) + '"' + suffix


def describe(subject: str, statements: Iterable[tuple[str, str]]) -> bytes:
    """Lines about one IRI, from pairs of a prefixed predicate and a term."""
    return "".join(f"<{subject}> {term(predicate)} {value} .\n" for predicate, value in statements).encode()
