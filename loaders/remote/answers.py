"""What a SPARQL endpoint's reply must be before recon trusts it. Servers cap answers without saying so."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPResponse
from typing import IO

from pyoxigraph import QueryResultsFormat, QuerySolutions, parse_query_results

from recon.errors import InputError
from recon.loaders.remote.requests import Incomplete
from recon.queries import split_prologue


@contextmanager
def solutions(
    response: HTTPResponse, content: bytes | IO[bytes], syntax: QueryResultsFormat
) -> Iterator[QuerySolutions]:
    """Rows are parsed as they are read, so read them within the block."""
    # Virtuoso sets this on the part of an answer that it had when its time ran out.
    if response.headers["X-SQL-State"]:
        raise Incomplete("the server ran out of time, and gave a partial answer")
    try:
        if not isinstance(answer := parse_query_results(content, syntax), QuerySolutions):
            raise Incomplete("the reply is no table")
        yield answer
    except SyntaxError as error:
        raise Incomplete(f"the reply is no whole SPARQL result ({error.msg})") from error


def counting(query: str) -> str:
    prologue, select = split_prologue(query)
    return f"{prologue} SELECT (COUNT(*) AS ?count) WHERE {{ {select} }}"


def count_in(cell: str, url: str) -> int:
    """The cell is a quoted literal, or a bare number as TSV writes it."""
    if not (found := re.match(r'"\d+"|\d+', cell)):
        raise InputError(f"{url} does not count its answers, so recon cannot tell whether they are whole.")
    return int(found[0].strip('"'))
