import click

from recon.cli.output import amount, emit, json_option, say
from recon.cli.session import watched_project
lazy from recon.reports import Row


@click.command()
@click.argument("iris", nargs=-1, required=True, metavar="IRI...")
@click.option("--who", metavar="NAME", help="For the ledger.  [default: your login name]")
@click.option("--note", default="", help="For the ledger.")
@json_option
def withdraw(iris: tuple[str, ...], who: str | None, note: str, as_json: bool) -> None:
    """Take persons out of every output, for good. Their URIs answer 410."""
    with watched_project("Withdrawing") as project:
        persons = project.withdraw(*iris, who=who, note=note)
    emit(persons, as_json, _print)


def _print(persons: list[Row]) -> None:
    for each in persons:
        say(f"Withdrawn: {each['name']}, with {amount(each['members'], 'observations')} ({each['iri']})")
    say("Export or push again to replace what was published, and back up the ledger.")
