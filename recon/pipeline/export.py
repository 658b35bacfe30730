"""`export`: the last result as one RDF file."""

from collections.abc import Iterable
from dataclasses import fields
from datetime import date
from itertools import chain
from pathlib import Path

import polars as pl

from recon.config import Settings
from recon.errors import InputError, StoreError
from recon.export.files import check_name, write_graphs
from recon.export.provenance import run_provenance
from recon.export.reconstructions import person_triples, tombstone_triples
from recon.export.sources import SourceFilter
from recon.ledger.folder import StoreFolder
from recon.ledger.generation import Generation
from recon.pipeline.intake import TRIPLES
from recon.pipeline.status import staleness
from recon.rdf.ntriples import split_terms
from recon.reconstruct import Reconstruction
from recon.reconstruct.living import PROTECTED_YEARS, may_be_alive
from recon.reports import ExportReport
from recon.vocab import Minter

_OBSERVATION_COLUMNS = ("person", "iri", "confidence", "weakest", "is_dead", "latest_birth")


def export(settings: Settings, path: Path, with_sources: bool, include_living: bool) -> ExportReport:
    check_name(path)
    with StoreFolder(settings.store).reading() as generation:
        _check_place(path, settings, generation)
        tables = {field.name: generation.table(field.name) for field in fields(Reconstruction)}
        tables["observations"] = tables["observations"].select(_OBSERVATION_COLUMNS)
        result = Reconstruction(**{name: table.collect() for name, table in tables.items()})
        is_hidden = may_be_alive(date.today()) & (not include_living)
        is_shown = result.persons.select(~is_hidden).to_series()
        if not is_shown.any():
            raise StoreError(
                f"All {len(is_shown):,} persons may be alive: they have no evidence of death, and may have been born "
                f"less than {PROTECTED_YEARS} years ago. Nothing was written. "
                "Pass --include-living for a file that is not to be published."
            )
        minter, run = Minter(settings.base_iri), generation.run
        is_public = pl.col("successor").is_in(result.persons["id"].filter(is_shown).implode())
        retired = generation.table("retired").with_columns(pl.when(is_public).then("successor")).collect()
        provenance = split_terms(run_provenance(run, generation.sources, minter))
        graphs: list[tuple[str, Iterable[pl.DataFrame]]] = [
            (
                minter.graph("reconstructions"),
                chain([provenance], person_triples(result, minter, run["number"], is_shown)),
            ),
            (minter.graph("tombstones"), tombstone_triples(retired, minter)),
        ]
        if with_sources:
            copies = {source.graph: generation.copy_of(source) / TRIPLES for source in generation.sources}
            shown, hidden = (result.observations.filter(test)["iri"] for test in (~is_hidden, is_hidden))
            has_others = any(source.summary["reconstructions"] for source in generation.sources)
            public = SourceFilter(list(copies.values()), shown, hidden, has_others)
            graphs += [(graph, public.triples(copy)) for graph, copy in copies.items()]
        statements, count = write_graphs(path, graphs), int(is_shown.sum())
        return ExportReport(str(path), count, len(is_shown) - count, statements, bool(staleness(settings, generation)))


def _check_place(path: Path, settings: Settings, generation: Generation) -> None:
    sources = [settings.root / source.path for source in generation.sources] + [
        Path(spec.location) for spec in settings.sources
    ]
    for place in (*sources, settings.store):
        if path.resolve().is_relative_to(place.resolve()):
            raise InputError(f"{path} would overwrite or become part of {place}. Export to another place.")
