"""What follows once observations are joined: assign URIs, write, validate, and only then switch to the new result."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from typing import Any

import polars as pl

from recon.cluster.clusters import Clusters
from recon.errors import ConfirmationNeeded, InvalidResult, StoreError
from recon.export.files import one_ahead
from recon.export.inherited import inherited_values
from recon.export.provenance import run_provenance, validation_report
from recon.export.reconstructions import person_triples, tombstone_triples
from recon.export.verdict_triples import verdict_triples
from recon.graph.shacl.findings import Finding
from recon.graph.store import building
from recon.ledger import activity
from recon.ledger.bases import check_base, note_base
from recon.ledger.generation import Generation
from recon.ledger.register import RETIREMENTS, Assignment, Register, as_parquet, assign
from recon.ledger.withdrawals import read_withdrawals
from recon.normalise.observations import Observations
from recon.pipeline import validate
from recon.pipeline.intake import TRIPLES
from recon.pipeline.run import Run
from recon.pipeline.stages import now
from recon.pipeline.status import count_changes, link_report
from recon.pipeline.withdraw import public_state
from recon.rdf.ntriples import join_lines
from recon.reconstruct import Reconstruction, reconstruct
from recon.reconstruct.questions import find_questions
from recon.reports import LinkReport
from recon.vocab import Minter

MOST_RETIRED_UNASKED = 0.05
MOST_CONFLICTS_LISTED = 10
_BYTES_PER_OBSERVATION = 3000


@dataclass(frozen=True)
class Joined:
    """`effects` are those of the verdicts. `offered` has ids to adopt, and `links` what a closure keeps."""

    observations: Observations
    clusters: Clusters
    effects: pl.DataFrame
    offered: pl.DataFrame | None = None
    links: Mapping[str, bytes] | None = field(default=None, repr=False)


def publish(run: Run, join: Callable[[], Joined], dry_run: bool, confirmed: bool) -> LinkReport:
    """Takes a function, so that the joined tables can be freed before the graphs are written."""
    if not dry_run:
        check_base(run.folder.ledger, run.settings.base_iri, confirmed)
        observations = sum(source.summary["observations"] for source in run.loaded.records)
        run.folder.check_room(_BYTES_PER_OBSERVATION * observations, "The result")
    settings, stages, summary, joined = run.settings, run.stages, run.summary, join()
    with ThreadPoolExecutor(1) as aside:
        if not dry_run:
            # The steps that follow leave a core idle.
            of_sources = aside.submit(validate.kept_source_findings, run.loaded, settings.store)
        assignment = _assign(run, joined, confirmed or dry_run)
        with stages.timed("reconstruct", "Reconstructing lives", 0.32):
            result = _reconstruct(run, joined, assignment)
        summary |= _counts(result) | joined.clusters.statistics | _verdict_summary(joined.effects)
        summary |= {
            "grey_zone": joined.clusters.tables["grey_zone"].height,
            "changes": count_changes(assignment.changes),
        }
        summary |= {"ended_at": now(), "validation": None, "timings": stages.timings}
        if dry_run:
            return link_report(summary, "dry run")
        generation, links = run.folder.new_generation(), joined.links
        with stages.timed("write", "Writing tables", 0.35):
            _write_tables(generation, joined, result, run.profile.confidence["weak_below"])
            generation.write_table("changes", assignment.changes)
            state = public_state(
                lambda name: getattr(result, name).lazy(),
                assignment.register.tombstones(),
                read_withdrawals(run.folder.ledger),
                run.folder.ledger.register(activity.PART),
                summary["ended_at"],
                summary["number"],
            )
            for name, table in state.items():
                generation.write_table(name, table)
        minter, is_shown = (
            Minter(settings.base_iri),
            ~result.persons["person"].is_in(state["withdrawn"]["person"].implode()),
        )
        small_graphs = {
            "tombstones": tombstone_triples(state["retired"], minter),
            "verdicts": verdict_triples(run.verdicts.join(joined.effects, on="number")),
        }
        del joined
        _write_graphs(
            generation, run, person_triples(result, minter, summary["number"], is_shown), small_graphs, of_sources
        )
    generation.seal(run.loaded.sources, summary)
    parts = assignment.register.parts() | {activity.PART: as_parquet(state["activity"])}
    run.folder.ledger.commit({"result": generation.number, "repeated": False}, summary, parts, links)
    note_base(run.folder.ledger, settings.base_iri, only_if_published=True)
    return link_report(summary, "published")


def _assign(run: Run, joined: Joined, is_confirmed: bool) -> Assignment:
    with run.stages.timed("register", "Assigning URIs", 0.3):
        register, members = Register.read(run.folder.ledger.register()), joined.clusters.members
        members = members.select("person", observation=joined.observations.rows["iri"].gather(members["observation"]))
        assignment = assign(register, members, run.summary["started_at"], joined.offered)
    if not is_confirmed:
        _check_retirements(register, assignment, run)
    return assignment


def _reconstruct(run: Run, joined: Joined, assignment: Assignment) -> Reconstruction:
    ids = assignment.register.with_adopted(assignment.ids.to_frame("id"))
    result = reconstruct(joined.observations, joined.clusters.members, ids, joined.effects["person"].drop_nulls())
    if joined.links is None:
        return result
    relations = result.relations.filter(pl.col("person") != pl.col("relative"))
    joined.clusters.statistics["closure"]["self-references dropped"] = result.relations.height - relations.height
    copies = [run.loaded.copy_of(source) / TRIPLES for source in run.loaded.records]
    return replace(result, relations=relations, inherited=inherited_values(copies, result))


def _write_tables(generation: Generation, joined: Joined, result: Reconstruction, weak_below: float) -> None:
    observations, found = joined.observations, joined.clusters.tables
    tables = {
        "questions": find_questions(result.persons, result.relations, found["grey_zone"], found["merges"], weak_below),
        "effects": joined.effects,
        "words": result.persons.select(word=pl.col("search").str.split(" ").explode().unique()).drop_nulls(),
        "kin": observations.kin,
        "stated_occupations": observations.occupations,
        "learned_sexes": observations.learned_sexes,
    }
    for name, table in (vars(result) | found | tables).items():
        generation.write_table(name, table)
    joined.clusters.save_world(generation.folder)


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


def _check_retirements(register: Register, assignment: Assignment, run: Run) -> None:
    last, inputs = run.folder.ledger.run(run.summary["number"] - 1), run.summary["inputs"]
    counts, published = count_changes(assignment.changes), register.members["id"].n_unique()
    retired = sum(counts[change] for change in RETIREMENTS)
    if retired > MOST_RETIRED_UNASKED * published:
        changed = [name for name, value in inputs.items() if (last["inputs"] if last else {}).get(name) != value]
        raise ConfirmationNeeded(
            f"This run would retire {retired:,} of {published:,} URIs ({retired / published:.1%}): "
            f"{counts['merged']:,} merge into another person, and {counts['vanished']:,} lose all observations. "
            f"Changed since the last run: {', '.join(changed) or 'nothing'}. Nothing was published. "
            f"If this is meant, run `recon {run.command}` with --yes."
        )


def _write_graphs(
    generation: Generation,
    run: Run,
    persons: Iterator[pl.DataFrame],
    small_graphs: dict[str, Iterator[pl.DataFrame]],
    source_findings: Future[list[Finding]],
) -> None:
    minter, threads = Minter(run.settings.base_iri), run.settings.threads
    loaded, summary, stages = run.loaded, run.summary, run.stages
    if not loaded.graphs.is_dir():
        raise StoreError(f"{loaded.graphs} is missing. Restore the store from a backup.")
    with building(generation.graphs, loaded.graphs) as graphs:
        with stages.timed("write", "Writing the reconstructions", 0.45):
            lines = one_ahead(map(join_lines, persons))
            graphs.add(minter.graph("reconstructions"), chain(lines, [run_provenance(summary, minter)]))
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
            reports = (
                validation_report(f"{minter.run(summary['number'])}#{name}", found) for name, found in parts.items()
            )
            graphs.add(minter.graph("validation"), chain.from_iterable(reports))
            summary["validation"] = asdict(validation)
