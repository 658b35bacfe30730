"""`/sparql`: the query operation of the SPARQL 1.1 Protocol, and the service description."""

import asyncio
from collections.abc import Iterator
from typing import IO, Any
from urllib.parse import parse_qs

from fastapi import APIRouter, HTTPException, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from recon.graph.documents import graph_names
from recon.vocab import term
from recon.web.media import DOCUMENTS, TABLES, TRIPLES, by_name, preferred, rdf_response
from recon.web.visit import Anyone, Visit

QUERIES_AT_ONCE = 4
_SD = "http://www.w3.org/ns/sparql-service-description#"
_FORMATS = (
    "SPARQL_Results_JSON",
    "SPARQL_Results_XML",
    "SPARQL_Results_CSV",
    "SPARQL_Results_TSV",
    "Turtle",
    "N-Triples",
    "JSON-LD",
    "RDF_XML",
)
_READ_ONLY = "This endpoint is read-only."
router = APIRouter()


def new_turns() -> asyncio.Semaphore:
    return asyncio.Semaphore(QUERIES_AT_ONCE)


async def run_query(visit: Visit, job: dict[str, Any]) -> tuple[str, IO[bytes]]:
    """Waits for a turn without holding a thread, so that slow queries never hold up the pages."""
    turns: asyncio.Semaphore = visit.request.app.state.query_turns
    try:
        await asyncio.wait_for(turns.acquire(), visit.site.options.query_seconds)
    except TimeoutError:
        raise HTTPException(503, "Too many queries are running. Try again later.", {"Retry-After": "10"}) from None
    try:
        return await run_in_threadpool(lambda: visit.view.queries.run(job))
    finally:
        turns.release()


@router.api_route("/sparql", methods=["GET", "POST"])
async def sparql(visit: Anyone) -> Response:
    given = await _parameters(visit)
    if "update" in given:
        raise HTTPException(400, _READ_ONLY)
    if not given and visit.request.method == "GET":
        return await run_in_threadpool(_describe, visit)
    if len(given.get("query", ())) != 1:
        raise HTTPException(400, "Give exactly one query.")
    job = {
        "query": given["query"][0],
        "default": given.get("default-graph-uri", []),
        "named": given.get("named-graph-uri", []),
    }
    for kind, offers in (("for_tables", TABLES), ("for_triples", TRIPLES)):
        job[kind] = by_name(offers, given.get("format", [""])[0]) or preferred(offers, visit.request) or ""
    extension, answer = await run_query(visit, job)
    headers = {"Vary": "Accept", "Content-Disposition": f'inline; filename="answer.{extension}"'}
    return StreamingResponse(_chunks(answer), headers=headers, media_type=(TABLES | TRIPLES)[extension])


async def _parameters(visit: Visit) -> dict[str, list[str]]:
    request = visit.request
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    try:
        query = request.scope["query_string"].decode()
        if request.method == "GET":
            return parse_qs(query, errors="strict")
        body = (await request.body()).decode()
        if kind == "application/x-www-form-urlencoded":
            return parse_qs(f"{query}&{body}", errors="strict")
        given = parse_qs(query, errors="strict")
    except UnicodeError as error:
        raise HTTPException(400, "A query must be UTF-8.") from error
    if kind not in ("application/sparql-query", "application/sparql-update"):
        raise HTTPException(415, "Post a query as application/sparql-query, or as a form.")
    given.setdefault(kind.removeprefix("application/sparql-"), []).append(body)
    return given


def _chunks(answer: IO[bytes]) -> Iterator[bytes]:
    with answer:
        while chunk := answer.read(1 << 20):
            yield chunk


def _describe(visit: Visit) -> Response:
    extension = preferred(TRIPLES | DOCUMENTS, visit.request) or "ttl"
    if extension == "html":
        return visit.go(visit.url("/query"))
    endpoint = f"<{visit.request.url.replace(path=visit.url('/sparql'))}>"
    lines = [
        (endpoint, term("rdf:type"), f"<{_SD}Service>"),
        (endpoint, f"<{_SD}endpoint>", endpoint),
        (endpoint, f"<{_SD}supportedLanguage>", f"<{_SD}SPARQL11Query>"),
        (endpoint, f"<{_SD}feature>", f"<{_SD}UnionDefaultGraph>"),
        *((endpoint, f"<{_SD}resultFormat>", f"<http://www.w3.org/ns/formats/{name}>") for name in _FORMATS),
        (endpoint, f"<{_SD}defaultDataset>", "_:dataset"),
        ("_:dataset", term("rdf:type"), f"<{_SD}Dataset>"),
        ("_:dataset", f"<{_SD}defaultGraph>", "_:union"),
        ("_:union", term("rdf:type"), f"<{_SD}Graph>"),
    ]
    for number, graph in enumerate(graph_names(visit.view.graphs.store)):
        lines += [
            ("_:dataset", f"<{_SD}namedGraph>", f"_:graph{number}"),
            (f"_:graph{number}", f"<{_SD}name>", f"<{graph}>"),
        ]
    return rdf_response("".join(" ".join(line) + " .\n" for line in lines).encode(), extension)
