from typing import Any

import click

from recon.cli.output import counted, emit, json_option, say, table
from recon.cli.session import watched_project
lazy from recon.reports import CertificateReport


@click.command()
@click.argument("folder", metavar="[DIR]", default="certificates")
@click.option(
    "--function", "functions", multiple=True, metavar="NAME", help="Such as Within_B_M.  [default: all seven]"
)
@click.option("--max-lev", default=4, show_default=True, type=click.IntRange(0, 4), help="The greatest distance.")
@click.option("--fixed-lev", is_flag=True, help="Allow that distance in short names too.")
@click.option("--ignore-date", is_flag=True, help="Do not check the time between certificates.")
@click.option("--ignore-block", is_flag=True, help="Let surnames differ in their first letter.")
@click.option("--ignore-relatives", is_flag=True, help="In the Within functions, compare only the person.")
@click.option("--rules", metavar="FILE", help="Time windows of your own.")
@json_option
def certificates(folder: str, functions: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Link certificates as burgerLinker does. Writes CSV and owl:sameAs files."""
    with watched_project() as project:
        report = project.certificates(folder, *functions, **options)
    emit(report, as_json, _print)
    if not as_json:
        say(f"`recon closure --across-keys {folder}` makes persons of these links.")


def _print(report: CertificateReport) -> None:
    say(counted(report.certificates))
    table(
        ("function", "links", "A more than once", "B more than once", "file"),
        (list(row.values()) for row in report.functions),
    )
