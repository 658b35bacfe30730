"""SHACL, run set-wise: each constraint becomes one query over all its focus nodes. pySHACL runs what is left."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pyoxigraph import Store

from recon.graph.shacl.checks import Compiler, Unsupported
from recon.graph.shacl.findings import Finding, run_check
from recon.graph.shacl.shapes import Shapes
lazy from recon.graph.shacl.reference import validate_with_pyshacl


def validate(store: Store, files: Sequence[Path], graphs: Sequence[str], threads: int) -> list[Finding]:
    """What breaks the shapes in these graphs. The class of a value may be stated in any graph of the store."""
    shapes = Shapes(files)
    compiler = Compiler(shapes, store, graphs)
    checks, others = [], []
    for shape in shapes.targeting():
        try:
            checks += list(compiler.checks(shape))
        except Unsupported:
            others.append(shape)
    with ThreadPoolExecutor(threads) as executor:
        findings = [
            finding for finding in executor.map(lambda check: run_check(store, check, graphs), checks) if finding.count
        ]
    if others:
        findings += validate_with_pyshacl(store, shapes, others)
    return findings
