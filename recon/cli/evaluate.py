from pathlib import Path

import click

from recon.cli.output import amount, emit, json_option, say, table
from recon.cli.session import watched_project
lazy from recon.reports import Evaluation


@click.command()
@click.option(
    "--truth", required=True, metavar="FILE", type=click.Path(path_type=Path), help="A CSV of observation and person."
)
@json_option
def evaluate(truth: Path, as_json: bool) -> None:
    """Measure the last result against known identities.

    The truth may cover only some observations.
    """
    with watched_project("Evaluating") as project:
        report = project.evaluate(truth)
    emit(report, as_json, _print)


def _print(report: Evaluation) -> None:
    unknown = f"; {report.unknown:,} more in the truth are not loaded" if report.unknown else ""
    say(
        f"{amount(report.observations, 'observations')} judged{unknown}",
        f"pairs: precision {report.precision:.4f}, recall {report.recall:.4f}, F1 {report.f1:.4f}",
        f"B-cubed: precision {report.bcubed_precision:.4f}, recall {report.bcubed_recall:.4f}",
        f"whole lives {report.whole_lives:.4f}, blocking recall {report.blocking_recall:.4f}",
        "",
    )
    bands = (
        (f"{row['from']:g} to {row['to']:g}", f"{row['members']:,}", row["claimed"], row["right"])
        for row in report.calibration
    )
    table(("confidence", "members", "claimed", "right"), bands)
    for title, errors in (("false merges", report.false_merges), ("missed links", report.missed_links)):
        if errors:
            say("", f"The worst {title}:")
            rows = ((row["pairs"], row["a_name"], row["b_name"], f"{row['a']} {row['b']}") for row in errors)
            table(("pairs", "one", "other", "for `recon explain`"), rows)
