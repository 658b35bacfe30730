"""The public result as files of N-Quads, each of which one task writes and validates."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from datetime import date
from itertools import chain
from pathlib import Path

import polars as pl

from recon.config import Settings
from recon.export.bundles import write_queries, write_server_settings
from recon.export.files import write_graphs
from recon.export.folders import write_checksums, write_readme
from recon.export.provenance import run_provenance
from recon.export.reconstructions import GENDER, person_triples
from recon.graph.shacl.findings import MOST_EXAMPLES, Finding
from recon.graph.store import in_memory
from recon.ledger.generation import Generation
from recon.ledger.views import Public
from recon.normalise.distinct import positions
from recon.pipeline import validate
from recon.pipeline.export import check_someone_is_public
from recon.pipeline.graphs import tombstone_graph
from recon.rdf import terms
from recon.rdf.ntriples import join_lines, split_terms
from recon.reconstruct import Reconstruction
from recon.spread.crew import equal_shares
from recon.spread.job import Job
from recon.spread.shelf import Shelf
from recon.vocab import Minter

# About 350,000 statements, which a task validates in memory.
OBSERVATIONS_PER_SHARD = 30_000
_CONTEXT = "urn:recon:graph:context"
_README = """
The reconstructions and tombstones, as shards of N-Quads. Whoever may be alive or was withdrawn is left out.
To serve them:

    qlever index
    qlever start

Each query in queries/ states the count that it must give. SHA256SUMS has the checksums.
"""


def write_shards(generation: Generation, folder: Path, settings: Settings, job: Job) -> list[Finding]:
    public, minter = Public(generation, date.today()), Minter(settings.base_iri)
    check_someone_is_public(public)
    provenance = run_provenance(public.run, minter)
    shards = _Shards(job.scratch.beside(), folder, settings.base_iri, public.run["number"], provenance)
    findings = job.crew.each(shards.write, _deal(public, shards.shelf))
    shards.shelf.drop()
    write_graphs(
        folder / "run.nq.gz",
        [(minter.graph("reconstructions"), [split_terms(provenance)]), tombstone_graph(public, minter)],
    )
    write_server_settings("qlever", folder, settings.dataset, "*.nq.gz")
    write_queries(public, folder / "queries")
    write_readme(folder, _README)
    write_checksums(folder)
    return _added_up(chain.from_iterable(findings))


def _deal(public: Public, shelf: Shelf) -> int:
    """Returns the number of shards. Each gets its persons' rows, and enough of their relatives to point at them."""
    persons = public.table("persons").select("person", "id", "adopted", "sex", "members").collect()
    sizes = persons["members"].to_numpy()
    homes = persons.select("person", to=equal_shares(sizes, math.ceil(sizes.sum() / OBSERVATIONS_PER_SHARD))).lazy()
    for field in fields(Reconstruction):
        table = public.table(field.name)
        table = table.select("person", "iri", "confidence", "weakest") if field.name == "observations" else table
        shelf.send(field.name, 0, table.join(homes, on="person", maintain_order="left").collect())
    named = pl.concat([homes, shelf.scan("relations").select(person="relative", to="to")], how="vertical_relaxed")
    shelf.send("among", 0, named.unique().join(persons.lazy(), on="person").collect())
    return homes.collect()["to"].n_unique()


@dataclass(frozen=True)
class _Shards:
    shelf: Shelf
    folder: Path
    base_iri: str
    run: int
    provenance: bytes

    def write(self, shard: int) -> list[Finding]:
        minter, among, tables = Minter(self.base_iri), self.shelf.receive("among", shard), {}
        for field in fields(Reconstruction):
            table = self.shelf.receive(field.name, shard)
            ends = table.select(pl.col("^(person|relative)$"))
            tables[field.name] = table.with_columns(positions(end, among["person"]).alias(end.name) for end in ends)
        result, graph = Reconstruction(**tables), minter.graph("reconstructions")
        triples = list(person_triples(result, minter, self.run, among=among))
        write_graphs(self.folder / f"reconstructions-{shard:05}.nq.gz", [(graph, triples)])
        graphs = in_memory()
        graphs.add(graph, chain(map(join_lines, [*triples, _genders(among, minter)]), [self.provenance]))
        graphs.add(_CONTEXT, map(join_lines, _classes(result.observations)))
        return validate.result_findings(graphs, minter, 1)


def _genders(among: pl.DataFrame, minter: Minter) -> pl.DataFrame:
    """Of relatives in other shards too, since a child may not have two mothers."""
    return terms.triples(among, [("<" + terms.person_iri(minter) + ">", "sdo:gender", GENDER)])


def _classes(members: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """What the sources say of each member, which is why it was extracted."""
    yield terms.triples(members, [(terms.iri("iri"), "rdf:type", "picom:PersonObservation")])


def _added_up(findings: Iterable[Finding]) -> list[Finding]:
    totals: dict[Sequence[str | None], Finding] = {}
    for finding in findings:
        key = (finding.shape, finding.path, finding.component, finding.severity, finding.message)
        before = totals.get(key, replace(finding, count=0, examples=[]))
        examples = [*before.examples, *finding.examples][:MOST_EXAMPLES]
        totals[key] = replace(finding, count=before.count + finding.count, examples=examples)
    return list(totals.values())
