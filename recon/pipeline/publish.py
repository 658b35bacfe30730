"""The stage `write`, and what follows it: validate, and only then switch to the new result."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from dataclasses import asdict
from functools import partial
from itertools import chain
from pathlib import Path

from recon.errors import InputError, InvalidResult, StoreError
from recon.export.files import one_ahead
from recon.export.provenance import run_provenance, validation_report
from recon.export.reconstructions import person_triples, tombstone_triples
from recon.export.verdict_triples import verdict_triples
from recon.graph.shacl.findings import Finding
from recon.graph.store import Graphs, building, opened
from recon.ledger.bases import check_base, note_base
from recon.ledger.checkpoints import drop_stages
from recon.ledger.generation import Generation, scan_table
from recon.pipeline import validate
from recon.pipeline.graphs import read_reconstruction
from recon.pipeline.lives import REGISTER
from recon.pipeline.run import Run
from recon.pipeline.status import link_report
from recon.rdf.ntriples import join_lines
from recon.reports import LinkReport
from recon.spread.budget import triples_at_once
from recon.spread.job import Job
from recon.vocab import Minter
lazy from recon.export.folders import replacing_folder
lazy from recon.pipeline.shards import write_shards

# On disk, per observation: the tables and checkpoints of a run, and its graphs.
_TABLE_BYTES, _GRAPH_BYTES = 1000, 2500


def check_can_publish(run: Run, is_confirmed: bool, has_shards: bool = False) -> None:
    """Before the long work."""
    if not has_shards and (elsewhere := [source.name for source in run.loaded.records if source.is_in_place]):
        raise InputError(
            f"The triples of {elsewhere[0]} stay at their endpoint, so the result cannot be in the store either. "
            "Run `recon link --shards FOLDER`."
        )
    if not run.loaded.graphs.is_dir():
        raise StoreError(f"{run.loaded.graphs} is missing. Restore the store from a backup.")
    check_base(run.folder.ledger, run.settings.base_iri, is_confirmed)
    needed = _TABLE_BYTES * (not run.checkpoints.has("reconstruct"))
    needed += _GRAPH_BYTES * (not has_shards and not run.checkpoints.has("write"))
    run.folder.check_room(needed * run.observations, "The result")


def publish(run: Run, of_sources: Future[list[Finding]], links: Mapping[str, bytes] | None = None) -> LinkReport:
    """`links` are what a closure keeps."""
    generation, minter, kept = _new_generation(run), Minter(run.settings.base_iri), run.checkpoints.of("write")
    if not run.checkpoints.has("write"):
        with run.stages.timed("write", "Writing the reconstructions", 0.45), run.checkpoints.doing("write"):
            _write_graphs(run, generation, kept / "oxigraph", minter)
    with run.stages.timed("validate", "Validating the reconstructions", 0.88):
        # A store that is open for writing starts compacting, which takes a core and is thrown away.
        with opened(kept / "oxigraph") as graphs:
            findings = validate.result_findings(graphs, minter, run.settings.threads), of_sources.result()
        with building(generation.graphs, kept / "oxigraph") as graphs:
            _note_validation(run, graphs, *findings)
    return _switch_to(generation, run, links)


def publish_as_shards(run: Run, of_sources: Future[list[Finding]], job: Job, path: Path) -> LinkReport:
    """The folder appears once the ledger has its URIs. The store gets the tables, and no reconstructions."""
    (generation := _new_generation(run)).seal(run.loaded.sources, run.summary)
    with replacing_folder(path) as folder:
        with run.stages.timed("write", "Writing and validating the shards", 0.45):
            findings = write_shards(Generation(generation.folder), folder, run.settings, job)
        with building(generation.graphs, run.loaded.graphs) as graphs:
            _note_validation(run, graphs, findings, of_sources.result())
        note_base(run.folder.ledger, run.settings.base_iri)
        return _switch_to(generation, run, None)


def _new_generation(run: Run) -> Generation:
    kept = run.checkpoints.notes("reconstruct") or {}
    run.summary |= kept | {"inputs": run.summary["inputs"], "timings": run.stages.timings}
    generation = run.folder.new_generation()
    generation.share_tables(run.checkpoints.of("match"), but={"members"})
    generation.share_tables(run.checkpoints.of("reconstruct"))
    return generation


def _write_graphs(run: Run, generation: Generation, folder: Path, minter: Minter) -> None:
    table = partial(scan_table, generation.folder)
    result = read_reconstruction(table)
    is_shown = ~result.persons["person"].is_in(table("withdrawn").collect()["person"].implode())
    lines = one_ahead(map(join_lines, person_triples(result, minter, run.summary["number"], is_shown)))
    small_graphs = {
        "tombstones": tombstone_triples(table("retired").collect(), minter),
        "verdicts": verdict_triples(run.verdicts.join(table("effects").collect(), on="number")),
    }
    with building(folder, run.loaded.graphs) as graphs:
        graphs.add(
            minter.graph("reconstructions"),
            chain(lines, [run_provenance(run.summary, minter)]),
            triples_at_once(run.observations, run.settings.memory),
        )
        for name, tables in small_graphs.items():
            graphs.add(minter.graph(name), map(join_lines, tables))


def _note_validation(run: Run, graphs: Graphs, of_result: Sequence[Finding], of_sources: Sequence[Finding]) -> None:
    minter, validation = Minter(run.settings.base_iri), validate.summarise(of_result, of_sources)
    if not validation.conforms:
        drop_stages(run.checkpoints.folder)
        broken = (finding for finding in of_result if finding.severity == "Violation")
        reasons = " ".join(f"{bad.message} ({bad.count:,} times, as in {bad.examples[0][0]})" for bad in broken)
        raise InvalidResult(f"This run breaks the PiCo shapes, and was not published. {reasons}")
    parts = {"reconstructions": of_result, "sources": of_sources}
    reports = (validation_report(f"{minter.run(run.summary['number'])}#{name}", found) for name, found in parts.items())
    graphs.add(minter.graph("validation"), chain.from_iterable(reports))
    run.summary["validation"] = asdict(validation)


def _switch_to(generation: Generation, run: Run, links: Mapping[str, bytes] | None) -> LinkReport:
    generation.seal(run.loaded.sources, run.summary)
    parts = {path.name: path.read_bytes() for path in (run.checkpoints.of("reconstruct") / REGISTER).iterdir()}
    run.folder.ledger.commit({"result": generation.number, "repeated": False}, run.summary, parts, links)
    drop_stages(run.folder.checkpoints)
    note_base(run.folder.ledger, run.settings.base_iri, only_if_published=True)
    return link_report(run.summary, "published")
