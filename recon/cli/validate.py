from pathlib import Path

import click

from recon.cli.output import amount, emit, json_option, say
from recon.cli.session import watched_project
lazy from recon.reports import Validation


@click.command()
@click.option(
    "--shapes",
    multiple=True,
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Check all graphs against these shapes.",
)
@json_option
def validate(shapes: tuple[Path, ...], as_json: bool) -> None:
    """Check the store with SHACL. Exits with 1 on a violation.

    Without --shapes, faults in the sources are listed apart and do not count.
    """
    with watched_project("Validating") as project:
        report = project.validate(shapes)
    emit(report, as_json, lambda _: _print(report, "The store" if shapes else "The reconstructions"))
    click.get_current_context().exit(0 if report.conforms else 1)


def _print(validation: Validation, subject: str) -> None:
    for label, report in ((subject, validation.reconstructions), ("The sources", validation.sources)):
        if report:
            say(f"{label}: {amount(report.violations, 'violations')}, {amount(report.warnings, 'warnings')}")
            for finding in report.findings:
                say(f"  {finding['severity']}, {amount(finding['count'], 'times')}: {finding['message']}")
                say(*(f"    {example}" for example in finding["examples"]))
    if not validation.reconstructions:
        say("Nothing is linked yet, so only the sources were checked.")
