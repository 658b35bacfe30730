"""The URIs of persons, runs and agents. Each leads to a document; a retired one to its successor, or to nothing."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl
from fastapi import APIRouter, Response

from recon.errors import NotFound
from recon.export.provenance import agent_provenance, run_provenance
from recon.graph.documents import triples_about
from recon.pipeline.lookup import adopted_ids
from recon.rdf.terms import person_iri
from recon.vocab import RESULT_GRAPHS
from recon.web.media import DOCUMENTS, by_name, not_acceptable, preferred, rdf_response
from recon.web.pages.person import person_page
from recon.web.visit import UNKNOWN_ADDRESS, Anyone, Visit

router = APIRouter()


@dataclass(frozen=True)
class Resource:
    triples: Callable[[], bytes]
    page: Callable[[], Response]
    is_gone: bool = False
    successor: str | None = None


def _person(visit: Visit, name: str) -> Resource:
    minter, store = visit.minter, visit.view.graphs.store
    living, retired = (
        visit.edition.rows(each, "id", [name]).with_columns(iri=person_iri(minter)) for each in ("persons", "retired")
    )
    if living.is_empty() and retired.is_empty():
        raise NotFound(UNKNOWN_ADDRESS)
    iri = (living if living.height else retired)["iri"][0]
    if living.height:
        return Resource(
            lambda: triples_about(store, iri, minter.graph("reconstructions")), lambda: person_page(visit, name)
        )
    return Resource(
        lambda: triples_about(store, iri, minter.graph("tombstones")),
        lambda: visit.page("tombstone", 410, iri=iri, when=retired["retired_at"][0]),
        is_gone=True,
        successor=retired["successor"][0],
    )


def _run(visit: Visit, name: str) -> Resource:
    """Earlier runs stay, since published files name them."""
    is_number = name.isascii() and name.isdecimal() and len(name) < 10 and name[0] != "0"
    if not (run := is_number and int(name) <= visit.edition.run["number"] and visit.site.ledger.run(int(name))):
        raise NotFound(UNKNOWN_ADDRESS)
    minter = visit.minter
    return Resource(lambda: run_provenance(run, minter), lambda: visit.page("run", run=run, iri=minter.run(int(name))))


def _agent(visit: Visit, name: str) -> Resource:
    minter, version = visit.minter, name.removeprefix("recon-")
    if version == name or version not in visit.site.ledger.versions():
        raise NotFound(UNKNOWN_ADDRESS)
    return Resource(
        lambda: agent_provenance(version, minter),
        lambda: visit.page("agent", version=version, iri=minter.agent(version)),
    )


_KINDS = {"person": _person, "run": _run, "agent": _agent}


def _resolve(visit: Visit, kind: str, file: str, is_document: bool) -> Response:
    stem, _, ending = file.rpartition(".")
    extension = by_name(DOCUMENTS, ending) if stem else None
    name, suffix = (stem, f".{ending}") if extension else (file, "")
    if kind not in _KINDS:
        raise NotFound(UNKNOWN_ADDRESS)
    found = _KINDS[kind](visit, name)
    if found.successor:
        return visit.go(visit.url(f"{'/doc' * is_document}/{kind}/{found.successor}{suffix}"), 301)
    if not (is_document or found.is_gone):
        return visit.go(visit.url(f"/doc/{kind}/{file}"))
    extension = extension or preferred(DOCUMENTS, visit.request) or ("ttl" if found.is_gone else None)
    if not extension:
        raise not_acceptable()
    response = (
        found.page() if extension == "html" else rdf_response(found.triples(), extension, 410 if found.is_gone else 200)
    )
    response.headers["Vary"] = "Accept, Accept-Language"
    return response


@router.get("/doc/{kind}/{file}")
def document(visit: Anyone, kind: str, file: str) -> Response:
    return _resolve(visit, kind, file, True)


@router.get("/graph/{name}")
def graph(visit: Anyone, name: str) -> Response:
    """The service description is the document of a graph."""
    if name not in RESULT_GRAPHS:
        raise NotFound(UNKNOWN_ADDRESS)
    return visit.go(visit.url("/sparql"))


@router.get("/person/{file}")
@router.get("/run/{file}")
@router.get("/agent/{file}")
def uri(visit: Anyone, file: str) -> Response:
    return _resolve(visit, visit.path.split("/")[1], file, False)


@router.get("/{path:path}")
def adopted_uri(visit: Anyone, path: str) -> Response:
    """An adopted URI has a path of its own. This route takes whatever is left, so it comes last."""
    asked = visit.request.scope["raw_path"].decode(errors="replace")
    test = pl.col("adopted").str.strip_suffix(asked).str.contains(r"^https?://[^/]+$") & pl.col(
        "adopted"
    ).str.ends_with(asked)
    if not visit.edition.is_result or not (ids := adopted_ids(visit.edition, test)):
        raise NotFound(UNKNOWN_ADDRESS)
    return _resolve(visit, "person", ids[0], False)
