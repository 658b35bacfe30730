"""Namespaces, and the IRIs that recon mints."""

from dataclasses import dataclass
from functools import cache
from urllib.parse import quote

PREFIXES = {
    "dcterms": "http://purl.org/dc/terms/",
    "geo": "http://www.opengis.net/ont/geosparql#",
    "gtm": "https://www.goudatijdmachine.nl/def#",
    "o": "http://omeka.org/s/vocabs/o#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "picom": "https://personsincontext.org/model#",
    "pnv": "https://w3id.org/pnv#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "recon": "urn:recon:vocab:",
    "rico": "https://www.ica.org/standards/RiC/ontology#",
    "sdo": "https://schema.org/",
    "sh": "http://www.w3.org/ns/shacl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
QUERY_PREFIXES = PREFIXES | {"pico": PREFIXES["picom"], "schema": PREFIXES["sdo"]}
HTTP_SCHEMA = "http://schema.org/"
SOURCES_GRAPH = "urn:recon:sources"
RESULT_GRAPHS = ("reconstructions", "tombstones", "validation", "verdicts")
AGENT = "urn:recon:agent:"
MINTED_OBSERVATION, MINTED_RECORD = "urn:recon:observation:", "urn:recon:record:"
TERMS = "https://terms.personsincontext.org/"


def expand(name: str) -> str:
    """The IRI of a prefixed name such as `sdo:name`."""
    prefix, local = name.split(":", 1)
    return PREFIXES[prefix] + local


@cache
def term(name: str) -> str:
    """A prefixed name as an N-Triples term."""
    return f"<{expand(name)}>"


def shorten(iri: str) -> str:
    """The prefixed name of an IRI in a known namespace, else the IRI."""
    for prefix, namespace in PREFIXES.items():
        if iri.startswith(namespace):
            return f"{prefix}:{iri.removeprefix(namespace)}"
    return iri


def source_graph(name: str) -> str:
    """A source's graph. It is free of the base IRI, so that changing the base reloads nothing."""
    return f"urn:recon:source:{quote(name)}"


@dataclass(frozen=True)
class Minter:
    """The IRIs of results under one base."""

    base: str

    @property
    def persons(self) -> str:
        return f"{self.base}person/"

    @property
    def dataset(self) -> str:
        return f"{self.base}dataset"

    def graph(self, name: str) -> str:
        return f"{self.base}graph/{name}"

    def agent(self, version: str) -> str:
        return f"{self.base}agent/recon-{version}"

    def run(self, number: int) -> str:
        return f"{self.base}run/{number}"
