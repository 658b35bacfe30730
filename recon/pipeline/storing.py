"""Builds a generation of sources, from as much of the current one as it can keep."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from recon.config import Settings
from recon.export.provenance import source_provenance
from recon.graph.store import Graphs, building, copy_store
from recon.ledger.checkpoints import drop_stages
from recon.ledger.folder import StoreFolder
from recon.ledger.generation import Generation, Source
from recon.pipeline import intake
from recon.pipeline.stages import Stages
from recon.pipeline.understanding import with_understanding
from recon.rdf.ntriples import read_chunks
from recon.spread.budget import triples_at_once
from recon.spread.crew import Crew
from recon.spread.shelf import Shelf
from recon.vocab import SOURCES_GRAPH

# Compacting rewrites the whole store, which a small addition does not repay.
_SHARE_WORTH_COMPACTING = 0.2
_BYTES_PER_TRIPLE = 300
# The store as it was before any small addition, and the keys of its sources.
_CORE, _CORE_KEYS = "core", "core.json"


class _Stored(NamedTuple):
    graphs: Path
    keys: set[str]


def store_sources(settings: Settings, sources: list[Source], crew: Crew, stages: Stages) -> dict[str, Source]:
    """Switches to a generation that holds exactly `sources`."""
    folder = StoreFolder(settings.store)
    current = folder.current("sources")
    wanted = {source.key for source in sources}
    # No graph is ever deleted: that is slower than storing the others again, and leaves its text in the files.
    whole, core = (each if each and each.keys <= wanted else None for each in _stores_of(current))
    start, held = whole or core or (None, set())
    missing = [source for source in sources if not (source.is_in_place or source.key in held)]
    small = _SHARE_WORTH_COMPACTING * _triples(sources)
    compacts = _triples(missing) > small
    fresh = [source for source in missing if not (current and source in current.sources)]
    # A small source that was just corrected may well be corrected again, so it stays out of the core.
    late = fresh if compacts and _triples(fresh) <= small else []
    # A budget that is too small is refused now, and not after the storing.
    crew.plan(max(source.summary["observations"] for source in sources))
    drop_stages(folder.checkpoints)
    folder.check_room(_BYTES_PER_TRIPLE * _triples(missing), "Storing this")
    generation = folder.new_generation()
    with building(generation.graphs, start) as graphs, ThreadPoolExecutor(1) as executor:
        _add(graphs, [source for source in missing if source not in late], settings, stages, (0.2, 0.85))
        # Compacting takes one core and little memory, which leaves the rest for the summaries.
        understood = executor.map(lambda source: _understood(source, folder, crew), sources)
        with stages.timed("store", "Compacting the store" if compacts else "Summing up the sources", 0.85):
            if compacts:
                graphs.compact()
                graphs.copy_to(generation.folder / _CORE)
                _note_core(generation, wanted - {source.key for source in late})
            elif core:
                copy_store(core.graphs, generation.folder / _CORE)
                _note_core(generation, core.keys)
            summed_up = sorted(understood, key=lambda source: source.name)
        _add(graphs, late, settings, stages, (0.95, 1))
        graphs.replace_small(SOURCES_GRAPH, source_provenance(summed_up))
    generation.seal(summed_up)
    folder.ledger.commit({"sources": generation.number})
    return {source.name: source for source in summed_up}


def _stores_of(generation: Generation | None) -> tuple[_Stored | None, _Stored | None]:
    """The whole and the core."""
    if not generation:
        return None, None
    keys = generation.folder / _CORE_KEYS
    core = _Stored(generation.folder / _CORE, set(json.loads(keys.read_text("utf-8")))) if keys.exists() else None
    return _Stored(generation.graphs, {source.key for source in generation.sources}), core


def _note_core(generation: Generation, keys: set[str]) -> None:
    (generation.folder / _CORE_KEYS).write_text(json.dumps(sorted(keys)), "utf-8")


def _triples(sources: Sequence[Source]) -> int:
    return sum(source.summary["triples"] for source in sources)


def _add(
    graphs: Graphs, sources: Sequence[Source], settings: Settings, stages: Stages, shares: tuple[float, float]
) -> None:
    copies, (first, last) = StoreFolder(settings.store).copies, shares
    for number, source in enumerate(sources):
        with stages.timed("store", f"Storing {source.name}", first + (last - first) * number / len(sources)):
            chunks = read_chunks(copies / source.key / intake.TRIPLES)
            graphs.add(source.graph, chunks, triples_at_once(0, settings.memory))


def _understood(source: Source, folder: StoreFolder, crew: Crew) -> Source:
    if "understood" in source.summary:
        return source
    pieces = intake.pieces_of([folder.copies / source.key], 1)
    return replace(source, summary=with_understanding(source.summary, pieces, Shelf(folder.scratch / "load"), crew))
