"""A user's SPARQL query, over the union of the graphs."""

import re
import secrets
import string
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any

import polars as pl
from pyoxigraph import (
    NamedNode,
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    QueryTriples,
    RdfFormat,
    Store,
    serialize,
)

from recon.errors import InputError
from recon.graph.results import node, terms_of, text
from recon.queries import split_prologue
from recon.vocab import PREFIXES, QUERY_PREFIXES

Answer = QuerySolutions | QueryBoolean | QueryTriples
_NOT_SYNTAX = r"""<[^\s<>]*+>|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|#[^\n]*"""
_ESCAPED_LETTER = r"\\(?:u00|U000000)([4-7][0-9A-Fa-f])"


@dataclass(frozen=True)
class Dataset:
    """Graphs that take the place of a query's own FROM and FROM NAMED."""

    default: Sequence[str]
    named: Sequence[str]


def _has_keyword(query: str, keyword: str) -> bool:
    return bool(re.search(rf"(?i)(?<![\w?$:-]){keyword}(?![\w:-])", re.sub(_NOT_SYNTAX, " ", query)))


def answer(store: Store, query: str, dataset: Dataset | None = None) -> Answer:
    if re.match(r"(?i)(INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|ADD|MOVE|COPY|WITH)\b", split_prologue(query)[1]):
        raise InputError("The store is read-only for queries. Change it with `recon load`, `unload` and `link`.")
    try:
        if dataset:
            default, named = (list[Any](map(NamedNode, graphs)) for graphs in (dataset.default, dataset.named))
            return store.query(query, prefixes=QUERY_PREFIXES, default_graph=default, named_graphs=named)
        return store.query(query, prefixes=QUERY_PREFIXES, use_default_graph_as_union=not _has_keyword(query, "FROM"))
    except SyntaxError as error:
        raise InputError(f"The query is not valid SPARQL: {' '.join(str(error).split())[:300]}") from error
    except ValueError as error:
        raise InputError(f"A graph of the dataset has no valid IRI: {error}") from error


def refuse_service(query: str) -> None:
    """Lets Oxigraph's own parser decide: with that word renamed, a query is still valid unless it was the keyword."""
    aliases = defaultdict[str, str](lambda: "z" + "".join(secrets.choice(string.ascii_lowercase) for _ in range(6)))
    unescaped = re.sub(_ESCAPED_LETTER, lambda found: chr(int(found[1], 16)), query)
    renamed = re.sub("(?i)service", lambda found: aliases[found[0]], unescaped)
    try:
        if aliases:
            answer(Store(), renamed)
    except InputError as error:
        if _has_keyword(unescaped, "SERVICE"):
            raise InputError("SERVICE is refused: this endpoint asks no other.") from error
        raise


def as_table(found: Answer) -> pl.DataFrame:
    """The answer as text: a column per variable, `ask` for ASK, or the triples of CONSTRUCT and DESCRIBE."""
    if isinstance(found, QueryBoolean):
        return pl.DataFrame({"ask": [str(bool(found)).lower()]})
    if isinstance(found, QueryTriples):
        rows = [tuple(map(str, triple)) for triple in found]
        terms = pl.DataFrame(rows, dict.fromkeys(("subject", "predicate", "object"), pl.String), orient="row")
    else:
        terms = terms_of(found)
    return terms.select(pl.coalesce(node(pl.col(name)), text(pl.col(name)), name).alias(name) for name in terms.columns)


def preview(found: Answer, limit: int) -> dict[str, Any]:
    """The `columns`, and the first `rows`. A cell is its text, and whether that is an IRI."""
    if isinstance(found, QueryBoolean):
        return {"columns": ["ask"], "rows": [[(str(bool(found)).lower(), False)]]}
    columns = (
        ["subject", "predicate", "object"]
        if isinstance(found, QueryTriples)
        else [each.value for each in found.variables]
    )
    rows = [
        [(str(getattr(term, "value", term or "")), isinstance(term, NamedNode)) for term in row]
        for row in islice(found, limit)
    ]
    return {"columns": columns, "rows": rows}


def gives_triples(found: Answer) -> bool:
    return isinstance(found, QueryTriples)


def serialise(found: Answer, output: IO[bytes], extension: str) -> None:
    """Writes the answer in a standard format, named by its file extension."""
    if isinstance(found, QueryTriples):
        syntax = RdfFormat.from_extension({"json": "jsonld", "xml": "rdf"}.get(extension, extension))
        if not syntax:
            raise InputError(f"This query gives triples, which {extension} cannot hold. Choose ttl, nt or json.")
        serialize(found, output, syntax, prefixes=PREFIXES if syntax == RdfFormat.TURTLE else None)
    elif results := QueryResultsFormat.from_extension(extension):
        found.serialize(output, results)
    else:
        raise InputError(f"Only CONSTRUCT and DESCRIBE give {extension}. Choose csv, tsv, json or xml.")
