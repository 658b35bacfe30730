"""Validation: of the reconstructions, of the sources apart, or of everything against a user's shapes."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from recon import __version__
from recon.config import Settings
from recon.export.files import replacing
from recon.graph import shacl
from recon.graph.shacl.findings import Finding
from recon.graph.store import Graphs, opened
from recon.ledger.folder import StoreFolder
from recon.ledger.generation import Generation, Source
from recon.reports import Validation, ValidationReport
from recon.shapes import PICO, PLAUSIBILITY
from recon.vocab import RESULT_GRAPHS, SOURCES_GRAPH, Minter

_EXAMPLES_SHOWN = 3


def result_findings(graphs: Graphs, minter: Minter, threads: int) -> list[Finding]:
    return shacl.validate(graphs.store, [PICO, PLAUSIBILITY], [minter.graph("reconstructions")], threads)


def source_findings(graphs: Graphs, sources: Sequence[Source], threads: int) -> list[Finding]:
    return shacl.validate(graphs.store, [PICO], [source.graph for source in sources], threads)


def kept_source_findings(loaded: Generation, folder: Path) -> list[Finding]:
    """Sources do not change between loads, so a run reuses what the one before it found in them."""
    key = hashlib.sha256(json.dumps([__version__, *(source.key for source in loaded.records)]).encode()).hexdigest()
    cache = folder / "source-findings.json"
    if cache.exists() and (kept := json.loads(cache.read_text("utf-8")))["key"] == key:
        return [Finding(**entry) for entry in kept["findings"]]
    with opened(loaded.graphs) as graphs:
        findings = source_findings(graphs, loaded.records, 1)
    with replacing(cache) as file:
        file.write(json.dumps({"key": key, "findings": [asdict(finding) for finding in findings]}).encode())
    return findings


def summarise(of_result: Sequence[Finding] | None, of_sources: Sequence[Finding] | None) -> Validation:
    result, sources = (None if findings is None else _report(findings) for findings in (of_result, of_sources))
    return Validation(not result or result.conforms, result, sources)


def _report(findings: Sequence[Finding]) -> ValidationReport:
    rows = [
        {
            "severity": finding.severity,
            "message": finding.message,
            "path": finding.path and finding.path.strip("<>"),
            "constraint": finding.component,
            "count": finding.count,
            "examples": [focus.strip("<>") for focus, _ in finding.examples[:_EXAMPLES_SHOWN]],
        }
        for finding in sorted(findings, key=lambda finding: (finding.severity != "Violation", -finding.count))
    ]
    violations = sum(finding.count for finding in findings if finding.severity == "Violation")
    return ValidationReport(not violations, violations, sum(finding.count for finding in findings) - violations, rows)


def validate(settings: Settings, shapes: Sequence[Path]) -> Validation:
    with StoreFolder(settings.store).reading() as generation, opened(generation.graphs) as graphs:
        generation.check_has_graphs()
        minter = Minter(generation.run["base_iri"]) if generation.is_result else None
        if shapes:
            names = [SOURCES_GRAPH, *(source.graph for source in generation.sources)]
            names += [minter.graph(name) for name in RESULT_GRAPHS] if minter else []
            return summarise(shacl.validate(graphs.store, shapes, names, settings.threads), None)
        of_result = result_findings(graphs, minter, settings.threads) if minter else None
        return summarise(of_result, source_findings(graphs, generation.records, settings.threads))
