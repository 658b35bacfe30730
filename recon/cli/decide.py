import click

from recon.cli.output import emit, json_option, say
from recon.cli.session import open_project
lazy from recon.reports import Verdict


@click.command()
@click.argument("verdict", type=click.Choice(["same", "different", "unsure", "undo"], case_sensitive=False))
@click.argument("a", metavar="A")
@click.argument("b", required=False)
@click.option("--who", metavar="NAME", help="Whose verdict it is.  [default: your login name]")
@click.option("--note", default="", help="Why.")
@json_option
def decide(verdict: str, a: str, b: str | None, who: str | None, note: str, as_json: bool) -> None:
    """Give a verdict on two observations or persons. Or undo one, by its number.

    To split a member off, call it different from its own person.
    """
    if verdict == "undo" and a.isdecimal() and not b:
        emit(open_project().undo(int(a[:20]), who=who, note=note), as_json, lambda _: say(f"Verdict {a} is undone."))
    elif verdict != "undo" and b:
        emit(open_project().decide(verdict, a, b, who=who, note=note), as_json, _print)
    else:
        raise click.UsageError("Give two IRIs after same, different or unsure, and one number after undo.")


def _print(verdict: Verdict) -> None:
    follows = "; `recon link` applies it" if verdict.effect == "pending" else ""
    say(f"Verdict {verdict.number} by {verdict.who}: {verdict.verdict}{follows}.")
