from pathlib import Path

import click

from recon.cli.output import emit, json_option, say
from recon.cli.session import watched_project
lazy from recon.reports import ExportReport


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--with-sources", is_flag=True, help="Add the observations and their sources.")
@click.option("--include-living", is_flag=True, help="Keep the persons who may be alive.")
@click.option("--tombstones", is_flag=True, help="Only the retired URIs.")
@json_option
def export(file: Path, as_json: bool, **options: bool) -> None:
    """Write the reconstructions as .nq, .nt, .ttl, .trig or .jsonld, plain or .gz."""
    with watched_project(f"Writing {file}") as project:
        report = project.export(file, **options)
    emit(report, as_json, _print)


def _print(report: ExportReport) -> None:
    say(f"{report.file}: {report.reconstructions:,} reconstructions in {report.statements:,} statements")
    if report.withheld_as_living:
        say(f"  left out {report.withheld_as_living:,} persons who may be alive; --include-living keeps them")
    if report.is_stale:
        say("  this is the last result, and sources or settings have changed since; `recon link` renews it")
