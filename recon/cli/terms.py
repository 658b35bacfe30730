from typing import Any

import click

from recon.cli.output import amount, emit, json_option, say, table
from recon.cli.session import watched_project
from recon.config import NETWORK_OF_TERMS
lazy from recon.reports import TermReport


@click.command()
@click.option("--sources", "lists", is_flag=True, help="List the sources that can be asked.")
@click.option("--places", multiple=True, metavar="SOURCE", help="Look up places in this source.")
@click.option("--occupations", multiple=True, metavar="SOURCE", help="Look up occupations in this source.")
@click.option("--limit", default=500, show_default=True, help="How many of the commonest texts of each kind.")
@click.option("--url", default=NETWORK_OF_TERMS, help="Of the Network of Terms.")
@json_option
def terms(lists: bool, url: str, as_json: bool, **options: Any) -> None:
    """Propose IRIs for places and occupations. They come from the NDE Network of Terms, into a file to edit."""
    with watched_project() as project:
        found = project.term_sources(url=url) if lists else project.terms(url=url, **options)
    emit(found, as_json, _print)


def _print(report: dict[str, str] | TermReport) -> None:
    if isinstance(report, dict):
        table(("source", "name"), report.items())
        return
    asked = amount(report.asked, "new texts")
    say(f"{report.file}: terms for {report.proposed:,} of {asked}; {report.accepted:,} accepted.")
    say(*(f"  no answer from {failure}; the same command asks again" for failure in report.failures))
    say("Put yes in the column `accept` of the right rows, and run `recon link`.")
