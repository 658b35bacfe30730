"""The query page: the examples, and an answer whose IRIs are links."""

import json
from typing import Any

import polars as pl
from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool

from recon.queries import read_queries
from recon.vocab import shorten
from recon.web.query_pool import QueryFailed
from recon.web.sparql import run_query
from recon.web.visit import Anyone, Visit, is_web_address

router = APIRouter()
ROWS_SHOWN = 500
EXAMPLES = read_queries("examples")


@router.get("/query")
async def query_page(visit: Anyone, query: str = "", example: str = "") -> Response:
    text = query or EXAMPLES.get(example, "")
    context = {"examples": EXAMPLES, "example": example, "query": text or EXAMPLES["longest_lives"], "most": ROWS_SHOWN}
    if not text:
        return visit.page("query", answer=None, error=None, **context)
    try:
        with (await run_query(visit, {"query": text, "rows": ROWS_SHOWN + 1}))[1] as file:
            answer = json.load(file)
    except QueryFailed as error:
        return visit.page("query", error.status, answer=None, error=str(error), **context)
    return await run_in_threadpool(lambda: visit.page("query", answer=_linked(visit, answer), error=None, **context))


def _linked(visit: Visit, answer: dict[str, Any]) -> dict[str, Any]:
    """Each cell becomes a text and an address. An observation leads to its person."""
    base, iris = visit.site.base_iri, [text for row in answer["rows"] for text, is_iri in row if is_iri]
    observations = set()
    if visit.edition.is_result:
        found = visit.edition.table("observations").filter(pl.col("iri").is_in(iris), pl.col("person").is_not_null())
        observations = set(found.select("iri").collect()["iri"])

    def cell(text: str, is_iri: bool) -> tuple[str, str | None]:
        if not is_iri:
            return text, None
        if text in observations:
            return text, visit.url("/", q=text)
        if (path := text.removeprefix(base)).startswith(("person/", "run/", "agent/")) and path != text:
            return path, visit.url("/" + path.partition("#")[0])
        return shorten(text), text if is_web_address(text) else None

    return answer | {"rows": [[cell(*each) for each in row] for row in answer["rows"]]}
