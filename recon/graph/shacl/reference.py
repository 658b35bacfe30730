"""pySHACL, for the shapes that are not compiled. It reads the union of all graphs in place."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import pyshacl
import rdflib
from pyoxigraph import RdfFormat, Store, serialize
from pyshacl.errors import ReportableRuntimeError
from rdflib.namespace import SH

from recon.errors import InputError
from recon.graph.shacl.findings import MOST_EXAMPLES, Finding
from recon.graph.shacl.shapes import TARGETS, Shapes, Term
from recon.vocab import shorten


def validate_with_pyshacl(store: Store, shapes: Shapes, chosen: Sequence[Term]) -> list[Finding]:
    kept = [
        triple
        for triple in shapes.triples
        if triple.subject in chosen or shorten(triple.predicate.value) not in TARGETS
    ]
    shapes_graph = rdflib.Graph().parse(data=serialize(kept, format=RdfFormat.N_TRIPLES), format="nt")
    try:
        _, report, _ = pyshacl.validate(store, shacl_graph=shapes_graph, inplace=True)  # type: ignore[arg-type]
    except (ReportableRuntimeError, ValueError, TypeError) as error:
        raise InputError(f"pySHACL cannot run these shapes: {error}") from error
    if not isinstance(report, rdflib.Graph):
        raise InputError(f"pySHACL cannot run these shapes: {report}")
    return _findings(report)


def _findings(report: rdflib.Graph) -> list[Finding]:
    groups: dict[Any, list[Any]] = defaultdict(list)
    for result in report.objects(None, SH.result):
        groups[report.value(result, SH.sourceShape), report.value(result, SH.sourceConstraintComponent)].append(result)
    found = []
    for (shape, component), results in groups.items():
        path, severity, message = (
            report.value(results[0], name) for name in (SH.resultPath, SH.resultSeverity, SH.resultMessage)
        )
        names = (node.n3() if isinstance(node, rdflib.URIRef) else None for node in (shape, path))
        examples: list[Any] = [
            tuple(
                node.n3() if (node := report.value(result, name)) is not None else None
                for name in (SH.focusNode, SH.value)
            )
            for result in results[:MOST_EXAMPLES]
        ]
        component = shorten(str(component)).removeprefix("sh:").removesuffix("ConstraintComponent")
        severity_name = shorten(str(severity)).removeprefix("sh:")
        found.append(Finding(next(names), next(names), component, severity_name, str(message), len(results), examples))
    return sorted(found, key=lambda finding: finding.message)
