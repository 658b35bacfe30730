from typing import Any

import click

from recon.cli.output import printable
from recon.cli.session import open_project
from recon.config import ServerOptions


@click.command(context_settings={"show_default": True})
@click.option("--host", default=ServerOptions.host, help="The address to listen on. Any but loopback is public.")
@click.option("--port", default=ServerOptions.port, type=click.IntRange(0, 65535), help="0 takes a free one.")
@click.option("--public", is_flag=True, help="Treat everyone without a token as a visitor, as behind a proxy.")
@click.option("--allow-host", "allow_hosts", multiple=True, metavar="NAME", help="Another name of a public server.")
@click.option("--who", metavar="NAME", help="Your name under verdicts.  [default: your login name]")
@click.option("--query-seconds", default=ServerOptions.query_seconds, type=click.FloatRange(0.1, 86400))
@click.option("--query-megabytes", default=ServerOptions.query_megabytes, type=click.IntRange(200, 10**6))
def serve(**options: Any) -> None:
    """Browse, review and query in a web browser. Also resolves the URIs."""
    open_project(progress=lambda message, share: click.echo(printable(message), err=True)).serve(**options)
