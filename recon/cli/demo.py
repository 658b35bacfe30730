from pathlib import Path

import click

from recon.cli.link import print_link
from recon.cli.load import print_load
from recon.cli.output import say
from recon.cli.session import watched_project
from recon.cli.show import print_life
lazy from recon.pipeline.demo import write_demo


@click.command()
@click.argument("folder", metavar="[DIR]", default="demo", type=click.Path(path_type=Path, file_okay=False))
@click.option("--size", default=200, show_default=True, type=click.IntRange(20, 100_000), help="Inhabitants at a time.")
@click.option("--seed", default=1, show_default=True, help="Another seed gives another town.")
def demo(folder: Path, size: int, seed: int) -> None:
    """Simulate a town's archive, link it, and show a life."""
    write_demo(folder, size, seed)
    with watched_project(folder=folder, store="store") as project:
        loaded, linked = project.load(), project.link(yes=True)
    print_load(loaded)
    print_link(linked)
    say("")
    print_life(project.show(project.find("1860", limit=1)[0]["iri"]))
    say("", f"Everyone here is simulated. Next: cd {folder}, then `recon find Jan` or `recon query longest_lives`.")
