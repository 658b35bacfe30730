"""Media types by file extension, and which of them a client takes."""

import io
from collections.abc import Mapping

import mimeparse
from fastapi import HTTPException, Request, Response

from recon.graph.store import convert

TABLES = {
    "json": "application/sparql-results+json",
    "xml": "application/sparql-results+xml",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
}
TRIPLES = {
    "ttl": "text/turtle",
    "nt": "application/n-triples",
    "jsonld": "application/ld+json",
    "rdf": "application/rdf+xml",
}
DOCUMENTS = {"html": "text/html"} | TRIPLES
_OTHER_NAMES = {"jsonld": "json", "rdf": "xml"}
_PLAIN_TYPES = {"json": "application/json", "xml": "application/xml"}


def by_name(offers: Mapping[str, str], name: str) -> str | None:
    """`json` also means JSON-LD, and `xml` RDF/XML."""
    return next((extension for extension in offers if name in (extension, _OTHER_NAMES.get(extension))), None)


def preferred(offers: Mapping[str, str], request: Request) -> str | None:
    """The extension that the Accept header likes best. Ties go to the first."""
    plain = {kind: extension for name, kind in _PLAIN_TYPES.items() if (extension := by_name(offers, name))}
    extensions = {kind: extension for extension, kind in offers.items()} | plain
    try:
        return extensions.get(mimeparse.best_match(reversed(extensions), request.headers.get("accept") or "*/*"))
    except ValueError as error:
        raise HTTPException(400, "The Accept header cannot be read.") from error


def not_acceptable() -> HTTPException:
    return HTTPException(406, f"This document is available as {', '.join(DOCUMENTS.values())}.")


def rdf_response(ntriples: bytes, extension: str, status: int = 200) -> Response:
    convert([ntriples], output := io.BytesIO(), extension)
    return Response(output.getvalue(), status, {"Vary": "Accept"}, TRIPLES[extension])
