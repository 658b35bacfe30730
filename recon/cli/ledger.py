import click

from recon.cli.output import counted, emit, json_option, say
from recon.cli.session import open_project


@click.group()
def ledger() -> None:
    """Back up or restore the URIs, verdicts and withdrawals."""


@ledger.command()
@click.argument("file")
@json_option
def backup(file: str, as_json: bool) -> None:
    """Write the ledger to one file. It is private: it names reviewers and who was withdrawn."""
    emit(open_project().back_up_ledger(file), as_json, lambda found: say(f"{file}: {counted(found) or 'no runs yet'}"))


@ledger.command()
@click.argument("file")
@click.option("--yes", is_flag=True, help="Go on even if the store has runs or verdicts that the backup lacks.")
@json_option
def restore(file: str, yes: bool, as_json: bool) -> None:
    """Put a backup in the place of the ledger, or start a new store with it."""
    found = open_project().restore_ledger(file, yes=yes)
    emit(
        found,
        as_json,
        lambda _: say(f"Restored {counted(found) or 'an empty ledger'}. Now run `recon load && recon link`."),
    )
