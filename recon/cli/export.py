from pathlib import Path
from typing import Any

import click

from recon.cli.output import amount, counted, emit, json_option, say
from recon.cli.session import watched_project
from recon.config import EXPORT_KINDS
lazy from recon.reports import ExportReport

_SHARED_OPTIONS = {
    "--with-sources": "Add the observations and their sources.",
    "--with-enrichments": "Add the inferred genders and years.",
    "--draft": "Go without a base IRI, licence or publisher.",
    "--yes": "Go on even if the base IRI is not the one that was published.",
}


def publishing_options(command: click.Command) -> click.Command:
    command.params[1:1] = (click.Option([name], is_flag=True, help=text) for name, text in _SHARED_OPTIONS.items())
    return command


@publishing_options
@click.command()
@click.argument("path", metavar="FILE|DIR", type=click.Path(path_type=Path))
@click.option("--for", "kind", type=click.Choice(EXPORT_KINDS, case_sensitive=False), help="Write a folder for this.")
@click.option("--include-living", is_flag=True, help="Keep the persons who may be alive.")
@click.option("--tombstones", is_flag=True, help="Only the retired URIs.")
@click.option(
    "--format", type=click.Choice(["csv", "parquet"], case_sensitive=False), help="Of tables.  [default: csv]"
)
@click.option("--min-confidence", type=float, metavar="0..1", help="In tables and GEDCOM, leave out less sure members.")
@json_option
def export(path: Path, kind: str | None, as_json: bool, **options: Any) -> None:
    """Write the result as RDF, or as a folder --for some purpose.

    FILE ends in .nq, .nt, .ttl, .trig or .jsonld, with or without .gz.
    """
    with watched_project(f"Writing {path}") as project:
        report = project.export(path, kind or "", **{name: value for name, value in options.items() if value})
    emit(report, as_json, print_export)


def print_export(report: ExportReport) -> None:
    sizes = {"statements": report.statements, "files": len(report.parts) * Path(report.file).is_dir()}
    say(f"{report.file}: {amount(report.reconstructions, 'reconstructions')} in {counted(sizes) or '0 statements'}")
    if report.withheld_as_living:
        say(f"  left out {amount(report.withheld_as_living, 'persons')} who may be alive")
    if report.withdrawn:
        say(f"  left out {amount(report.withdrawn, 'withdrawn persons')}")
    if report.is_stale:
        say("  this is the last result, and sources or settings have changed since; `recon link` renews it")
