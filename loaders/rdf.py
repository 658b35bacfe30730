"""Any syntax that Oxigraph parses, read strictly."""

from collections.abc import Iterator
from itertools import islice
from operator import attrgetter
from typing import IO, Any

from pyoxigraph import RdfFormat, parse, serialize

CHUNK_TRIPLES = 100_000


def read_rdf(stream: IO[bytes] | bytes, syntax: RdfFormat, base_iri: str | None) -> Iterator[bytes]:
    """Chunks of N-Triples. Graph names are dropped, so that no file can write into another's graph or a result."""
    triples: Iterator[Any] = parse(stream, syntax, base_iri=base_iri)
    if syntax.supports_datasets:
        triples = map(attrgetter("triple"), triples)
    while chunk := serialize(islice(triples, CHUNK_TRIPLES), format=RdfFormat.N_TRIPLES):
        yield chunk
