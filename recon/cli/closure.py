from typing import Any

import click

from recon.cli.link import print_link
from recon.cli.output import emit, json_option, say
from recon.cli.session import watched_project


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE|DIR]...")
@click.option("--across-keys", is_flag=True, help="Also follow links between different names.")
@click.option("--guarded", is_flag=True, help="Refuse the links that break a guard.")
@click.option("--fresh", is_flag=True, help="Forget the files of earlier closures.")
@click.option(
    "--id-prefix", default="", metavar="IRI", help="What the ids in the column `person` were published under."
)
@click.option("--encoding", metavar="NAME", help="Of text that is not UTF-8, such as cp1252.")
@click.option("--yes", is_flag=True, help="Go on even if over 5% of the URIs are retired.")
@json_option
def closure(files: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Make reconstructions from supplied owl:sameAs links."""
    with watched_project() as project:
        report = project.closure(*files, **options)
    emit(report, as_json, print_link)
    folder = project.settings.store / "closure"
    hints = {
        "links across name keys": "--across-keys follows the links between different names",
        "unresolved mentions": f"the unresolved mentions are in {folder / 'unresolved.csv'}",
        "clusters that break a guard": f"the links that break a guard are in {folder / 'broken.csv'}",
    }
    say(*(f"  {hint}" for count, hint in hints.items() if report.closure[count] and not as_json))
