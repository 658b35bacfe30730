"""The stage `reconstruct`: from clusters to URIs, lives and the tables of a generation."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from recon.errors import ConfirmationNeeded
from recon.export.inherited import inherited_values
from recon.ledger import activity
from recon.ledger.generation import scan_table, write_table
from recon.ledger.register import RETIREMENTS, Assignment, Register, as_parquet, assign
from recon.ledger.withdrawals import read_withdrawals
from recon.pipeline.intake import TRIPLES
from recon.pipeline.material import Material
from recon.pipeline.run import Run
from recon.pipeline.stages import now
from recon.pipeline.status import count_changes
from recon.pipeline.withdraw import public_state
from recon.reconstruct import Reconstruction
from recon.reconstruct.questions import find_questions

MOST_RETIRED_UNASKED = 0.05
MOST_CONFLICTS_LISTED = 10
# The folder of the parts of the ledger's register, which a run replaces when it is published.
REGISTER = "register"


@dataclass(frozen=True)
class Lives:
    """`tables` are about the observations, and outrank the one in `result`."""

    assignment: Assignment
    result: Reconstruction
    tables: Mapping[str, pl.LazyFrame]


def _matched(run: Run, name: str) -> pl.LazyFrame:
    return scan_table(run.checkpoints.of("match"), name)


def make_lives(run: Run, material: Material, is_confirmed: bool, offered: pl.DataFrame | None = None) -> Lives:
    """Completes the run's summary. `offered` has the ids that a closure may adopt."""
    members, effects = (_matched(run, name).collect() for name in ("members", "effects"))
    with run.stages.timed("register", "Assigning URIs", 0.3):
        register = Register.read(run.folder.ledger.register())
        named = members.select("person", observation=material.index["iri"].gather(members["observation"]))
        assignment = assign(register, named, run.summary["started_at"], offered)
    if not is_confirmed:
        _check_retirements(register, assignment, run)
    del register, named
    run.summary |= run.checkpoints.notes("match") or {}
    with run.stages.timed("reconstruct", "Reconstructing lives", 0.32):
        ids = assignment.register.with_adopted(assignment.ids.to_frame("id"))
        result, tables = material.reconstruct(members, ids, effects["person"].drop_nulls())
        result = result if offered is None else _as_a_closure(run, result)
    run.summary |= _counts(result) | _verdict_summary(effects)
    run.summary |= {
        "grey_zone": _matched(run, "grey_zone").select(pl.len()).collect().item(),
        "changes": count_changes(assignment.changes),
        "ended_at": now(),
        "validation": None,
        "timings": run.stages.timings,
    }
    return Lives(assignment, result, tables)


def keep_lives(run: Run, lives: Lives) -> None:
    run.checkpoints.drop("write")
    with run.stages.timed("write", "Writing tables", 0.35), run.checkpoints.doing("reconstruct") as (folder, notes):
        notes |= run.summary
        _write_tables(run, lives, folder)
        state = public_state(
            partial(scan_table, folder),
            lives.assignment.register.tombstones(),
            read_withdrawals(run.folder.ledger),
            run.folder.ledger.register(activity.PART),
            run.summary["ended_at"],
            run.summary["number"],
        )
        for name, table in state.items():
            write_table(folder, name, table)
        (folder / REGISTER).mkdir()
        for name, content in (
            lives.assignment.register.parts() | {activity.PART: as_parquet(state["activity"])}
        ).items():
            (folder / REGISTER / name).write_bytes(content)


def _as_a_closure(run: Run, result: Reconstruction) -> Reconstruction:
    relations = result.relations.filter(pl.col("person") != pl.col("relative"))
    run.summary["closure"]["self-references dropped"] = result.relations.height - relations.height
    copies = [run.loaded.copy_of(source) / TRIPLES for source in run.loaded.records]
    return replace(result, relations=relations, inherited=inherited_values(copies, result))


def _write_tables(run: Run, lives: Lives, folder: Path) -> None:
    result, weak_below = lives.result, run.profile.confidence["weak_below"]
    grey_zone, merges = _matched(run, "grey_zone").collect(), _matched(run, "merges").drop("sheet")
    tables = {
        "questions": find_questions(result.persons, result.relations, grey_zone, merges, weak_below),
        "words": result.persons.select(word=pl.col("search").str.split(" ").explode().unique()).drop_nulls(),
        "changes": lives.assignment.changes,
    }
    for name, table in {**vars(result), **lives.tables, **tables}.items():
        write_table(folder, name, table)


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
