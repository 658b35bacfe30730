import click

from recon.cli.output import emit, json_option, say, table
from recon.cli.session import open_project
lazy from recon.reports import Explanation

_LONGEST_BAR = 20


@click.command()
@click.argument("a")
@click.argument("b")
@json_option
def explain(a: str, b: str, as_json: bool) -> None:
    """Say why two observations or persons are one, or are not."""
    emit(open_project().explain(a, b), as_json, _print)


def _print(explanation: Explanation) -> None:
    for label, side in (("A", explanation.a), ("B", explanation.b)):
        say(f"{label}: {', '.join(str(side[key]) for key in ('name', 'part', 'date', 'source') if side[key])}")
        say(f"   in {side['person']} ({side['members']} in all)")
    say("", f"{'One person' if explanation.same_person else 'Two persons'}. {explanation.reason}", "")
    scale = _LONGEST_BAR / max([1, *(abs(row["points"] or 0) for row in explanation.features)])
    rows = []
    for row in explanation.features:
        points = row["points"]
        bar = ("+" if (points or 0) > 0 else "-") * round(abs(points or 0) * scale)
        rows.append(
            (row["feature"], row["outcome"].replace("_", " "), "reject" if points is None else f"{points:+6.2f}", bar)
        )
    total = "reject" if explanation.score is None else f"{explanation.score:+6.2f}"
    table(("feature", "outcome", "points", ""), [*rows, ("score", "", total, "")])
