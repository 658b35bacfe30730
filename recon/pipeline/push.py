"""`push`: replaces the graphs on a running server, through the SPARQL 1.1 Graph Store Protocol."""

import base64
import os
import tempfile
from http.client import HTTPException
from pathlib import Path
from typing import IO
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from recon.config import ExportOptions, Settings
from recon.errors import InputError
from recon.export.files import write_graphs
from recon.ledger.folder import StoreFolder
from recon.loaders.remote.requests import AGENT, check_address
from recon.pipeline.export import check_real_base, export_report, publishing
from recon.pipeline.graphs import publication
from recon.pipeline.stages import Stages
from recon.reports import ExportReport
from recon.vocab import Minter

# A server answers only when it has stored the whole graph.
_TIMEOUT = 3600


def push(settings: Settings, url: str, options: ExportOptions, stages: Stages) -> ExportReport:
    """Graphs that an earlier push sent, and this one does not, are deleted: they may hold someone since withdrawn."""
    check_address(url)
    if not options.draft:
        check_real_base(settings)
    ledger, key, statements = StoreFolder(settings.store).existing_ledger(), f"pushed to {url.partition('?')[0]}", 0
    with publishing(settings, options) as public, tempfile.TemporaryDirectory() as scratch:
        graphs = dict(publication(public, Minter(settings.base_iri), options.with_sources, options.with_enrichments))
        earlier, file = ledger.state().get(key, []), Path(scratch, "graph.nt")
        for done, graph in enumerate(graphs.items()):
            stages.tell(f"Sending {graph[0]}", done / len(graphs))
            statements += write_graphs(file, [graph])
            ledger.commit({key: sorted({*earlier, *list(graphs)[: done + 1]})})
            with file.open("rb") as body:
                _send("PUT", url, graph[0], body, done)
        for name in sorted({*earlier} - graphs.keys()):
            _send("DELETE", url, name, None, len(graphs))
        ledger.commit({key: list(graphs)})
        return export_report(settings, public, url.partition("?")[0], statements, list(graphs), options)


def _credentials() -> dict[str, str]:
    """From the environment, since other users of a machine can read a command line."""
    if token := os.environ.get("RECON_PUSH_TOKEN", "").strip():
        if not (token.isascii() and token.isprintable()):
            raise InputError("RECON_PUSH_TOKEN must be printable ASCII.")
        return {"Authorization": f"Bearer {token}"}
    login = os.environ.get("RECON_PUSH_LOGIN")
    return {"Authorization": f"Basic {base64.b64encode(os.fsencode(login)).decode()}"} if login else {}


def _send(method: str, url: str, graph: str, body: IO[bytes] | None, done: int) -> None:
    """urllib follows no redirect of these methods, so the data and the credentials go nowhere else."""
    headers = {"User-Agent": AGENT, **_credentials()}
    if body:
        headers |= {"Content-Type": "application/n-triples", "Content-Length": str(os.fstat(body.fileno()).st_size)}
    address = f"{url}{'&' if '?' in url else '?'}{urlencode({'graph': graph})}"
    try:
        urlopen(Request(address, body, headers, method=method), timeout=_TIMEOUT).close()
    except (OSError, HTTPException) as error:
        status = error.code if isinstance(error, HTTPError) else None
        if (method, status) != ("DELETE", 404):
            hint = (
                "Set RECON_PUSH_LOGIN to name:password, or RECON_PUSH_TOKEN."
                if status in (401, 403)
                else "Is it a Graph Store address that this login may write to, such as /store or /NAME/data?"
            )
            raise InputError(
                f"{url.partition('?')[0]} refused {graph}: {error if status else getattr(error, 'reason', error)}. "
                f"{hint} {done} graphs were replaced before it; push again to finish."
            ) from error
