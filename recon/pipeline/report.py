"""`report`: the quality of the last run, as a page."""

from pathlib import Path

import polars as pl

from recon.config import Settings
from recon.errors import InputError
from recon.export.files import replacing
from recon.export.report import render_report
from recon.ledger.folder import StoreFolder
from recon.ledger.generation import Generation
from recon.normalise.statements import nodes_with
from recon.pipeline.intake import pieces_of


def report(settings: Settings, path: Path) -> Path:
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path} must end in .html.")
    with StoreFolder(settings.store).reading() as generation:
        page = quality_page(generation, settings.threads)
    with replacing(path) as file:
        file.write(page.encode())
    return path


def quality_page(generation: Generation, threads: int) -> str:
    source_of = pl.concat(
        nodes_with(pieces_of([generation.copy_of(source)], threads), "is_observation")
        .to_frame("iri")
        .with_columns(source=pl.lit(source.name))
        for source in generation.records
    )
    return render_report(generation, source_of)
