"""Runs the extraction queries over a source's triples.

Each query matches single triples, so it can run on one small memory store after another. That is five times as fast
as on the store on disk, where every term of an answer is a random read.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator

import polars as pl
from pyoxigraph import RdfFormat, Store

from recon.graph.results import answer_rows, node, read_terms, select_terms, text
from recon.normalise.statements import Statements
from recon.queries import read_queries
from recon.vocab import HTTP_SCHEMA, PREFIXES, shorten

# Small enough for the processor's cache.
_STORE_BYTES = 1 << 20


def extraction_version() -> str:
    """Changes when the queries do, and then cached extractions are stale."""
    return hashlib.sha256("".join(read_queries("extract").values()).encode()).hexdigest()[:16]


def extract(chunks: Iterable[bytes]) -> tuple[Statements, dict[str, int]]:
    """What recon reads of N-Triples without blank nodes, and how often each predicate that it ignores is used."""
    queries, census = list(read_queries("extract").values()), read_queries("report")["predicates"]
    parts, used = [], Counter[str]()
    for chunk in chunks:
        answers, counted = [], []
        for store in _small_stores(chunk.replace(f"<{HTTP_SCHEMA}".encode(), f"<{PREFIXES['sdo']}".encode())):
            answers += [answer_rows(store, query) for query in queries]
            counted.append(answer_rows(store, census))
        parts.append(_statements(read_terms(answers, ("node", "field", "value"))))
        used += _totals(read_terms(counted, ("predicate", "count")))
    understood = set(re.findall(r"\w+:[\w-]+", re.sub(r"#.*", "", "".join(queries))))
    ignored = {shorten(iri): count for iri, count in used.items() if shorten(iri) not in understood}
    return Statements.union(parts or [_statements(read_terms([], ("node", "field", "value")))]), ignored


def _small_stores(chunk: bytes) -> Iterator[Store]:
    start = 0
    while start < len(chunk):
        stop, store = chunk.find(b"\n", start + _STORE_BYTES) + 1 or len(chunk), Store()
        store.load(chunk[start:stop], RdfFormat.N_TRIPLES, lenient=True)
        yield store
        start = stop


def _statements(terms: pl.DataFrame) -> Statements:
    value, field = pl.col("value"), pl.col("field").str.strip_chars('"').cast(pl.Categorical)
    rows = terms.lazy().select(field, node=node(pl.col("node")), target=node(value), text=text(value).str.strip_chars())
    return Statements.from_terms(rows.filter(pl.col("text").ne_missing("")).collect())


def _totals(terms: pl.DataFrame) -> Counter[str]:
    rows = terms.select(iri=node(pl.first()), count=pl.last().cast(pl.Int64)).drop_nulls()
    return Counter(dict(rows.group_by("iri").sum().iter_rows()))


def count_classes(store: Store, graph: str) -> dict[str, int]:
    return dict(_totals(select_terms(store, read_queries("report")["classes"], [graph])).most_common())
