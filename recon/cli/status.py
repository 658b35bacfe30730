import click

from recon.cli.link import print_link
from recon.cli.load import print_source
from recon.cli.output import emit, json_option, say
from recon.cli.session import open_project
lazy from recon.reports import Status


@click.command()
@json_option
def status(as_json: bool) -> None:
    """Say what is loaded, and what the last run found."""
    emit(open_project().status(), as_json, _print)


def _print(report: Status) -> None:
    say(f"Store {report.store}, base IRI {report.base_iri}")
    for source in report.sources:
        print_source(source)
    if not report.sources:
        say("Nothing is loaded. Run `recon load FILE`.")
    if report.run:
        print_link(report.run)
        say(f"  made at {report.run.ended_at}, in the graph {report.graphs[0]}")
    elif report.sources:
        say("Nothing is linked yet. Run `recon link`.")
    if report.stale:
        command = "closure" if report.run and report.run.closure else "link"
        say(f"The result is stale: {', '.join(report.stale)}. Run `recon {command}`.")
