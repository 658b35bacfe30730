"""`export --for`: what each kind of folder holds."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

from recon.config import ExportOptions, Settings
from recon.errors import StoreError
from recon.export import bundles, feeds
from recon.export.bag import seal_bag, write_crate, write_json
from recon.export.description import CATALOG, DUMP, GEDCOM, catalog_triples, dataset_triples
from recon.export.enrichments import enrichment_graphs, likely_errors
from recon.export.files import write_graphs
from recon.export.folders import write_checksums, write_readme, write_text
from recon.export.gedcom import write_gedcom
from recon.export.iiif import MANIFEST, manifests, public_scans
from recon.export.provenance import source_checksums
from recon.export.spreadsheet import save_csv
from recon.export.tables import write_tables
from recon.graph.images import images
from recon.graph.store import convert, opened
from recon.ledger.bases import published_bases
from recon.ledger.database import Ledger
from recon.ledger.verdicts import read_log
from recon.ledger.views import Public
from recon.pipeline.graphs import publication
from recon.pipeline.report import quality_page
from recon.rdf.terms import person_iri
from recon.reconstruct.confident import confident_tables
from recon.reconstruct.families import Tables
from recon.vocab import Minter

# The other entries of a run's summary may name anyone.
_OF_A_RUN = (
    "number",
    "version",
    "profile",
    "started_at",
    "ended_at",
    "observations",
    "reconstructions",
    "changes",
    "rounds",
)
_IN_A_BAG = {
    DUMP: "The reconstructions and tombstones, as N-Quads",
    "tables": "The reconstructions as tables; codebook.csv explains the columns",
    "description": "The description of the dataset and its catalog, in schema.org",
    "settings.json": "The base IRI, the profile of the run, and the checksums of its sources",
    "ledger": "The ledger, without whoever is left out of the data and without reviewers' names and notes",
    "reports/quality.html": "Coverage, scores, doubts and bias",
    "reports/likely_errors.csv": "Values that the other records of a person contradict",
}


@dataclass
class Packer:
    """Each method fills a folder. `statements` counts the RDF statements of the dumps."""

    public: Public
    minter: Minter
    settings: Settings
    ledger: Ledger
    options: ExportOptions
    statements: int = 0

    def bundle(self, folder: Path, server: str) -> str:
        self.dump(folder)
        self.description(folder / "description")
        bundles.write_server_settings(server, folder, self.settings.dataset)
        bundles.write_queries(self.public, folder / "queries")
        self._redirects(folder / "redirects.csv")
        return (
            f"To serve it, run in a copy of this folder:\n\n    {bundles.HOW_TO_START[server]}\n\n"
            "Each query in queries/ must then give the count in queries/expected.csv.\n"
            "redirects.csv has the URIs that must answer 301 or 410."
        )

    def dump(self, folder: Path) -> None:
        graphs = publication(self.public, self.minter, self.options.with_sources, self.options.with_enrichments)
        self.statements += write_graphs(folder / DUMP, graphs)

    def description(self, folder: Path) -> str:
        described = dataset_triples(self.public, self.minter, self.settings.dataset, self.ledger)
        folder.mkdir(exist_ok=True)
        for name, triples in (
            ("dataset", described),
            (CATALOG, catalog_triples(self.minter, self.settings.dataset) + described),
        ):
            for extension in ("ttl", "jsonld"):
                with (folder / f"{name}.{extension}").open("wb") as file:
                    convert([triples], file, extension)
        return f"The distributions that it lists are those of `recon serve` at {self.minter.base}"

    def tables(self, folder: Path) -> str:
        write_tables(self._confident(), self.public.table("kin"), self.minter, folder, self.options.format or "csv")
        return "codebook.csv explains the columns." + self._filter_note()

    def gedcom(self, folder: Path) -> str:
        with (folder / GEDCOM).open("wb") as file:
            write_gedcom(self._confident(), self.public.table("kin"), self.minter, self.settings.dataset, file)
        return "GEDCOM 5.5.1 in UTF-8. Each person's note has their permanent URI." + self._filter_note()

    def enrichments(self, folder: Path) -> str:
        for graph in enrichment_graphs(self.public, self.minter):
            self.statements += write_graphs(folder / f"{graph[0].rpartition('/')[2]}.nq.gz", [graph])
        save_csv(likely_errors(self.public, self.minter), folder / "likely_errors.csv")
        return "Inferred genders and years of the observations, and values that a person's other records contradict."

    def feeds(self, folder: Path) -> str:
        changes = feeds.Feeds(self.public.table("activity").collect(), self.minter, self.settings.dataset)
        write_json(folder / feeds.COLLECTION, changes.collection())
        for number in changes.pages:
            write_text(folder / feeds.PAGE.format(number), json.dumps(changes.page(number)))
        (folder / feeds.RSS).write_bytes(changes.rss())
        return f"Serve these files below {self.minter.base}"

    def iiif(self, folder: Path) -> str:
        with opened(self.public.graphs) as graphs:
            scans = public_scans(self.public.table("observations"), images(graphs.store, None))
        persons = self.public.table("persons").select("person", "id", "adopted", "name").collect()
        if scans.is_empty():
            raise StoreError("No record that may be published has the address of an image, so there are no manifests.")
        (folder / MANIFEST).parent.mkdir()
        for path, manifest in manifests(persons, scans, self.minter, self.settings.dataset):
            (folder / path).write_bytes(json.dumps(manifest).encode())
        return f"Serve these files below {self.minter.base}, with CORS."

    def bagit(self, folder: Path) -> str:
        run, data = self.public.run, folder / "data"
        self.dump(data)
        self.tables(data / "tables")
        self.description(data / "description")
        sources = source_checksums(run)
        write_json(
            data / "settings.json",
            {"base_iri": self.minter.base, "sources": sources, "profile": json.loads(run["settings"])},
        )
        write_text(data / "reports/quality.html", quality_page(self.public.whole, self.settings.threads))
        save_csv(likely_errors(self.public, self.minter), data / "reports/likely_errors.csv")
        self._ledger(data / "ledger")
        write_crate(data, _IN_A_BAG, run, self.minter, self.settings.dataset)
        return "A BagIt package. data/ro-crate-metadata.json describes each file."

    def _ledger(self, folder: Path) -> None:
        """The register itself is the table of observations."""
        runs = (run for run in self.ledger.runs() if run["number"] <= self.public.run["number"])
        write_json(folder / "runs.json", [{name: run[name] for name in _OF_A_RUN} for run in runs])
        self._redirects(folder / "redirects.csv")
        activity = self.public.table("activity").select("when", "run", "type", person=person_iri(self.minter))
        save_csv(activity, folder / "activity.csv")
        shown = self.public.table("observations").select("iri").collect()["iri"]
        log = read_log(self.ledger).filter(~pl.col("is_undone"), pl.col("undoes").is_null())
        hidden = (
            log.select("id", iri=pl.concat_list("a", "b")).explode("iri").filter(~pl.col("iri").is_in(shown.implode()))
        )
        log = log.join(hidden, on="id", how="anti", maintain_order="left")
        save_csv(log.select("id", "verdict", pl.col("a", "b").list.join(" "), "when"), folder / "verdicts.csv")

    def _redirects(self, path: Path) -> None:
        former = [base for base in published_bases(self.ledger) if base != self.minter.base]
        bundles.write_redirects(self.public, self.minter, former, path)

    def _confident(self) -> Tables:
        return confident_tables(self.public.table, self.options.min_confidence)

    def _filter_note(self) -> str:
        least = self.options.min_confidence
        return f"\nObservations with a confidence under {least:g} are left out." if least else ""

    def pack(self, kind: str, folder: Path) -> None:
        write: Callable[[Path], str] = (
            partial(self.bundle, server=kind) if kind in bundles.HOW_TO_START else getattr(self, kind)
        )
        advice, dataset = write(folder), self.settings.dataset
        about = "\n".join(filter(None, (dataset.name, dataset.publisher, dataset.license)))
        write_readme(folder, f"Run {self.public.run['number']}, {self.public.run['ended_at']}.\n\n{about}\n\n{advice}")
        if kind == "bagit":
            seal_bag(folder, self.public.run, self.minter, dataset)
        else:
            write_checksums(folder)
