"""`export`: the last result as one RDF file."""

from collections.abc import Iterable
from dataclasses import fields, replace
from datetime import date
from itertools import chain
from pathlib import Path

import polars as pl

from recon.config import Settings
from recon.errors import InputError, StoreError
from recon.export.files import check_name, write_graphs
from recon.export.provenance import run_provenance
from recon.export.reconstructions import person_triples, tombstone_triples
from recon.export.sources import FREE_TEXT, SourceFilter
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


def export(settings: Settings, path: Path, with_sources: bool, include_living: bool, tombstones: bool) -> ExportReport:
    check_name(path)
    with StoreFolder(settings.store).reading() as generation:
        check_place(path, settings, generation)
        is_hidden = may_be_alive(date.today()) & (not include_living)
        everyone, hidden = generation.table("persons").select(pl.len(), is_hidden.sum()).collect().row(0)
        if hidden == everyone:
            raise StoreError(
                f"All {everyone:,} persons may be alive: they have no evidence of death, and may have been born "
                f"less than {PROTECTED_YEARS} years ago. Nothing was written. "
                "Pass --include-living for a file that is not to be published."
            )
        graphs = publication(
            generation, minter := Minter(settings.base_iri), is_hidden, with_sources and not tombstones
        )
        statements = write_graphs(
            path, (graph for graph in graphs if not tombstones or graph[0] == minter.graph("tombstones"))
        )
        return ExportReport(
            str(path), 0 if tombstones else everyone - hidden, hidden, statements, bool(staleness(settings, generation))
        )


def public_tombstones(generation: Generation, shown_ids: pl.Series) -> pl.DataFrame:
    is_public = pl.col("successor").is_in(shown_ids.implode())
    return (
        generation.table("retired")
        .with_columns(pl.when(is_public).then(pl.col("successor", "successor_adopted")).name.keep())
        .collect()
    )


def publication(
    generation: Generation, minter: Minter, is_hidden: pl.Expr, with_sources: bool
) -> list[tuple[str, Iterable[pl.DataFrame]]]:
    """Each graph's name and triples. `is_hidden` is a test of persons and of observations."""
    tables = {field.name: generation.table(field.name) for field in fields(Reconstruction)}
    tables["observations"] = tables["observations"].select(_OBSERVATION_COLUMNS)
    result, run = Reconstruction(**{name: table.collect() for name, table in tables.items()}), generation.run
    is_shown = result.persons.select(~is_hidden).to_series()
    if not is_shown.all():
        result = replace(result, inherited=result.inherited.filter(~pl.col("predicate").str.contains(FREE_TEXT)))
    provenance, retired = (
        split_terms(run_provenance(run, minter)),
        public_tombstones(generation, result.persons["id"].filter(is_shown)),
    )
    graphs: list[tuple[str, Iterable[pl.DataFrame]]] = [
        (minter.graph("reconstructions"), chain([provenance], person_triples(result, minter, run["number"], is_shown))),
        (minter.graph("tombstones"), tombstone_triples(retired, minter)),
    ]
    if with_sources:
        copies = {source.graph: generation.copy_of(source) / TRIPLES for source in generation.records}
        shown, hidden = (result.observations.filter(test)["iri"] for test in (~is_hidden, is_hidden))
        has_others = any(source.summary["reconstructions"] for source in generation.records)
        public = SourceFilter(list(copies.values()), shown, hidden, has_others)
        graphs += [(graph, public.triples(copy)) for graph, copy in copies.items()]
    return graphs


def check_place(path: Path, settings: Settings, generation: Generation) -> None:
    sources = [settings.root / source.path for source in generation.sources] + [
        Path(spec.location) for spec in settings.sources
    ]
    for place in (*sources, settings.store):
        if path.resolve().is_relative_to(place.resolve()):
            raise InputError(f"{path} would overwrite or become part of {place}. Export to another place.")
