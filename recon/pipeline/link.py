"""`link`: the stages of a run, from the first that an interrupted one did not finish."""

from concurrent.futures import Future
from dataclasses import replace

from recon.config import STAGES, LinkOptions, Settings
from recon.errors import InputError, SettingsError, StoreError
from recon.pipeline.run import Run, running
from recon.pipeline.stages import Stages
from recon.pipeline.status import link_report
from recon.reports import LinkReport
from recon.spread.budget import Plan, memory_for_the_pools, shown
from recon.spread.crew import Crew
from recon.spread.job import Job
from recon.spread.shelf import Shelf
lazy from recon.export.folders import check_holds_only_an_export
lazy from recon.graph.shacl.findings import Finding
lazy from recon.pipeline.crews import crew_at
lazy from recon.pipeline.export import check_place
lazy from recon.pipeline.lives import keep_lives, make_lives
lazy from recon.pipeline.match import keep_clusters, match, normalised
lazy from recon.pipeline.material import Material
lazy from recon.pipeline.publish import check_can_publish, publish, publish_as_shards


def link(settings: Settings, profile: str, stages: Stages, options: LinkOptions) -> LinkReport:
    if options.from_stage not in (None, *STAGES):
        raise InputError(f"The stages are {', '.join(STAGES)}.")
    if options.dry_run and (options.from_stage or options.shards):
        raise InputError("A dry run keeps and writes nothing, so it goes with neither --from nor --shards.")
    with running("link", settings, profile, stages) as run:
        if not options.trees:
            run.leave_out_trees()
        if options.shards:
            check_place(options.shards, settings, run.loaded)
            check_holds_only_an_export(options.shards)
            run.summary["inputs"]["the shards"] = str(options.shards)
        elif not (options.force or options.dry_run or options.from_stage) and (report := run.repeated()):
            return report
        with crew_at(options.scheduler, settings) as crew:
            job = Job(crew, _plan(run, crew, options), Shelf(run.folder.scratch / "link"))
            if options.dry_run:
                make_lives(run, _matched(run, job, False), is_confirmed=True)
                return link_report(run.summary, "dry run")
            _resume(run, options.from_stage)
            check_can_publish(run, options.yes, bool(options.shards))
            of_sources = None if run.checkpoints.has("reconstruct") else _reconstruct(run, job, options.yes)
            if options.shards:
                return publish_as_shards(run, of_sources or run.check_sources(), job, options.shards)
        return publish(run, of_sources or run.check_sources())


def _plan(run: Run, crew: Crew, options: LinkOptions) -> Plan:
    plan = crew.plan(run.observations)
    if plan.holds_pools or not (run.uses_trees or run.profile.scores_pairs):
        return plan
    if options.scheduler or run.settings.memory:
        what, mend = (
            ("Family trees need", "pass --no-trees")
            if run.uses_trees
            else ("This profile needs", "use the default one")
        )
        raise SettingsError(
            f"{what} all pools in one process, which takes {shown(memory_for_the_pools(run.observations))} here. "
            f"{'Leave out --scheduler' if options.scheduler else 'Raise --memory'}, or {mend}."
        )
    return replace(plan, holds_pools=True)


def _resume(run: Run, first: str | None) -> None:
    run.keep_checkpoints()
    checkpoints = run.checkpoints
    if first and (place := STAGES.index(first)) and not checkpoints.has(STAGES[place - 1]):
        raise StoreError(
            f"No interrupted run with these sources and settings has finished `{STAGES[place - 1]}`, so there is "
            f"nothing to start `{first}` from. Run `recon link` without --from."
        )
    stale = [stage for stage in STAGES if not checkpoints.has(stage)]
    later = STAGES[STAGES.index(first) :] if first else STAGES[2:] if "match" in stale else ()
    checkpoints.drop(*reversed(later), *stale)
    if finished := [stage for stage in STAGES if checkpoints.has(stage)]:
        run.stages.tell(f"Resuming an interrupted run after its stage `{finished[-1]}`", 0)


def _matched(run: Run, job: Job, is_for_publishing: bool) -> Material:
    material = normalised(run, job)
    if not run.checkpoints.has("match"):
        keep_clusters(run, material, match(run, material), is_for_publishing)
    return material


def _reconstruct(run: Run, job: Job, is_confirmed: bool) -> Future[list[Finding]] | None:
    """A function of its own, so that its tables are freed before the graphs are written."""
    material = _matched(run, job, True)
    # The steps that follow leave a core idle, but in parts they have no memory to spare.
    of_sources = run.check_sources() if job.plan.is_whole else None
    keep_lives(run, make_lives(run, material, is_confirmed))
    return of_sources
