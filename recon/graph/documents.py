"""What a web page asks of the store: the triples about one resource, and the links of some sources."""

from collections import defaultdict
from collections.abc import Sequence

from pyoxigraph import Literal, NamedNode, QuerySolutions, Store

from recon.queries import read_queries

_SOURCE_LINKS = read_queries("pages")["source_links"]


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
    values = " ".join(str(NamedNode(iri)) for iri in observations)
    rows = store.query(_SOURCE_LINKS.replace("{ }", f"{{ {values} }}"), use_default_graph_as_union=True)
    assert isinstance(rows, QuerySolutions)
    found = defaultdict(list)
    for observation, kind, value in rows:
        if isinstance(value, Literal | NamedNode):
            found[observation.value, kind.value].append(value.value)
    return found


def graph_names(store: Store) -> list[str]:
    return sorted(graph.value for graph in store.named_graphs())
