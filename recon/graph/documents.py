"""What a web page asks of the store: the triples about one resource, and the links of some sources."""

import re
from collections import defaultdict
from collections.abc import Sequence

import polars as pl
from pyoxigraph import Literal, NamedNode, QuerySolutions, Store

from recon.graph.results import node, terms_of, text
from recon.queries import read_queries

_QUERIES = read_queries("pages")


def triples_about(store: Store, iri: str, graph: str) -> bytes:
    """N-Triples about an IRI and about its fragments."""
    lines, subjects = [], [NamedNode(iri)]
    for subject in subjects:
        for quad in store.quads_for_pattern(subject, None, None, NamedNode(graph)):
            lines.append(f"{quad.triple} .\n")
            if (
                isinstance(part := quad.object, NamedNode)
                and part.value.startswith(f"{iri}#")
                and subject == subjects[0]
            ):
                subjects.append(part)
    return "".join(sorted(lines)).encode()


def source_links(store: Store, observations: Sequence[str]) -> dict[tuple[str, str], list[str]]:
    """By observation and kind: the `title`, `url` and `scan` values of its sources."""
    found = defaultdict(list)
    for observation, kind, value in _about(store, "source_links", observations):
        if isinstance(value, Literal | NamedNode):
            found[observation.value, kind.value].append(value.value)
    return found


def images(store: Store, observations: Sequence[str] | None) -> pl.DataFrame:
    """Rows of an observation's iri, and the image, width and height of a scan. None stands for all."""
    terms = terms_of(_about(store, "images", observations))
    values = terms.select(pl.coalesce(node(pl.col(name)), text(pl.col(name))).alias(name) for name in terms.columns)
    return values.rename({"observation": "iri"}).with_columns(pl.col("width", "height").cast(pl.UInt32, strict=False))


def _about(store: Store, name: str, observations: Sequence[str] | None) -> QuerySolutions:
    if observations is None:
        query = re.sub(r"VALUES .*", "", _QUERIES[name])
    else:
        query = _QUERIES[name].replace("{ }", f"{{ {' '.join(str(NamedNode(iri)) for iri in observations)} }}")
    rows = store.query(query, use_default_graph_as_union=True)
    assert isinstance(rows, QuerySolutions)
    return rows


def graph_names(store: Store) -> list[str]:
    return sorted(graph.value for graph in store.named_graphs())
