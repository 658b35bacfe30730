"""`status` and `diff`: what a store holds, and what the last run changed."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import polars as pl

from recon import __version__
from recon.config import Settings
from recon.ledger.folder import StoreFolder
from recon.ledger.generation import Generation, Source
from recon.ledger.register import CHANGES, RETIREMENTS
from recon.ledger.verdicts import binding, read_log
from recon.ledger.views import Discreet
from recon.loaders.term_file import accepted_terms
from recon.match.profile import read_profile
from recon.rdf.terms import person_iri
from recon.reports import Diff, LinkReport, SourceReport, Status, Validation, ValidationReport
from recon.vocab import RESULT_GRAPHS, SOURCES_GRAPH, Minter


def source_report(source: Source, folder: StoreFolder, status: str) -> SourceReport:
    rejects = folder.copies / source.key / "rejects.txt"
    values: dict[str, Any] = source.summary | vars(source) | {"graph": source.graph, "status": status}
    values["rejects_file"] = str(rejects) if values["rejected"] else None
    return SourceReport(**{field.name: values[field.name] for field in fields(SourceReport)})


def link_report(run: Mapping[str, Any], status: str) -> LinkReport:
    validation = run["validation"] and Validation(
        run["validation"]["conforms"],
        *(ValidationReport(**run["validation"][part]) for part in ("reconstructions", "sources")),
    )
    values = {**run, "status": status, "validation": validation, "shards": run["inputs"].get("the shards")}
    return LinkReport(**{field.name: values[field.name] for field in fields(LinkReport)})


def run_inputs(settings: Settings, sources: Sequence[Source], profile: str, verdicts: pl.DataFrame) -> dict[str, Any]:
    """All that a result follows from."""
    lists: Sequence[Path] = [path for path in settings.name_lists if path.is_file()]
    records, trees = (
        [[each.name, each.checksum, each.summary["recipe"]] for each in sources if each.summary["is_tree"] == kind]
        for kind in (False, True)
    )
    return {
        "the sources": records,
        "the trees": trees,
        "the profile": read_profile(profile).digest,
        "the name lists": [
            len(settings.name_lists),
            *(hashlib.sha256(path.read_bytes()).hexdigest() for path in lists),
        ],
        "the verdicts": hashlib.sha256(" ".join(verdicts["id"]).encode()).hexdigest(),
        "the terms": hashlib.sha256(accepted_terms(settings.terms).write_csv().encode()).hexdigest(),
        "the imported ids": StoreFolder(settings.store).ledger.state().get("imports", 0),
        "the base IRI": settings.base_iri,
        "the version of recon": __version__,
    }


def staleness(settings: Settings, result: Generation) -> list[str]:
    folder, sources = StoreFolder(settings.store), []
    if folder.current("sources"):
        with folder.reading("sources") as loaded:
            sources = loaded.sources
    inputs = run_inputs(settings, sources, settings.profile, binding(read_log(folder.ledger)))
    # A profile that was named for one run is a choice, and no reason to run again.
    is_other_profile = result.run["profile"] != read_profile(settings.profile).name
    changed = (name for name, value in inputs.items() if result.run["inputs"].get(name, value) != value)
    return [f"{name} changed" for name in changed if not (is_other_profile and name == "the profile")]


def status(settings: Settings) -> Status:
    folder = StoreFolder(settings.store)
    sources, run, graphs, stale = [], None, [], []
    if folder.current("sources"):
        with folder.reading("sources") as loaded:
            sources = [source_report(source, folder, "loaded") for source in loaded.sources]
            graphs = [SOURCES_GRAPH, *(source.graph for source in loaded.sources)]
    if folder.current("result"):
        with folder.reading() as result:
            run, stale, minter = (
                link_report(result.run, "published"),
                staleness(settings, result),
                Minter(result.run["base_iri"]),
            )
            graphs = [*map(minter.graph, RESULT_GRAPHS), SOURCES_GRAPH, *(source.graph for source in result.sources)]
    return Status(str(settings.store), settings.base_iri, sources, run, graphs, stale)


def count_changes(changes: pl.DataFrame) -> dict[str, int]:
    found = dict(changes["change"].value_counts().iter_rows())
    return {change: found.get(change, 0) for change in CHANGES}


def diff(settings: Settings, limit: int) -> Diff:
    """The changes of each kind, up to `limit`, largest first. A link that found nothing to do changed nothing."""
    folder = StoreFolder(settings.store)
    with folder.reading() as result:
        changes = result.table("changes").collect()
        changes = changes.clear() if folder.ledger.state().get("repeated") else changes
        counts, minter = count_changes(changes), Minter(result.run["base_iri"])
        largest = changes.sort(pl.max_horizontal("before", "after"), "id", descending=[True, False])
        shown = largest.filter(pl.int_range(pl.len()).over("change") < limit).sort("change", maintain_order=True)
        names = Discreet(result).table("persons").select("id", "name").collect()
        shown = shown.with_columns(living=pl.when(pl.col("after") > 0).then("id").otherwise("other"))
        shown = shown.join(names, left_on="living", right_on="id", how="left", maintain_order="left")
        known = (
            pl.concat(result.table(name).select("id", iri=person_iri(minter)) for name in ("persons", "retired"))
            .unique()
            .collect()
        )
        iri, other = (pl.col(name).replace_strict(known["id"], known["iri"], default=None) for name in ("id", "other"))
        rows = shown.select("change", "name", "before", "after", iri=iri, other=other)
        kept = result.run["reconstructions"] - counts["new"] - counts["revived"]
        return Diff(result.run["number"], kept, sum(counts[name] for name in RETIREMENTS), counts, rows.to_dicts())
