from pathlib import Path

import click

from recon.cli.output import emit, json_option, say
from recon.cli.session import watched_project


@click.command()
@click.argument("file", default="report.html", type=click.Path(path_type=Path))
@json_option
def report(file: Path, as_json: bool) -> None:
    """Write an HTML page on a run's coverage, bias and doubts."""
    with watched_project("Writing the report") as project:
        written = project.report(file)
    emit({"file": str(written)}, as_json, lambda _: say(f"Wrote {written}"))
