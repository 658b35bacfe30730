"""Asks a SPARQL endpoint the extraction queries, for a source that is too large to copy.

A blank node's label holds only within one answer, so all rows that have one come in a single answer of their own.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from urllib.parse import urlencode

from pyoxigraph import QueryResultsFormat

from recon.errors import InputError
from recon.loaders.remote.answers import count_in, counting, solutions
from recon.loaders.remote.requests import Incomplete, get, persistently
from recon.queries import split_prologue
from recon.vocab import HTTP_SCHEMA

BLANK_NODES = "blank_nodes"
_CHUNK_BYTES = 1 << 25
_ACCEPTED = "text/tab-separated-values, application/sparql-results+json;q=0.5"
_HAS_BLANK = "isBlank(?node) || COALESCE(isBlank(?value), false)"
_SCHEMA_ROW = re.compile(r'\(sdo:(\w+) ("[^"]+")\)')


def endpoint_queries(queries: Mapping[str, str]) -> dict[str, str]:
    """The same rows as `queries` give, also where the data says http://schema.org."""
    split = {
        name: split_prologue(_SCHEMA_ROW.sub(rf"\g<0> (<{HTTP_SCHEMA}\1> \2)", query))
        for name, query in queries.items()
    }
    prefixes = "".join(
        dict.fromkeys(chain.from_iterable(re.findall(r"(?m)^PREFIX .*\n", query) for query in queries.values()))
    )
    patterns = {name: select[select.index("{") :] for name, (_, select) in split.items()}
    tests = dict.fromkeys(patterns, f"!({_HAS_BLANK})") | {BLANK_NODES: _HAS_BLANK}
    patterns[BLANK_NODES] = " UNION ".join(patterns.values())
    return {
        name: f"{prefixes}SELECT ?node ?field ?value WHERE {{ {patterns[name]} FILTER({tests[name]}) }}"
        for name in patterns
    }


def answer_chunks(url: str, query: str, file: Path, tell: Callable[[str], None]) -> Iterator[bytes]:
    """The lines of a whole answer, which waits in `file`, without their header."""
    _fetch(url, counting(query), file, tell)
    if not (total := count_in(file.read_text("utf-8").partition("\n")[2], url)):
        file.unlink()
        return
    _fetch(url, query, file, tell)
    rows = 0
    with file.open("rb") as lines:
        lines.readline()
        while chunk := lines.read(_CHUNK_BYTES) + lines.readline():
            rows += chunk.count(b"\n")
            yield chunk
    file.unlink()
    if rows != total:
        raise InputError(
            f"{url} counts {total:,} rows but gave {rows:,}. Nothing was loaded. Lift the server's limit on "
            "rows and time, or load without --in-place, which asks in small batches."
        )


def _fetch(url: str, query: str, file: Path, tell: Callable[[str], None]) -> None:
    def attempt() -> None:
        with (
            get(url, {"Accept": _ACCEPTED}, urlencode({"query": query}).encode()) as response,
            file.open("wb") as output,
        ):
            syntax = QueryResultsFormat.from_media_type(response.headers.get_content_type())
            if syntax not in (QueryResultsFormat.TSV, QueryResultsFormat.JSON, QueryResultsFormat.XML):
                raise InputError(f"{url} answers with {response.headers.get_content_type()}. Is it a SPARQL endpoint?")
            with solutions(response, response, syntax) as answer:
                answer.serialize(output, QueryResultsFormat.TSV)
            if response.length:
                raise Incomplete("the reply was cut short")

    persistently(url, attempt, tell, "Is it a SPARQL endpoint?", "Nothing was loaded.")
