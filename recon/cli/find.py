from typing import Any

import click

from recon.cli.output import emit, json_option, table
from recon.cli.session import open_project
from recon.years import life_years


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="TEXT...")
@click.option("--place", default="", help="Where they were born, died or were recorded.")
@click.option("--sort", default="match", show_default=True, type=click.Choice(["match", "confidence", "name", "birth"]))
@click.option("--limit", default=20, show_default=True, type=click.IntRange(1, 10**9), help="Persons to list.")
@json_option
def find(words: tuple[str, ...], place: str, sort: str, limit: int, as_json: bool) -> None:
    """Find persons by name, in any spelling. A year narrows the search."""
    emit(open_project().find(" ".join(words), limit, place=place, sort=sort), as_json, _print)


def _print(persons: list[dict[str, Any]]) -> None:
    if not persons:
        raise click.ClickException("Nobody has that name. Try fewer words.")
    table(
        ("name", "life", "members", "IRI"),
        ((row["name"], life_years(row), row["members"], row["iri"]) for row in persons),
    )
