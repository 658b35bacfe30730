"""Says which family tree each person is in: their named graph, or else their file."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import IO

from pyoxigraph import NamedNode, Quad, RdfFormat, Triple, parse, serialize

from recon.loaders.rdf import CHUNK_TRIPLES
from recon.vocab import expand, term

_OBSERVATION, _IN_TREE = NamedNode(expand("picom:PersonObservation")), NamedNode(expand("recon:inTree"))
_PERSONS = re.compile(rf"^(\S+) \S+ {re.escape(str(_OBSERVATION))} \.$".encode(), re.MULTILINE)


def read_graphs_as_trees(stream: IO[bytes], syntax: RdfFormat, base_iri: str) -> Iterator[bytes]:
    def with_trees(quads: Iterator[Quad]) -> Iterator[Triple]:
        for quad in quads:
            yield quad.triple
            if quad.object == _OBSERVATION and isinstance(quad.graph_name, NamedNode):
                yield Triple(quad.subject, _IN_TREE, quad.graph_name)

    triples = with_trees(parse(stream, syntax, base_iri=base_iri))
    while chunk := serialize(islice(triples, CHUNK_TRIPLES), format=RdfFormat.N_TRIPLES):
        yield chunk


def with_file(chunk: bytes, iri: str) -> bytes:
    ending = f" {term('recon:inFile')} <{iri}> .\n".encode()
    return chunk + b"".join(person + ending for person in _PERSONS.findall(chunk))
