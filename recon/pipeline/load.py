"""`load` and `unload`: each builds a generation of sources, and then switches to it."""

import secrets
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from recon.config import SETTINGS_FILE, Settings
from recon.errors import InputError, StoreError
from recon.export.provenance import source_provenance
from recon.graph.extract import count_classes
from recon.graph.store import Graphs, building
from recon.ledger.folder import StoreFolder
from recon.ledger.generation import Source
from recon.loaders.files import checksum, list_files
from recon.loaders.ntriples import read_chunks
from recon.pipeline import intake
from recon.pipeline.stages import Stages, now
from recon.pipeline.status import source_report
from recon.reports import LoadReport
from recon.vocab import SOURCES_GRAPH, shorten

# Compacting rewrites the whole store, which a small addition does not repay.
_SHARE_WORTH_COMPACTING = 0.2


def load(settings: Settings, paths: Sequence[Path], skip_bad_lines: bool, stages: Stages) -> LoadReport:
    if not (paths := paths or settings.sources):
        raise InputError(
            f"Nothing to load. Name files or folders, or list them as `sources` in {settings.root / SETTINGS_FILE}."
        )
    listings = [(path, *list_files(path, settings.store)) for path in paths]
    folder = StoreFolder(settings.store)
    with folder.writing("load"):
        base = folder.current("sources")
        before = {source.name: source for source in (base.sources if base else ())}
        sources, statuses = dict(before), dict[str, str]()
        for number, (path, files, others) in enumerate(listings):
            name, place = intake.name_source(path, settings.root, list(sources.values()))
            with stages.timed("read", f"Reading {name}", 0.15 * number / len(paths)):
                digest, known = checksum(path, files), sources.get(name)
                if known and known.checksum == digest:
                    statuses.setdefault(name, "unchanged")
                    continue
                key = secrets.token_hex(12)
                summary = intake.write_copy(path, files, name, folder.copies / key, skip_bad_lines)
            sources[name] = Source(name, place, digest, key, now(), summary | {"other_files": len(others)})
            statuses[name] = "replaced" if name in before else "loaded"
        if sources != before:
            sources = _build(folder, list(sources.values()), stages)
        return LoadReport(
            [source_report(sources[name], folder, status) for name, status in statuses.items()], stages.timings
        )


def unload(settings: Settings, names: Sequence[str], stages: Stages) -> LoadReport:
    folder = StoreFolder(settings.store)
    if not folder.current("sources"):
        raise folder.nothing_loaded()
    with folder.writing("unload"):
        base = folder.current("sources")
        loaded = base.sources if base else []
        by_name, gone = {source.name: source for source in loaded}, {}
        for name in names:
            source = by_name.get(name) or by_name.get(intake.name_source(Path(name), settings.root, loaded)[0])
            if not source:
                raise StoreError(f"No source is called {name}. Loaded are: {', '.join(by_name)}.")
            gone[source.name] = source_report(source, folder, "unloaded")
        if kept := [source for source in loaded if source.name not in gone]:
            _build(folder, kept, stages)
        else:
            folder.ledger.commit({"sources": None})
        return LoadReport(list(gone.values()), stages.timings)


def _build(folder: StoreFolder, sources: list[Source], stages: Stages) -> dict[str, Source]:
    """Adds to a copy of the current store. Deleting a graph costs more than loading the others again."""
    base = folder.current("sources")
    if base and not all(source in sources for source in base.sources):
        base = None
    missing = [source for source in sources if not base or source not in base.sources]
    generation = folder.new_generation()
    with building(generation.graphs, base.graphs if base else None) as graphs, ThreadPoolExecutor(1) as executor:
        understood = executor.map(lambda source: _understood(source, folder), sources)
        for number, source in enumerate(missing):
            with stages.timed("store", f"Storing {source.name}", 0.15 + 0.7 * number / len(missing)):
                graphs.add(source.graph, read_chunks(folder.copies / source.key / intake.TRIPLES))
        added, total = (sum(source.summary["triples"] for source in group) for group in (missing, sources))
        if added > _SHARE_WORTH_COMPACTING * total:
            with stages.timed("store", "Compacting the store", 0.85):
                graphs.compact()
        with stages.timed("extract", "Extracting observations", 0.95):
            sources = sorted(understood, key=lambda source: source.name)
        for source in sources:
            _check_has_observations(source, graphs)
        graphs.replace_small(SOURCES_GRAPH, source_provenance(sources))
    generation.seal(sources)
    folder.ledger.commit({"sources": generation.number})
    return {source.name: source for source in sources}


def _understood(source: Source, folder: StoreFolder) -> Source:
    if "observations" in source.summary:
        return source
    return replace(source, summary=source.summary | intake.summarise(*intake.extract_copy(folder.copies / source.key)))


def _check_has_observations(source: Source, graphs: Graphs) -> None:
    if not source.summary["observations"]:
        found = count_classes(graphs.store, source.graph)
        classes = ", ".join(f"{count:,} {shorten(name)}" for name, count in found.items())
        raise InputError(
            f"{source.path} holds no picom:PersonObservation. Found {source.summary['triples']:,} triples"
            f"{', with ' + classes if classes else ''}. Nothing was loaded. To add it to observations in other files, "
            "load the folder that holds them all."
        )
