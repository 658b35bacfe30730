"""Answers to SELECT queries as tables, without a Python loop over rows."""

from collections.abc import Sequence

import polars as pl
from pyoxigraph import NamedNode, QueryResultsFormat, QuerySolutions, Store

from recon.rdf.terms import text_of


def select_terms(store: Store, query: str, graphs: Sequence[str] | None = None) -> pl.DataFrame:
    """A column per variable, of terms as Turtle writes them. `graphs` together are the default graph."""
    solutions = store.query(query, default_graph=None if graphs is None else [NamedNode(graph) for graph in graphs])
    assert isinstance(solutions, QuerySolutions)
    return terms_of(solutions)


def terms_of(solutions: QuerySolutions) -> pl.DataFrame:
    if not solutions.variables:
        return pl.DataFrame()
    return read_terms([_rows(solutions)], [variable.value for variable in solutions.variables])


def _rows(solutions: QuerySolutions) -> bytes:
    return (solutions.serialize(format=QueryResultsFormat.TSV) or b"").partition(b"\n")[2]


def answer_rows(store: Store, query: str) -> bytes:
    """The lines of an answer without their header, for `read_terms`."""
    solutions = store.query(query)
    assert isinstance(solutions, QuerySolutions)
    return _rows(solutions)


def read_terms(rows: Sequence[bytes], columns: Sequence[str]) -> pl.DataFrame:
    lines = b"".join(["\t".join(columns).encode() + b"\n", *rows])
    return pl.read_csv(lines, separator="\t", quote_char=None, infer_schema=False)


def node(term: pl.Expr) -> pl.Expr:
    """An IRI without its brackets, a blank node's label with its `_:`, and null for anything else."""
    is_iri = term.str.starts_with("<") & ~term.str.starts_with("<<")
    return (
        pl.when(is_iri)
        .then(term.str.strip_prefix("<").str.strip_suffix(">"))
        .when(term.str.starts_with("_:"))
        .then(term)
    )


def text(term: pl.Expr) -> pl.Expr:
    """A literal's text, and null for anything else. Numbers and booleans come without quotes."""
    is_bare = ~(term.str.starts_with("<") | term.str.starts_with("_:"))
    return pl.coalesce(text_of(term), pl.when(is_bare).then(term))
