from typing import Any

import click

from recon.cli.output import amount, counted, emit, json_option, say
from recon.cli.session import memory_option, scheduler_option, watched_project
lazy from recon.reports import LoadReport, SourceReport


@click.command()
@click.argument("locations", nargs=-1, metavar="[FILE|DIR|URL]...")
@click.option("--map", metavar="FILE", help="What the columns of a table mean. recon writes a draft if it needs one.")
@click.option("--encoding", metavar="NAME", help="Of text that is not UTF-8, such as cp1252.")
@click.option("--place", metavar="NAME", help="From a SPARQL endpoint: those born there, and their relatives.")
@click.option("--query", metavar="FILE", help="From a SPARQL endpoint: the observations that this query selects.")
@click.option("--tree", is_flag=True, help="The source holds family trees: evidence, and never members.")
@click.option("--in-place", is_flag=True, help="From a SPARQL endpoint: only what linking reads, and no copy.")
@click.option("--refresh", is_flag=True, help="Harvest an endpoint again.")
@click.option("--skip-bad-lines", is_flag=True, help="Load the rest of broken N-Triples, N-Quads or A2A.")
@memory_option
@scheduler_option
@json_option
def load(locations: tuple[str, ...], memory: str | None, as_json: bool, **options: Any) -> None:
    """Load RDF, A2A, LINKS, tables, GEDCOM or endpoints.

    Without arguments, the sources in recon.toml.
    A source that is unchanged is passed over, and one that has changed is replaced.
    """
    with watched_project(memory=memory) as project:
        report = project.load(*locations, **options)
    emit(report, as_json, print_load)


def print_load(report: LoadReport) -> None:
    for source in report.sources:
        print_source(source)


def print_source(source: SourceReport) -> None:
    what = "persons of family trees" if source.is_tree else "observations"
    say(f"{source.name}: {source.status}, {amount(source.observations, what)} in {source.triples:,} triples")
    say("  with " + ", ".join(f"{name} {share:.0%}" for name, share in source.understood.items()))
    if mapped := [f"{header} = {target}" for header, target in source.columns.items() if target]:
        say(f"  columns: {', '.join(mapped)}")
    if unused := [header for header, target in source.columns.items() if not target]:
        say(f"  columns not read: {', '.join(unused)}")
    if source.ignored:
        say(f"  ignored: {counted(source.ignored)}")
    say(*(f"  {note}" for note in source.notes))
    if source.rejected:
        say(f"  could not read {source.rejected:,} of its lines or records, saved in {source.rejects_file}")
        say(*(f"    {place}" for place in source.first_rejects))
