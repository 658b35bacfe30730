"""The command line: one file per command."""

import errno
import os
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from recon import __version__
from recon.cli.output import printable
from recon.cli.session import memory_option
from recon.errors import ReconError

COMMANDS = (
    "demo",
    "load",
    "unload",
    "link",
    "closure",
    "certificates",
    "status",
    "diff",
    "find",
    "show",
    "explain",
    "decide",
    "verdicts",
    "serve",
    "reviewers",
    "query",
    "compact",
    "validate",
    "evaluate",
    "calibrate",
    "report",
    "names",
    "terms",
    "export",
    "push",
    "withdraw",
    "ids",
    "ledger",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"recon.cli.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ReconError as error:
            raise click.ClickException(printable(str(error))) from error
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}. The last result is as it was.") from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.option(
    "--store", type=click.Path(path_type=Path, file_okay=False), help="The store's folder.  [default: ./store]"
)
@click.option("--base-iri", metavar="IRI", help="What the IRIs of results begin with.")
@click.option("--threads", type=int, help="How many threads match and query.")
@memory_option
@click.version_option(__version__, prog_name="recon")
@click.pass_context
def main(context: click.Context, /, **settings: Any) -> None:
    """Joins archival mentions of people into PiCo person reconstructions.

    Try `recon demo`. With your own data: `recon load FILE && recon link`.
    """
    # Huge pages save polars a third of its time in page faults. It reads this when it is imported.
    os.environ.setdefault("POLARS_THP", "1")
    context.obj = settings
