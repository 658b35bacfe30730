"""Runs the extraction queries over one source's graph."""

import hashlib
import re
from concurrent.futures import ThreadPoolExecutor

import polars as pl
from pyoxigraph import Store

from recon.graph.results import node, select_terms, text
from recon.normalise.statements import Statements
from recon.queries import read_queries
from recon.vocab import HTTP_SCHEMA, PREFIXES, shorten


def extraction_version() -> str:
    """Changes when the queries do, and then cached extractions are stale."""
    return hashlib.sha256("".join(read_queries("extract").values()).encode()).hexdigest()[:16]


def extract(store: Store, graph: str, threads: int) -> tuple[Statements, dict[str, int]]:
    """What recon reads of a graph, and how often each predicate that it ignores is used."""
    queries = list(read_queries("extract").values())
    understood = set(re.findall(r"\w+:[\w-]+", re.sub(r"#.*", "", "".join(queries))))
    queries += [query.replace(PREFIXES["sdo"], HTTP_SCHEMA) for query in queries if PREFIXES["sdo"] in query]

    def rows_of(number: int) -> pl.DataFrame:
        query = queries[number] if HTTP_SCHEMA not in queries[number] else _only_schema(queries[number])
        value = pl.col("value")
        found = select_terms(store, query, [graph]).lazy()
        field = pl.col("field").str.strip_chars('"').cast(pl.Categorical)
        return found.select(
            field, node=node(pl.col("node")), target=node(value), text=text(value).str.strip_chars()
        ).collect()

    with ThreadPoolExecutor(threads) as executor:
        census = executor.submit(counts, store, "predicates", graph)
        rows = pl.concat(executor.map(rows_of, range(len(queries))))
    used = ((shorten(iri.replace(HTTP_SCHEMA, PREFIXES["sdo"])), count) for iri, count in census.result().items())
    ignored = {name: count for name, count in used if name not in understood}
    return Statements.from_terms(rows.filter(pl.col("text").ne_missing(""))), ignored


def _only_schema(query: str) -> str:
    """Without the rows of VALUES that the `https` form of the query has asked for already."""
    return re.sub(r"(?m)^ +\((?!sdo:).*\n", "", query)


def counts(store: Store, report: str, graph: str) -> dict[str, int]:
    """The answer to a query in `report/` that counts IRIs."""
    found = select_terms(store, read_queries("report")[report], [graph])
    return dict(found.select(node(pl.first()), pl.last().cast(pl.Int64)).drop_nulls().iter_rows())
