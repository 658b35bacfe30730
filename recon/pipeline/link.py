"""`link`: match, assign URIs, write, validate, and only then switch to the new result."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, replace
from itertools import chain
from typing import Any

import polars as pl

from recon import __version__
from recon.config import Settings
from recon.errors import ConfirmationNeeded, InvalidResult, StoreError
from recon.export.files import one_ahead
from recon.export.provenance import run_provenance, validation_report
from recon.export.reconstructions import person_triples, tombstone_triples
from recon.export.verdict_triples import verdict_triples
from recon.graph.shacl.findings import Finding
from recon.graph.store import building
from recon.ledger.folder import StoreFolder
from recon.ledger.generation import Generation
from recon.ledger.register import RETIREMENTS, Assignment, Register, assign
from recon.ledger.verdicts import binding, read_log
from recon.match.profile import read_profile
from recon.pipeline import validate
from recon.pipeline.stages import Stages, now
from recon.pipeline.status import count_changes, link_report, run_inputs
from recon.rdf.ntriples import join_lines
from recon.reconstruct import Reconstruction, reconstruct
from recon.reconstruct.questions import find_questions
from recon.reports import LinkReport
from recon.vocab import Minter

MOST_RETIRED_UNASKED = 0.05
MOST_CONFLICTS_LISTED = 10


def link(
    settings: Settings, profile_name: str, stages: Stages, dry_run: bool, confirmed: bool, force: bool
) -> LinkReport:
    folder, profile = StoreFolder(settings.store), read_profile(profile_name)
    if not folder.current("sources"):
        raise folder.nothing_loaded()
    with folder.writing("link"), folder.reading("sources") as loaded, ThreadPoolExecutor(1) as aside:
        verdicts = binding(read_log(folder.ledger))
        inputs, last = run_inputs(settings, loaded.sources, profile_name, verdicts), folder.current("result")
        if last and last.run["inputs"] == inputs and not (force or dry_run):
            folder.ledger.commit({"repeated": True})
            report = link_report(last.run, "unchanged")
            return replace(report, changes=dict.fromkeys(report.changes, 0), timings={})
        # Imported late: numba alone takes longer than a link that has nothing to do.
        from recon.pipeline.match import match

        run: dict[str, Any] = {"number": folder.ledger.run_count() + 1, "started_at": now(), "version": __version__}
        run |= {"inputs": inputs, "base_iri": settings.base_iri, "profile": profile.name, "settings": profile.text}
        observations, clusters, effects = match(loaded, settings, profile, verdicts, stages)
        if not dry_run:
            # The steps that follow leave a core idle.
            of_sources = aside.submit(validate.kept_source_findings, loaded, settings.store)
        with stages.timed("register", "Assigning URIs", 0.3):
            register = Register.read(folder.ledger.register())
            members = clusters.members.select(
                "person", observation=observations.rows["iri"].gather(clusters.members["observation"])
            )
            assignment = assign(register, members, run["started_at"])
        if not (confirmed or dry_run):
            _check_retirements(register, assignment, last, inputs)
        with stages.timed("reconstruct", "Reconstructing lives", 0.32):
            result = reconstruct(observations, clusters.members, assignment.ids, effects["person"].drop_nulls())
        run |= (
            _counts(result) | clusters.statistics | {"ended_at": now(), "validation": None, "timings": stages.timings}
        )
        run |= {"grey_zone": clusters.tables["grey_zone"].height, "changes": count_changes(assignment.changes)}
        run |= _verdict_summary(effects)
        if dry_run:
            return link_report(run, "dry run")
        generation = folder.new_generation()
        with stages.timed("write", "Writing tables", 0.35):
            doubts = clusters.tables["grey_zone"], clusters.tables["merges"], profile.confidence["weak_below"]
            tables = (
                vars(result)
                | clusters.tables
                | {
                    "changes": assignment.changes,
                    "retired": assignment.register.retired.drop("observations"),
                    "questions": find_questions(result.persons, result.relations, *doubts),
                    "effects": effects,
                    "words": result.persons.select(
                        word=pl.col("search").str.split(" ").explode().unique()
                    ).drop_nulls(),
                    "kin": observations.kin,
                    "stated_occupations": observations.occupations,
                    "learned_sexes": observations.learned_sexes,
                }
            )
            for name, table in tables.items():
                generation.write_table(name, table)
            clusters.save_world(generation.folder)
            del observations, clusters, tables, doubts
        small_graphs = {
            "tombstones": tombstone_triples(assignment.register.retired, Minter(settings.base_iri)),
            "verdicts": verdict_triples(verdicts.join(effects, on="number")),
        }
        _write_graphs(generation, loaded, result, small_graphs, run, of_sources, settings, stages)
        generation.seal(loaded.sources, run)
        folder.ledger.commit({"result": generation.number, "repeated": False}, run, assignment.register.parts())
        return link_report(run, "published")


def _counts(result: Reconstruction) -> dict[str, int]:
    rows, relations = result.observations, result.relations
    institutions = int(rows["is_institution"].sum())
    return {
        "observations": rows.height,
        "reconstructions": result.persons.height,
        "singletons": int((result.persons["members"] == 1).sum()),
        "institutions": institutions,
        "nameless": rows["person"].null_count() - institutions,
        "disputed_parents": relations.filter("is_disputed", relation="sdo:parent").height,
        "self_references": relations.filter(pl.col("person") == pl.col("relative")).height,
    }


def _verdict_summary(effects: pl.DataFrame) -> dict[str, Any]:
    conflicts = effects.filter(pl.col("effect") != "honoured").drop("person").head(MOST_CONFLICTS_LISTED)
    return {"verdicts": dict(Counter(effects["effect"])), "verdicts_not_followed": conflicts.to_dicts()}


def _check_retirements(
    register: Register, assignment: Assignment, last: Generation | None, inputs: dict[str, Any]
) -> None:
    counts, published = count_changes(assignment.changes), register.members["id"].n_unique()
    retired = sum(counts[change] for change in RETIREMENTS)
    if last and retired > MOST_RETIRED_UNASKED * published:
        changed = [name for name, value in inputs.items() if last.run["inputs"].get(name) != value]
        raise ConfirmationNeeded(
            f"This run would retire {retired:,} of {published:,} URIs ({retired / published:.1%}): "
            f"{counts['merged']:,} merge into another person, and {counts['vanished']:,} lose all observations. "
            f"Changed since the last run: {', '.join(changed) or 'nothing'}. Nothing was published. "
            "If this is meant, run `recon link --yes`."
        )


def _write_graphs(
    generation: Generation,
    loaded: Generation,
    result: Reconstruction,
    small_graphs: dict[str, Iterator[pl.DataFrame]],
    run: dict[str, Any],
    source_findings: Future[list[Finding]],
    settings: Settings,
    stages: Stages,
) -> None:
    minter, threads = Minter(settings.base_iri), settings.threads
    if not loaded.graphs.is_dir():
        raise StoreError(f"{loaded.graphs} is missing. Restore the store from a backup.")
    with building(generation.graphs, loaded.graphs) as graphs:
        with stages.timed("write", "Writing the reconstructions", 0.45):
            lines = one_ahead(map(join_lines, person_triples(result, minter, run["number"])))
            graphs.add(minter.graph("reconstructions"), chain(lines, [run_provenance(run, minter)]))
            for name, tables in small_graphs.items():
                graphs.add(minter.graph(name), map(join_lines, tables))
        with stages.timed("validate", "Validating the reconstructions", 0.88):
            of_result, of_sources = validate.result_findings(graphs, minter, threads), source_findings.result()
            validation = validate.summarise(of_result, of_sources)
            if not validation.conforms:
                broken = (finding for finding in of_result if finding.severity == "Violation")
                reasons = " ".join(f"{bad.message} ({bad.count:,} times, as in {bad.examples[0][0]})" for bad in broken)
                raise InvalidResult(f"This run breaks the PiCo shapes, and was not published. {reasons}")
            parts = {"reconstructions": of_result, "sources": of_sources}
            reports = (validation_report(f"{minter.run(run['number'])}#{name}", found) for name, found in parts.items())
            graphs.add(minter.graph("validation"), chain.from_iterable(reports))
            run["validation"] = asdict(validation)
