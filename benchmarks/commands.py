"""Times every command on a simulated project that is loaded and linked, and changes it. Prints Markdown.

usage: python benchmarks/commands.py FOLDER
speed.py calls this too.
"""

import gzip
import json
import sys
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice
from pathlib import Path
from threading import Thread

from measure import SOURCE, print_table, python, recon

from recon.config import EXPORT_KINDS


class _StandIn(BaseHTTPRequestHandler):
    """Takes any graph and knows no term, so that only recon's own time counts."""

    def do_PUT(self):
        left = int(self.headers["Content-Length"])
        while left:
            left -= len(self.rfile.read(min(left, 1 << 20)))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"data": {"terms": [{"result": {"terms": []}}]}}).encode())

    do_POST = do_PUT

    def log_message(self, *_):
        pass


@contextmanager
def stand_in():
    with ThreadingHTTPServer(("127.0.0.1", 0), _StandIn) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def two_persons(folder):
    return [person["iri"] for person in recon(folder, "find", "Jan de Jong").answer[:2]]


def _queries(folder, note):
    for name in ("provenance", "longest_lives", "migration"):
        yield f"query {name}{note}", recon(folder, "query", name)


def keeping_the_result(folder):
    """Yields a label and what was measured."""
    one, other = two_persons(folder)
    (folder / "changed.toml").write_text("[features.occupation]\nother = -1.5\n")
    yield "--help", python(folder, "-m", "recon", "--help")
    yield from _queries(folder, "")
    with stand_in() as url:
        commands = {
            "load, unchanged": ("load", SOURCE),
            "link, unchanged": ("link",),
            "link --dry-run, a weight changed": ("link", "--dry-run", "--profile", "changed.toml"),
            **{name: (name,) for name in ("status", "diff", "names", "verdicts", "report", "validate")},
            "find": ("find", "Jan de Jong"),
            "show": ("show", one),
            "explain": ("explain", one, other),
            "evaluate": ("evaluate", "--truth", "truth.csv.gz"),
            "calibrate sample": ("calibrate", "sample"),
            "calibrate": ("calibrate",),
            "terms": ("terms", "--places", "urn:places", "--url", url),
            "certificates": ("certificates", "--max-lev", 2),
            "export to .nq.gz": ("export", "lives.nq.gz"),
            "export with sources": ("export", "all.nq.gz", "--with-sources"),
            # The simulator makes no scans, so there are no manifests.
            **{
                f"export --for {kind}": ("export", "--for", kind, "exported", "--draft")
                for kind in EXPORT_KINDS
                if kind != "iiif"
            },
            "tables, confidence 0.9": ("export", "--for", "tables", "exported", "--min-confidence", 0.9),
            "push": ("push", url, "--draft"),
            "ledger backup": ("ledger", "backup", "backup.sqlite"),
        }
        for label, arguments in commands.items():
            yield label, recon(folder, *arguments)


def changing_the_result(folder):
    """After `keeping_the_result`, whose files it reads."""
    one, other = two_persons(folder)
    yield "decide", recon(folder, "decide", "different", one, other)
    yield "withdraw", recon(folder, "withdraw", other)
    yield "compact", recon(folder, "compact")
    yield from _queries(folder, ", compacted")
    yield "ids import", recon(folder, "ids", "import", "lives.nq.gz")
    yield "closure", recon(folder, "closure", "--across-keys", "--guarded", "certificates", "--yes")
    lines = recon(folder, "status").answer["sources"][0]["triples"] // 100
    with gzip.open(folder / SOURCE, "rb") as source:
        (folder / "addition.nt").write_bytes(b"".join(islice(source, lines)).replace(b"//example.", b"//added."))
    yield "load of 1% more", recon(folder, "load", "addition.nt")
    yield "unload of it", recon(folder, "unload", "addition.nt")


def main(folder):
    steps = (step for each in (keeping_the_result, changing_the_result) for step in each(folder))
    rows = ((label, f"{measured.seconds:.1f}", f"{measured.gigabytes:.2f}") for label, measured in steps)
    print_table(("command", "seconds", "peak GB"), rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
