"""The graphs that an export, a push or the visitors' store holds."""

from collections.abc import Callable
from dataclasses import fields, replace
from itertools import chain

import polars as pl

from recon.errors import InputError
from recon.export.enrichments import enrichment_graphs
from recon.export.files import Graph
from recon.export.provenance import run_provenance
from recon.export.reconstructions import person_triples, tombstone_triples
from recon.export.sources import FREE_TEXT, SourceFilter
from recon.ledger.views import Public
from recon.pipeline.intake import TRIPLES
from recon.rdf.ntriples import split_terms
from recon.reconstruct import Reconstruction
from recon.vocab import Minter

_OBSERVATION_COLUMNS = ("person", "iri", "confidence", "weakest", "is_dead", "latest_birth")


def read_reconstruction(table: Callable[[str], pl.LazyFrame]) -> Reconstruction:
    """With as much of the observations as the graphs need."""
    tables = {field.name: table(field.name) for field in fields(Reconstruction)}
    tables["observations"] = tables["observations"].select(_OBSERVATION_COLUMNS)
    return Reconstruction(**{name: each.collect() for name, each in tables.items()})


def publication(public: Public, minter: Minter, with_sources: bool, with_enrichments: bool) -> list[Graph]:
    result, run = read_reconstruction(public.whole.table), public.run
    is_shown = result.persons.select(~public.is_hidden).to_series()
    if not is_shown.all():
        result = replace(result, inherited=result.inherited.filter(~pl.col("predicate").str.contains(FREE_TEXT)))
    provenance = split_terms(run_provenance(run, minter))
    graphs: list[Graph] = [
        (minter.graph("reconstructions"), chain([provenance], person_triples(result, minter, run["number"], is_shown))),
        tombstone_graph(public, minter),
    ]
    if with_sources:
        if elsewhere := [source.name for source in public.records if source.is_in_place]:
            raise InputError(f"The triples of {elsewhere[0]} stay at their endpoint. Export without --with-sources.")
        copies = {source.graph: public.copy_of(source) / TRIPLES for source in public.records}
        shown, hidden = (result.observations.filter(test)["iri"] for test in (~public.is_hidden, public.is_hidden))
        has_others = any(source.summary["reconstructions"] for source in public.records)
        sources = SourceFilter(list(copies.values()), shown, hidden, has_others)
        graphs += [(graph, sources.triples(copy)) for graph, copy in copies.items()]
    return graphs + (enrichment_graphs(public, minter) if with_enrichments else [])


def tombstone_graph(public: Public, minter: Minter) -> Graph:
    return minter.graph("tombstones"), tombstone_triples(public.table("retired").collect(), minter)
