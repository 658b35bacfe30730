"""The project that a command works on, with progress on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
lazy from rich.console import Console
lazy from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from recon.cli.output import printable
lazy from recon.project import Project

memory_option = click.option(
    "--memory",
    metavar="SIZE",
    help="How much memory loading and linking may use, such as 12GB.  [default: three quarters of the machine's]",
)
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Do the work on this Dask cluster.")


def open_project(folder: Path = Path(), **more: Any) -> Project:
    given = {name: value for name, value in more.items() if value is not None}
    return Project(folder, **(click.get_current_context().obj | given))


@contextmanager
def watched_project(first_message: str = "", folder: Path = Path(), **more: Any) -> Iterator[Project]:
    """Progress is a bar on a terminal, and a line per step in a log."""
    if not sys.stderr.isatty():
        yield open_project(folder, progress=lambda message, share: click.echo(printable(message), err=True), **more)
        return
    columns = SpinnerColumn(), BarColumn(24), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(
        *columns, console=Console(stderr=True), transient=True, refresh_per_second=4, redirect_stdout=False
    ) as bar:
        task = bar.add_task(first_message, total=1)
        yield open_project(
            folder, progress=lambda text, share: bar.update(task, description=printable(text), completed=share), **more
        )
