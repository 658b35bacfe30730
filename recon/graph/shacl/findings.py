"""Runs one compiled check."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import polars as pl
from pyoxigraph import NamedNode, QuerySolutions, Store
lazy import networkx

from recon.graph.results import select_terms

MOST_EXAMPLES = 1000


@dataclass(frozen=True)
class Check:
    pattern: str
    shape: str | None
    path: str | None
    component: str
    severity: str
    message: str
    prologue: str = ""
    # For a search for cycles, in which `pattern` gives the edges: the pattern of the targets.
    cycles_of: str | None = None


@dataclass(frozen=True)
class Finding:
    """All results of one constraint. Terms are N-Triples; `examples` has the focus node and value of the first."""

    shape: str | None
    path: str | None
    component: str
    severity: str
    message: str
    count: int
    examples: list[tuple[str, str | None]]


def run_check(store: Store, check: Check, graphs: Sequence[str]) -> Finding:
    query = f"SELECT DISTINCT ?this ?value WHERE {{ {check.pattern} }}"
    examples: list[tuple[str, str | None]]
    if check.cycles_of:
        if nodes := _on_cycles(select_terms(store, query, graphs)):
            targets = select_terms(store, f"SELECT DISTINCT ?this {{ {check.cycles_of} }}", graphs)["this"]
            nodes = sorted(targets.filter(targets.is_in(nodes)))
        count, examples = len(nodes), [(node, None) for node in nodes[:MOST_EXAMPLES]]
    else:
        solutions = store.query(check.prologue + query, default_graph=[NamedNode(graph) for graph in graphs])
        assert isinstance(solutions, QuerySolutions)
        examples = [(str(row[0]), row[1] and str(row[1])) for row in islice(solutions, MOST_EXAMPLES)]
        if (count := len(examples)) == MOST_EXAMPLES:
            count = int(
                select_terms(store, f"{check.prologue} SELECT (COUNT(*) AS ?count) {{ {query} }}", graphs).item()
            )
    return Finding(check.shape, check.path, check.component, check.severity, check.message, count, examples)


def _on_cycles(edges: pl.DataFrame) -> list[str]:
    """Peels off the nodes that nothing leads to or from, so that networkx sees only the few that remain."""
    this, value, before = pl.col("this"), pl.col("value"), -1
    for _ in range(100):
        before, edges = edges.height, edges.filter(this.is_in(value.implode()), value.is_in(this.implode()))
        if edges.height == before:
            break
    if edges.is_empty():
        return []
    graph: networkx.DiGraph[str] = networkx.DiGraph(edges.iter_rows())
    groups = networkx.strongly_connected_components(graph)
    return sorted(node for group in groups for node in group if len(group) > 1 or graph.has_edge(node, node))
