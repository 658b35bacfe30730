import click

from recon.cli.output import emit, json_option, say
from recon.cli.session import watched_project


@click.command()
@json_option
def compact(as_json: bool) -> None:
    """Make queries on the last result faster. It holds until the next link."""
    with watched_project() as project:
        run = project.compact()
    emit({"run": run}, as_json, lambda _: say(f"Compacted the result of run {run}."))
