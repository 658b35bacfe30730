"""`load` and `unload`: each builds a generation of sources, and then switches to it."""

import secrets
import shutil
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from recon.config import SETTINGS_FILE, Settings, SourceSpec, source_spec
from recon.errors import InputError, StoreError
from recon.graph.extract import count_classes, extraction_version
from recon.ledger.checkpoints import drop_stages
from recon.ledger.folder import StoreFolder
from recon.ledger.generation import Source
from recon.loaders.files import checksum, digest
from recon.loaders.reading import Options, Reading
from recon.pipeline import intake
from recon.pipeline.crews import crew_at
from recon.pipeline.locate import Located, files_of, locate, name_source
from recon.pipeline.stages import Stages, now
from recon.pipeline.status import source_report
from recon.pipeline.storing import store_sources
from recon.rdf.ntriples import read_chunks
from recon.reports import LoadReport
from recon.spread.crew import Crew
from recon.vocab import shorten
lazy from recon.pipeline.in_place import take_in_place


def load(
    settings: Settings,
    specs: Sequence[SourceSpec],
    refresh: bool,
    skip_bad_lines: bool,
    scheduler: str | None,
    stages: Stages,
) -> LoadReport:
    if not (specs := specs or settings.sources):
        raise InputError(
            f"Nothing to load. Name files, folders or URLs, "
            f"or list them as `sources` in {settings.root / SETTINGS_FILE}."
        )
    for spec in specs:
        if not spec.is_url and not Path(spec.location).exists():
            raise InputError(f"{spec.location} does not exist.")
    folder = StoreFolder(settings.store)
    with folder.writing("load"), crew_at(scheduler, settings) as crew:
        base = folder.current("sources")
        before = {source.name: source for source in (base.sources if base else ())}
        sources, notes = dict(before), {}
        for number, located in enumerate(locate(specs, settings.root, list(before.values()))):
            share = 0.2 * number / len(specs)
            with stages.timed("read", f"Reading {located.name}", share):
                reading, known = _reading(located, settings, folder, skip_bad_lines), sources.get(located.name)
                if located.spec.in_place:
                    sources[located.name], notes[located.name] = _read_in_place(located, reading, known, refresh, crew)
                    continue
                path, files, others, notes[located.name] = files_of(
                    located, settings, refresh, partial(stages.tell_at, share)
                )
                reading.ignored["files of other kinds"] = others
                sources[located.name] = _read(located, path, files, reading, known, settings.threads)
        statuses = {
            name: "loaded" if name not in before else "unchanged" if sources[name] == before[name] else "replaced"
            for name in notes
        }
        if sources != before:
            sources = store_sources(settings, list(sources.values()), crew, stages)
        reports = (source_report(sources[name], folder, status) for name, status in statuses.items())
        return LoadReport(
            [replace(each, notes=[*each.notes, *filter(None, [notes[each.name]])]) for each in reports], stages.timings
        )


def _reading(located: Located, settings: Settings, folder: StoreFolder, skip_bad_lines: bool) -> Reading:
    options = Options(located.spec.map, located.spec.encoding, skip_bad_lines, bool(located.spec.tree))
    return Reading(located.name, options, folder.copies / secrets.token_hex(12), settings.root)


def _read(
    located: Located, path: Path, files: Sequence[Path], reading: Reading, known: Source | None, threads: int
) -> Source:
    """`known` itself, if neither the files nor the way to read them have changed."""
    spec = located.spec
    if spec.map and not spec.map.is_file():
        raise InputError(f"The mapping {spec.map} does not exist.")
    content, recipe = checksum(path, files), [spec.map and digest(spec.map), spec.encoding, bool(spec.tree)]
    if known and (known.checksum, known.summary["recipe"]) == (content, recipe):
        return known
    summary = intake.take_in(path, files, reading, threads) | {"recipe": recipe, "options": spec.options}
    if not summary["observations"]:
        raise _nothing_found(located.name, summary, reading.folder)
    if spec.is_url:
        summary["download"] = (path if path.is_dir() else path.parent).name
    return Source(located.name, located.place, content, reading.folder.name, now(), summary)


def _read_in_place(
    located: Located, reading: Reading, known: Source | None, refresh: bool, crew: Crew
) -> tuple[Source, str | None]:
    """The source, and a note."""
    if known and known.is_in_place and not refresh:
        return known, f"as it was on {known.loaded_at[:10]}; --refresh asks the endpoint again"
    content, summary = take_in_place(located.spec.location, reading, crew)
    if known and known.checksum == content and (reading.folder.parent / known.key / extraction_version()).exists():
        return known, None
    summary |= {"recipe": [], "options": located.spec.options}
    return Source(located.name, located.place, content, reading.folder.name, now(), summary), None


def unload(settings: Settings, names: Sequence[str], stages: Stages) -> LoadReport:
    folder = StoreFolder(settings.store)
    if not folder.current("sources"):
        raise folder.nothing_loaded()
    with folder.writing("unload"), crew_at(None, settings) as crew:
        base = folder.current("sources")
        loaded = base.sources if base else []
        by_name, gone = {source.name: source for source in loaded}, {}
        places = {source.path: source.name for source in loaded}
        for name in names:
            source = by_name.get(name) or by_name.get(
                name_source(source_spec(Path.cwd(), name), settings.root, places)[0]
            )
            if not source:
                raise StoreError(f"No source is called {name}. Loaded are: {', '.join(by_name)}.")
            gone[source.name] = source_report(source, folder, "unloaded")
        if kept := [source for source in loaded if source.name not in gone]:
            store_sources(settings, kept, crew, stages)
        else:
            drop_stages(folder.checkpoints)
            folder.ledger.commit({"sources": None})
        for name in gone:
            if download := by_name[name].summary.get("download"):
                shutil.rmtree(settings.store / "downloads" / download, ignore_errors=True)
        return LoadReport(list(gone.values()), stages.timings)


def _nothing_found(place: str, summary: dict[str, Any], copy: Path) -> InputError:
    if rejects := summary["first_rejects"]:
        return InputError(f"Nothing in {place} could be read. The first fault: {rejects[0]}.")
    classes = count_classes(read_chunks(copy / intake.TRIPLES))
    found = {"triples": summary["triples"]} | {shorten(name): count for name, count in classes.items()}
    found |= {name: count for name, count in summary["ignored"].items() if ":" not in name}
    listing = ", ".join(f"{count:,} {name}" for name, count in found.items())
    return InputError(
        f"{place} holds no person observation. Found {listing}. Nothing was loaded. "
        "To add it to observations in other files, load the folder that holds them all."
    )
