import click

from recon.cli.output import amount, emit, json_option, say, table
from recon.cli.session import open_project, watched_project
lazy from recon.reports import Calibration, Fit


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def calibrate(context: click.Context, as_json: bool) -> None:
    """Measure precision, and fit weights, on a labelled sample. Alone, it reports."""
    if not context.invoked_subcommand:
        context.invoke(report, as_json=as_json)


@calibrate.command()
@click.argument("file", required=False)
@click.option("--per-band", default=100, show_default=True, help="Pairs to draw from each score band.")
@click.option("--seed", default=42, show_default=True)
@json_option
def sample(file: str | None, per_band: int, seed: int, as_json: bool) -> None:
    """Draw pairs to label: in the review pages, and in FILE as .csv or .json."""
    count = open_project().draw_sample(file, per_band=per_band, seed=seed)
    where = f"{file} and " if file else ""
    emit(
        {"pairs": count},
        as_json,
        lambda _: say(f"{amount(count, 'pairs')} to label in {where}the review pages of `recon serve`."),
    )


@calibrate.command()
@click.argument("file")
@click.option("--person", metavar="NAME", help="Who labelled.")
@click.option("--model", metavar="NAME", help="Or which model did.")
@click.option("--partial", is_flag=True, help="The file answers only some pairs.")
@json_option
def labels(file: str, person: str | None, model: str | None, partial: bool, as_json: bool) -> None:
    """Read labels back from CSV or JSON, with an id and a label for each pair."""
    if bool(person) == bool(model):
        raise click.UsageError("Say who labelled, with either --person NAME or --model NAME.")
    count = open_project().read_labels(
        file, by=person or model or "", kind="person" if person else "model", partial=partial
    )
    emit(
        {"labels": count},
        as_json,
        lambda _: say(f"{amount(count, 'labels')} recorded. `recon calibrate` gives the report."),
    )


@calibrate.command()
@json_option
def report(as_json: bool) -> None:
    """Report the precision per band and overall, and the same-certificate check."""
    with watched_project() as project:
        found = project.calibration()
    emit(found, as_json, _print_report)


@calibrate.command()
@click.argument("file", default="fitted.toml")
@json_option
def fit(file: str, as_json: bool) -> None:
    """Estimate weights and confidence into profile files, and compare them on held-out labels."""
    with watched_project() as project:
        found = project.fit(file)
    emit(found, as_json, _print_fit)


def _share(value: float | None) -> str:
    return "" if value is None else f"{value:.2%}"


def _print_report(found: Calibration) -> None:
    counts, shares = ("same", "different", "unsure"), ("precision", "low", "high", "strict")
    rows = [
        (
            f"{band['from']:g} up",
            "linked" if band["is_linked"] else "grey",
            f"{band['volume']:,}",
            *(band[name] for name in counts),
            *(_share(band[name]) for name in shares),
        )
        for band in found.bands
    ]
    if rows:
        table(("score", "", "pairs", *counts, *shares), rows)
    if found.precision is None:
        say("Precision needs labels in every band. `recon calibrate sample FILE` draws the pairs.")
    else:
        say(
            f"Precision of run {found.run}, by volume: {_share(found.precision)}, from {_share(found.low)} to "
            f"{_share(found.high)}; strict {_share(found.strict)}"
        )
    say(*(f"  {amount(row['labels'], 'labels')} by {row['labeller']} ({row['kind']})" for row in found.labellers))
    if shared := found.agreement["pairs"]:
        say(f"  people and models agree on {_share(found.agreement['share'])} of {amount(shared, 'pairs')}")
    linked, pairs = (found.same_certificate[name] for name in ("would_link", "pairs"))
    say(f"Same certificate: {linked:,} of {amount(pairs, 'pairs')} would be linked without that rule.")


def _print_fit(found: Fit) -> None:
    say(f"Fitted on {found.fitted_on:,} labels, and compared on {found.held_out:,} others.")
    for part in filter(None, (found.weights, found.confidence)):
        say(
            f"{part['file']}: "
            f"{'recommended' if part['is_recommended'] else 'not shown to be better; keep your profile'}"
        )
        say(
            *(
                f"  {name.replace('_', ' ')}: {value[0]} now, {value[1]} fitted"
                for name, value in part.items()
                if isinstance(value, list)
            )
        )
