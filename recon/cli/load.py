from pathlib import Path
from typing import TYPE_CHECKING

import click

from recon.cli.output import counted, emit, json_option, say
from recon.cli.session import watched_project

if TYPE_CHECKING:
    from recon.reports import LoadReport, SourceReport


@click.command()
@click.argument("paths", nargs=-1, metavar="[FILE|DIR]...", type=click.Path(path_type=Path))
@click.option(
    "--skip-bad-lines", is_flag=True, help="Load the rest of an N-Triples or N-Quads file, and save the rejects."
)
@json_option
def load(paths: tuple[Path, ...], skip_bad_lines: bool, as_json: bool) -> None:
    """Load PiCo files or folders, or the sources in recon.toml.

    A source that is unchanged is passed over, and one that has changed is replaced.
    """
    with watched_project() as project:
        report = project.load(*paths, skip_bad_lines=skip_bad_lines)
    emit(report, as_json, print_load)


def print_load(report: "LoadReport") -> None:
    for source in report.sources:
        print_source(source)


def print_source(source: "SourceReport") -> None:
    say(f"{source.name}: {source.status}, {source.observations:,} observations in {source.triples:,} triples")
    say("  with " + ", ".join(f"{name} {share:.0%}" for name, share in source.understood.items()))
    if source.ignored:
        say(f"  ignored: {counted(source.ignored)}")
    if source.rejected_lines:
        say(f"  skipped {source.rejected_lines:,} bad lines, saved in {source.rejects_file}")
