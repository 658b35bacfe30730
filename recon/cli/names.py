from typing import Any

import click

from recon.cli.output import emit, json_option, say
from recon.cli.session import open_project


@click.command()
@json_option
def names(as_json: bool) -> None:
    """List the name variants and sexes that the last run learned.

    The output is a name list: save it, correct it, and add it to `name_lists` in recon.toml.
    """
    emit(open_project().names(), as_json, _print)


def _print(entries: list[dict[str, Any]]) -> None:
    say(f"# Entries learned: {len(entries):,}. The number is how often each was seen.")
    say(*(f"{entry['kind']}: {' '.join(entry['names'])}  # {entry['support']}" for entry in entries))
