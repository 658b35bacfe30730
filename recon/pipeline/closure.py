"""`closure`: persons from supplied links. The links stay in the ledger, so that later ones extend them."""

import os
import re
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from recon.closure.clusters import close
from recon.closure.links import resolve_links
from recon.cluster.components import components
from recon.config import Settings
from recon.errors import InputError
from recon.export.files import replacing
from recon.export.spreadsheet import write_csv
from recon.graph.shacl.findings import Finding
from recon.ledger.register import as_parquet, offers
from recon.loaders.same_as import read_links
from recon.match.outcomes import Outcome
from recon.pipeline.lives import keep_lives, make_lives
from recon.pipeline.match import keep_clusters
from recon.pipeline.material import WholeMaterial
from recon.pipeline.publish import check_can_publish, publish
from recon.pipeline.run import Run, running
from recon.pipeline.stages import Stages
from recon.reports import LinkReport
from recon.vocab import Minter

REPORTS = "closure"
_GLOBAL_ID = r":|^[0-9a-fA-F-]{32,36}$"


@dataclass(frozen=True)
class ClosureOptions:
    across_keys: bool
    guarded: bool
    fresh: bool
    id_prefix: str
    encoding: str | None


def closure(
    settings: Settings, paths: Sequence[Path], options: ClosureOptions, confirmed: bool, stages: Stages
) -> LinkReport:
    if options.id_prefix and not re.fullmatch(r"https?://[^\x00-\x20<>\"{}|\\^`#]+", options.id_prefix):
        raise InputError("The prefix of ids must be an http or https IRI without #.")
    with running("closure", settings, "default", stages) as run:
        with stages.timed("close", "Reading the links", 0):
            files = _files(run, paths, options)
            # An id such as 12 means one cluster only within its file.
            scope = pl.when(~pl.col("cluster").str.contains(_GLOBAL_ID))
            links = pl.concat(table.with_columns(scope=scope.then(pl.lit(name))) for name, table in files.items())
        run.leave_out_trees()
        run.summary["profile"] = "closure"
        run.summary["inputs"]["the links"] = [int(links.hash_rows().sum()), options.across_keys, options.guarded]
        if report := run.repeated():
            return report
        lists: dict[str, pl.DataFrame] = {}
        check_can_publish(run, confirmed)
        of_sources = _reconstruct(run, len(files), links, options, lists, confirmed)
        report = publish(run, of_sources, {name: as_parquet(table) for name, table in files.items()})
        for name, table in lists.items():
            with replacing(settings.store / REPORTS / f"{name}.csv") as file:
                write_csv(table, file)
        return report


def _files(run: Run, paths: Sequence[Path], options: ClosureOptions) -> dict[str, pl.DataFrame]:
    """The links of earlier files, and those of `paths`. A file that is named again replaces its earlier links."""
    files = {} if options.fresh else {name: pl.read_parquet(table) for name, table in run.folder.ledger.links().items()}
    for path in paths:
        links, cluster = read_links(path, run.settings.store, options.encoding), pl.col("cluster")
        prefixed = pl.when(cluster.str.contains(":")).then(cluster).otherwise(options.id_prefix + cluster)
        files[os.path.relpath(path.resolve(), run.settings.root)] = links.with_columns(cluster=prefixed)
    if not files:
        raise InputError("Name a file of links: owl:sameAs in RDF, or a CSV with the columns person1 and person2.")
    return files


def _reconstruct(
    run: Run,
    files: int,
    links: pl.DataFrame,
    options: ClosureOptions,
    lists: dict[str, pl.DataFrame],
    is_confirmed: bool,
) -> Future[list[Finding]]:
    """Puts the lists for the supplier in `lists`. Returns the validation of the sources, which it starts."""
    with run.stages.timed("normalise", "Normalising names, dates and places", 0.02):
        material = WholeMaterial.read(run.loaded, run.settings, run.verdicts)
    rows = material.observations.rows
    with run.stages.timed("close", f"Closing {links.height:,} links", 0.1):
        found, iris = resolve_links(links, rows, options.across_keys), rows["iri"].filter(rows["is_person"])
        if not (len(found.edges.a) or found.across_keys):
            example = f", such as {found.unresolved['mention'][0]}" if found.unresolved.height else ""
            raise InputError(
                f"None of the {links.height:,} links joins two loaded observations. {found.unresolved.height:,} "
                f"mentions are unknown{example}. Load their records first."
            )
        plain = components(len(iris), found.edges.a, found.edges.b)
    with run.stages.timed("guards", "Checking the guards", 0.15):
        clusters, broken = close(
            material.matcher(run.profile.with_passes(())), found.edges, material.pairs, plain, options.guarded
        )
    rules = {outcome.value: outcome.label for outcome in Outcome}
    lists["unresolved"] = found.unresolved
    lists["broken"] = pl.select(
        person1=iris.gather(broken["a"]),
        person2=iris.gather(broken["b"]),
        rule=broken["rule"].replace_strict(rules, return_dtype=pl.String),
    )
    clusters.statistics["closure"] = {
        "files": files,
        "links": links.height,
        "links across name keys": found.across_keys,
        "unresolved mentions": found.unresolved.height,
        "clusters that break a guard": len(set(plain[broken["a"].to_numpy()])),
        "links refused": broken.height
        if options.guarded
        else broken.filter(rule=Outcome.RECORD__JUDGED_DIFFERENT.value).height,
    }
    keep_clusters(run, material, clusters)
    offered, of_sources = offers(found.clusters, Minter(run.settings.base_iri).persons), run.check_sources()
    keep_lives(run, make_lives(run, material, is_confirmed, offered))
    return of_sources
