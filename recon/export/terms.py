"""N-Triples terms, for whole columns and for single values."""

from collections.abc import Iterable

import polars as pl

from recon.normalise.dates import iso, precision
from recon.vocab import term

_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t", "\0": "\\u0000"}
_DATE_TYPES = {1: term("xsd:gYear"), 2: term("xsd:gYearMonth"), 3: term("xsd:date")}


def iri(column: str) -> pl.Expr:
    return "<" + pl.col(column) + ">"


def string(column: str, language: str = "") -> pl.Expr:
    return '"' + pl.col(column).str.replace_many(_ESCAPES) + ('"@' + language if language else '"')


def typed(value: pl.Expr, datatype: str) -> pl.Expr:
    return '"' + value.cast(pl.String) + f'"^^{term(datatype)}'


def date(column: str) -> pl.Expr:
    return '"' + iso(pl.col(column)) + '"^^' + precision(pl.col(column)).replace_strict(_DATE_TYPES, default=None)


def literal(value: object, kind: str = "") -> str:
    """`kind` is a prefixed datatype, or a language after an @."""
    suffix = kind if kind.startswith("@") or not kind else f"^^{term(kind)}"
    return '"' + str(value).translate(str.maketrans(_ESCAPES)) + '"' + suffix


def describe(subject: str, statements: Iterable[tuple[str, str]]) -> bytes:
    """Lines about one IRI, from pairs of a prefixed predicate and a term."""
    return "".join(f"<{subject}> {term(predicate)} {value} .\n" for predicate, value in statements).encode()
