import click

from recon.cli.output import amount, emit, json_option, say
from recon.cli.session import watched_project
lazy from recon.reports import IdImport


@click.group()
def ids() -> None:
    """Keep the URIs of an earlier publication."""


@ids.command("import")
@click.argument("files", nargs=-1, required=True, metavar="FILE|DIR...")
@json_option
def import_(files: tuple[str, ...], as_json: bool) -> None:
    """Adopt the URIs and tombstones of an export, or of another tool's PiCo reconstructions."""
    with watched_project("Reading the publication") as project:
        report = project.import_ids(*files)
    emit(report, as_json, _print)


def _print(report: IdImport) -> None:
    say(
        f"Adopted {amount(report.persons, 'URIs')} and {amount(report.tombstones, 'tombstones')}. Loaded: "
        f"{report.loaded:,} of {amount(report.observations, 'observations')}. "
        "`recon link` gives each URI to its person."
    )
    if report.gone:
        say(
            f"  {amount(report.gone, 'tombstones')} without a successor. A publication does not say who was withdrawn: "
            "withdraw them again before you publish, or restore the ledger instead."
        )
