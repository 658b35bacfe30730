import click

from recon.cli.export import print_export, publishing_options
from recon.cli.output import emit, json_option
from recon.cli.session import watched_project


@publishing_options
@click.command()
@click.argument("url")
@json_option
def push(url: str, as_json: bool, **options: bool) -> None:
    """Replace the graphs on a server. URL is its Graph Store address.

    A login comes from RECON_PUSH_LOGIN as name:password, or a bearer token from RECON_PUSH_TOKEN.
    """
    with watched_project() as project:
        report = project.push(url, **options)
    emit(report, as_json, print_export)
