"""PROV for the sources and for a run, and the report of its validation."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from recon.graph.shacl.findings import Finding
from recon.ledger.generation import Source
from recon.rdf.terms import describe, literal
from recon.vocab import AGENT, Minter, source_graph, term


def _agent(iri: str, version: str) -> bytes:
    kinds = (("rdf:type", term(kind)) for kind in ("prov:Agent", "prov:SoftwareAgent"))
    return describe(iri, [*kinds, ("sdo:name", literal("recon", "@en")), ("sdo:softwareVersion", literal(version))])


def agent_provenance(version: str, minter: Minter) -> bytes:
    return _agent(minter.agent(version), version)


def _entity(name: str, checksum: str) -> bytes:
    facts = [("rdf:type", term("prov:Entity")), ("dcterms:title", literal(name)), ("sdo:sha256", literal(checksum))]
    return describe(source_graph(name), facts)


def source_provenance(sources: list[Source]) -> bytes:
    lines = [_agent(AGENT + version, version) for version in sorted({source.summary["version"] for source in sources})]
    for source in sources:
        load, when = f"urn:recon:load:{source.key}", literal(source.loaded_at, "xsd:dateTime")
        lines += [
            _entity(source.name, source.checksum),
            describe(source.graph, [("prov:wasGeneratedBy", f"<{load}>"), ("prov:generatedAtTime", when)]),
        ]
        agent = f"<{AGENT}{source.summary['version']}>"
        lines.append(
            describe(
                load,
                [("rdf:type", term("prov:Activity")), ("prov:startedAtTime", when), ("prov:wasAssociatedWith", agent)],
            )
        )
    return b"".join(lines)


def source_checksums(run: Mapping[str, Any]) -> dict[str, str]:
    return {name: checksum for name, checksum, _ in run["inputs"]["the sources"]}


def run_provenance(run: Mapping[str, Any], minter: Minter) -> bytes:
    sources = source_checksums(run)
    facts = [
        ("rdf:type", term("prov:Activity")),
        ("rdfs:label", literal(f"Run {run['number']} of recon, with the profile {run['profile']}", "@en")),
        ("prov:wasAssociatedWith", f"<{minter.agent(run['version'])}>"),
        ("prov:startedAtTime", literal(run["started_at"], "xsd:dateTime")),
        ("prov:endedAtTime", literal(run["ended_at"], "xsd:dateTime")),
        ("recon:profile", literal(run["profile"])),
        ("recon:threshold", literal(f"{run['rounds'][-1]['threshold']:.2f}", "xsd:decimal")),
        ("recon:settings", literal(run["settings"])),
        *(("prov:used", f"<{source_graph(name)}>") for name in sources),
    ]
    entities = b"".join(map(_entity, sources, sources.values(), strict=True))
    return describe(minter.run(run["number"]), facts) + agent_provenance(run["version"], minter) + entities


def validation_report(iri: str, findings: Iterable[Finding]) -> Iterator[bytes]:
    """A SHACL report. It counts every result, and lists those that the findings hold."""
    total = listed = 0
    for finding in findings:
        total += finding.count
        for focus, value in finding.examples:
            listed += 1
            facts = {
                "rdf:type": term("sh:ValidationResult"),
                "sh:focusNode": focus,
                "sh:value": value,
                "sh:resultPath": finding.path,
                "sh:sourceShape": finding.shape,
                "sh:resultSeverity": term(f"sh:{finding.severity}"),
                "sh:sourceConstraintComponent": term(f"sh:{finding.component}ConstraintComponent"),
                "sh:resultMessage": literal(finding.message, "@en"),
            }
            yield describe(iri, [("sh:result", f"<{iri}-{listed}>")])
            yield describe(f"{iri}-{listed}", ((predicate, value) for predicate, value in facts.items() if value))
    conforms = literal(str(not total).lower(), "xsd:boolean")
    yield describe(
        iri,
        [
            ("rdf:type", term("sh:ValidationReport")),
            ("sh:conforms", conforms),
            ("recon:resultCount", literal(total, "xsd:integer")),
        ],
    )
