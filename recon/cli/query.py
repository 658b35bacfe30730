import sys
from pathlib import Path

import click

from recon.cli.output import table
from recon.cli.session import open_project
from recon.errors import InputError
lazy from recon.queries import read_queries


@click.command()
@click.argument("text", metavar="TEXT|FILE")
@click.option(
    "--format",
    "form",
    default="table",
    show_default=True,
    type=click.Choice(["table", "csv", "tsv", "json", "xml", "ttl", "nt"]),
)
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
def query(text: str, form: str, as_json: bool) -> None:
    """Run SPARQL over the union of the graphs.

    TEXT is a query, a file, the name of an example such as `longest_lives`, or - for standard input. The usual prefixes
    are declared.
    """
    project, sparql = open_project(), _read(text)
    if form == "table" and not as_json:
        answer = project.query(sparql)
        table(answer.columns, answer.iter_rows())
    else:
        project.write_query(sparql, sys.stdout.buffer, "json" if as_json else form)


def _read(text: str) -> str:
    if "{" in text or "<" in text:
        return text
    examples = read_queries("examples")
    if text != "-" and not Path(text).is_file():
        if text not in examples:
            raise InputError(f"{text} is no query, file or example. The examples are {', '.join(examples)}.")
        return examples[text]
    try:
        with click.open_file(text, encoding="utf-8-sig") as file:
            return str(file.read())
    except UnicodeDecodeError as error:
        raise InputError(f"{text} is not UTF-8 text. Save it as UTF-8.") from error
