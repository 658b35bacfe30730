"""Runs the extraction queries over a source's triples.

Each query matches single triples, so it can run on one small memory store after another. That is five times as fast
as on the store on disk, where every term of an answer is a random read.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl
from pyoxigraph import RdfFormat, Store

from recon.graph.results import answer_rows, node, read_terms, text
from recon.normalise.statements import Statements, write_pieces
from recon.queries import read_queries
from recon.vocab import HTTP_SCHEMA, PREFIXES, shorten

# Small enough for the processor's cache.
_STORE_BYTES = 1 << 20


def extraction_version() -> str:
    """Changes when the queries do, and then cached extractions are stale."""
    return hashlib.sha256("".join(read_queries("extract").values()).encode()).hexdigest()[:16]


def extract(chunks: Iterable[bytes], folder: Path, threads: int) -> dict[str, int]:
    """Writes what recon reads of N-Triples without blank nodes. Returns how often each other predicate is used."""
    queries, census = list(read_queries("extract").values()), read_queries("report")["predicates"]
    counts = []

    def of_chunk(chunk: bytes) -> Statements:
        answers, counted = [], []
        for store in _small_stores(_with_one_schema(chunk)):
            answers += [answer_rows(store, query) for query in queries]
            counted.append(answer_rows(store, census))
        counts.append(_totals(read_terms(counted, ("iri", "n"))))
        return statements_in(answers)

    def parts() -> Iterator[Statements]:
        with ThreadPoolExecutor(threads) as executor:
            # Reading waits for the queries, so that only a few chunks are in memory.
            yield from executor.map(of_chunk, chunks, buffersize=threads + 1)

    write_pieces(parts(), folder)
    used = sum(counts, Counter[str]())
    understood = set(re.findall(r"\w+:[\w-]+", re.sub(r"#.*", "", "".join(queries))))
    return {shorten(iri): count for iri, count in used.items() if shorten(iri) not in understood}


def _with_one_schema(chunk: bytes) -> bytes:
    return chunk.replace(f"<{HTTP_SCHEMA}".encode(), f"<{PREFIXES['sdo']}".encode())


def _small_stores(chunk: bytes) -> Iterator[Store]:
    start = 0
    while start < len(chunk):
        stop, store = chunk.find(b"\n", start + _STORE_BYTES) + 1 or len(chunk), Store()
        store.load(chunk[start:stop], RdfFormat.N_TRIPLES, lenient=True)
        yield store
        start = stop


def statements_in(answers: Sequence[bytes]) -> Statements:
    """From the lines of answers to the extraction queries."""
    terms = read_terms(answers, ("node", "field", "value"))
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
