"""A user's SPARQL query, over the union of the graphs."""

import re
from typing import IO

import polars as pl
from pyoxigraph import QueryBoolean, QueryResultsFormat, QuerySolutions, QueryTriples, RdfFormat, Store, serialize

from recon.errors import InputError
from recon.graph.results import node, terms_of, text
from recon.queries import split_prologue
from recon.vocab import PREFIXES, QUERY_PREFIXES

Answer = QuerySolutions | QueryBoolean | QueryTriples
_NOT_SYNTAX = r"""<[^\s<>]*>|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#[^\n]*"""


def _answer(store: Store, query: str) -> Answer:
    if re.match(
        r"(INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|ADD|MOVE|COPY|WITH)\b", split_prologue(query)[1], re.IGNORECASE
    ):
        raise InputError("The store is read-only for queries. Change it with `recon load`, `unload` and `link`.")
    names_dataset = re.search(r"(?<![\w?$:-])FROM(?![\w:-])", re.sub(_NOT_SYNTAX, " ", query), re.IGNORECASE)
    try:
        return store.query(query, prefixes=QUERY_PREFIXES, use_default_graph_as_union=not names_dataset)
    except SyntaxError as error:
        raise InputError(f"The query is not valid SPARQL: {' '.join(str(error).split())[:300]}") from error


def query_table(store: Store, query: str) -> pl.DataFrame:
    """The answer as text: a column per variable, `ask` for ASK, or the triples of CONSTRUCT and DESCRIBE."""
    answer = _answer(store, query)
    if isinstance(answer, QueryBoolean):
        return pl.DataFrame({"ask": [str(bool(answer)).lower()]})
    if isinstance(answer, QueryTriples):
        rows = [tuple(map(str, triple)) for triple in answer]
        terms = pl.DataFrame(rows, dict.fromkeys(("subject", "predicate", "object"), pl.String), orient="row")
    else:
        terms = terms_of(answer)
    return terms.select(pl.coalesce(node(pl.col(name)), text(pl.col(name)), name).alias(name) for name in terms.columns)


def write_answer(store: Store, query: str, output: IO[bytes], extension: str) -> None:
    """Writes the answer in a standard format, named by its file extension."""
    answer = _answer(store, query)
    if isinstance(answer, QueryTriples):
        syntax = RdfFormat.from_extension({"json": "jsonld", "xml": "rdf"}.get(extension, extension))
        if not syntax:
            raise InputError(f"This query gives triples, which {extension} cannot hold. Choose ttl, nt or json.")
        serialize(answer, output, syntax, prefixes=PREFIXES if syntax == RdfFormat.TURTLE else None)
    elif results := QueryResultsFormat.from_extension(extension):
        answer.serialize(output, results)
    else:
        raise InputError(f"Only CONSTRUCT and DESCRIBE give {extension}. Choose csv, tsv, json or xml.")
