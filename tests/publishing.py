"""A project that is ready to publish, and a way to search whatever it writes."""

import gzip
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from recon import Project
from recon.config import EXPORT_KINDS

BASE = "https://lives.example.org/id/"
DATASET = """
[dataset]
name = 'Levens "uit" $Voorbeeld'
description = "Gereconstrueerde levens."
language = "nl"
license = "https://creativecommons.org/licenses/by/4.0/"
publisher = "Voorbeeldarchief"
publisher_url = "https://archive.example.org/"
email = "data@example.org"
"""


def ready(folder, base=BASE, dataset=DATASET):
    (folder / "recon.toml").write_text(f'base_iri = "{base}"\n{dataset}')
    return Project(folder)


def add_scan(archive, observation, name, more=""):
    record = observation.rpartition("-")[0]
    archive.lines.append(
        f'<{record}> sdo:associatedMedia [ sdo:contentUrl "https://scans.example.org/{name}" {more} ] .'
    )


def text_of(path):
    if path.suffix == ".parquet":
        return pl.read_parquet(path).write_csv()
    return (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode()


def every_export(project):
    """The text of each file of each kind of export, by its path."""
    out, everything = project.folder / "out", {"with_sources": True, "with_enrichments": True}
    for kind in EXPORT_KINDS:
        project.export(out / kind, kind, **everything if kind in ("qlever", "fuseki", "bagit") else {})
    project.export(out / "parquet", "tables", format="parquet", min_confidence=0.5)
    project.export(out / "lives.trig", **everything)
    project.report(out / "report.html")
    return {str(path.relative_to(out)): text_of(path) for path in out.rglob("*") if path.is_file()}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def listening(command, port, folder):
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def oxigraph(folder, dump=None):
    program, port = Path(sys.executable).with_name("oxigraph"), free_port()
    if dump:
        subprocess.run(
            [program, "load", "--location", folder / "oxigraph", "--file", dump], check=True, capture_output=True
        )
    command = [program, "serve", "--location", "oxigraph", "--union-default-graph", "--bind", f"127.0.0.1:{port}"]
    return listening(command, port, folder)
