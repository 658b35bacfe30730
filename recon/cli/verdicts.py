from pathlib import Path

import click

from recon.cli.output import amount, emit, json_option, say, table
from recon.cli.session import open_project
lazy from recon.reports import Verdict, VerdictImport

_FILE = click.Path(path_type=Path, dir_okay=False)


@click.command()
@click.option("--import", "source", type=_FILE, help="Add the verdicts of a .csv, or of Web Annotations in .jsonld.")
@click.option("--export", "target", type=_FILE, help="Write the whole log to such a file.")
@click.option("--who", metavar="NAME", help="For imported verdicts that name nobody.  [default: your login name]")
@json_option
def verdicts(source: Path | None, target: Path | None, who: str | None, as_json: bool) -> None:
    """List, import or export the verdicts."""
    project = open_project()
    if source and target:
        raise click.UsageError("Import or export, not both at once.")
    if source:
        emit(project.import_verdicts(source, who=who), as_json, _print_import)
    elif target:
        count = project.export_verdicts(target)
        emit({"file": str(target), "entries": count}, as_json, lambda _: say(f"{target}: {amount(count, 'verdicts')}"))
    else:
        emit(project.verdicts(), as_json, _print)


def _print_import(report: VerdictImport) -> None:
    say(f"{report.added:,} added, {report.known:,} already there; `recon link` applies them.")
    if report.orphaned:
        say(f"  {amount(report.orphaned, 'verdicts')} will wait for observations that the last run does not have")


def _side(iris: list[str]) -> str:
    return iris[0] + (f" and {len(iris) - 1} more" if iris[1:] else "")


def _print(log: list[Verdict]) -> None:
    rows = [
        (
            each.number,
            each.verdict,
            each.effect + (f" ({each.rule})" if each.rule else ""),
            each.who,
            each.when,
            _side(each.a),
            _side(each.b),
            each.note,
        )
        for each in log
        if not each.undoes
    ]
    if rows:
        table(("number", "verdict", "effect", "who", "when", "a", "b", "note"), rows)
    else:
        say("There are no verdicts. `recon decide` and `recon serve` give them.")
