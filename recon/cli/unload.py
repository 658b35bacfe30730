import click

from recon.cli.output import amount, emit, json_option, say
from recon.cli.session import watched_project


@click.command()
@click.argument("names", nargs=-1, required=True, metavar="NAME...")
@json_option
def unload(names: tuple[str, ...], as_json: bool) -> None:
    """Remove sources, by the names that `status` shows."""
    with watched_project() as project:
        report = project.unload(*names)
    lines = [f"{source.name}: unloaded, {amount(source.observations, 'observations')}" for source in report.sources]
    emit(report, as_json, lambda _: say(*lines, "Any earlier result stays as it is until the next `recon link`."))
