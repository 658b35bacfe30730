from typing import Any

import click

from recon.cli.output import amount, counted, emit, json_option, say
from recon.cli.session import memory_option, scheduler_option, watched_project
from recon.config import STAGES
lazy from recon.reports import LinkReport


@click.command()
@click.option("--profile", metavar="NAME|FILE", help="default, gouda, or a TOML file of your own.")
@click.option("--dry-run", is_flag=True, help="Match and report, but publish nothing.")
@click.option("--yes", is_flag=True, help="Go on even if over 5% of the URIs are retired.")
@click.option("--force", is_flag=True, help="Run even if nothing has changed.")
@click.option("--no-trees", is_flag=True, help="Leave out the evidence of family trees.")
@click.option("--from", "from_stage", type=click.Choice(STAGES), help="Resume an interrupted run at this stage.")
@memory_option
@scheduler_option
@click.option("--shards", metavar="DIR", help="Write the graphs there, as N-Quads for QLever, and not to the store.")
@json_option
def link(no_trees: bool, memory: str | None, as_json: bool, **options: Any) -> None:
    """Join the observations into validated reconstructions."""
    with watched_project(memory=memory) as project:
        report = project.link(trees=not no_trees, **options)
    emit(report, as_json, print_link)


def print_link(report: LinkReport) -> None:
    linked = report.observations - report.nameless - report.institutions
    say(
        f"Run {report.number} ({report.status}, profile {report.profile}): {amount(linked, 'observations')} in "
        f"{amount(report.reconstructions, 'reconstructions')}, {report.singletons:,} of them singletons"
    )
    doubts = {
        "pairs in the grey zone": report.grey_zone,
        "disputed parents": report.disputed_parents,
        "self-references": report.self_references,
    }
    for label, counts in (
        ("left out", {"nameless": report.nameless, "institutions": report.institutions}),
        ("to review", doubts),
        ("family trees", report.trees),
        ("closure", report.closure),
        ("URIs", report.changes),
        ("verdicts", report.verdicts),
    ):
        if line := counted(counts):
            say(f"  {label}: {line}")
    for verdict in report.verdicts_not_followed:
        why = verdict["rule"] or "an observation is not loaded"
        say(f"    verdict {verdict['number']} is {verdict['effect']} ({why})")
    if report.validation and (result := report.validation.reconstructions) and (sources := report.validation.sources):
        say(f"  valid PiCo, with {amount(result.warnings, 'plausibility warnings')}")
        if faults := counted({"violations": sources.violations, "warnings": sources.warnings}):
            say(f"  in the sources: {faults}; that stops nothing, and `recon validate` has the details")
    if report.shards:
        say(f"  written as shards to {report.shards}")
