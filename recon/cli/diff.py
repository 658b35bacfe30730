import click

from recon.cli.output import amount, counted, emit, json_option, say, table
from recon.cli.session import open_project
lazy from recon.reports import Diff


@click.command()
@click.option(
    "--limit",
    default=10,
    show_default=True,
    type=click.IntRange(0, 10**9),
    help="Persons to list for each kind of change.",
)
@json_option
def diff(limit: int, as_json: bool) -> None:
    """Say who grew, merged, split and retired in the last run."""
    emit(open_project().diff(limit), as_json, _print)


def _print(report: Diff) -> None:
    changes = counted(report.counts) or "nothing changed"
    say(f"Run {report.run} kept {amount(report.kept, 'URIs')} and retired {report.retired:,}: {changes}.")
    if report.changes:
        rows = (
            (row["change"], row["name"], f"{row['before']} to {row['after']}", row["iri"], row["other"])
            for row in report.changes
        )
        table(("change", "name", "members", "IRI", "into or from"), rows)
