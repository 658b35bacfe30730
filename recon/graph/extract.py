"""Runs the extraction queries over a source's triples.

Each query matches single triples, so it can run on one small memory store after another. That is five times as fast
as on the store on disk, where every term of an answer is a random read.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait

import polars as pl
from pyoxigraph import RdfFormat, Store

from recon.graph.results import answer_rows, node, read_terms, text
from recon.normalise.statements import Statements
from recon.queries import read_queries
from recon.vocab import HTTP_SCHEMA, PREFIXES, shorten

# Small enough for the processor's cache.
_STORE_BYTES = 1 << 20


def extraction_version() -> str:
    """Changes when the queries do, and then cached extractions are stale."""
    return hashlib.sha256("".join(read_queries("extract").values()).encode()).hexdigest()[:16]


def extract(chunks: Iterable[bytes], threads: int) -> tuple[Statements, dict[str, int]]:
    """What recon reads of N-Triples without blank nodes, and how often each predicate that it ignores is used."""
    queries, census = list(read_queries("extract").values()), read_queries("report")["predicates"]

    def of_chunk(chunk: bytes) -> tuple[Statements, Counter[str]]:
        answers, counted = [], []
        for store in _small_stores(chunk.replace(f"<{HTTP_SCHEMA}".encode(), f"<{PREFIXES['sdo']}".encode())):
            answers += [answer_rows(store, query) for query in queries]
            counted.append(answer_rows(store, census))
        return _statements(read_terms(answers, ("node", "field", "value"))), _totals(read_terms(counted, ("iri", "n")))

    with ThreadPoolExecutor(threads) as executor:
        futures = []
        for chunk in chunks:
            futures.append(executor.submit(of_chunk, chunk))
            # Reading waits for the queries, so that only a few chunks are in memory.
            wait(futures[-threads - 2 : -threads - 1])
    parts, counts = zip(*([future.result() for future in futures] or [of_chunk(b"")]), strict=True)
    used = sum(counts, Counter[str]())
    understood = set(re.findall(r"\w+:[\w-]+", re.sub(r"#.*", "", "".join(queries))))
    return Statements.union(parts), {
        shorten(iri): count for iri, count in used.items() if shorten(iri) not in understood
    }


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


def count_classes(chunks: Iterable[bytes]) -> dict[str, int]:
    """The commonest classes."""
    query = read_queries("report")["classes"]
    answers = [answer_rows(store, query) for chunk in chunks for store in _small_stores(chunk)]
    return dict(_totals(read_terms(answers, ("iri", "n"))).most_common(5))
