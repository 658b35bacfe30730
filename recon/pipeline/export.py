"""`export`: the last result as one RDF file, or as a folder for some purpose."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from datetime import date
from pathlib import Path

from recon.config import DEFAULT_BASE_IRI, EXPORT_KINDS, SETTINGS_FILE, ExportOptions, Settings
from recon.errors import InputError, SettingsError, StoreError
from recon.export.files import check_name, write_graphs
from recon.ledger.bases import check_base, note_base
from recon.ledger.folder import StoreFolder
from recon.ledger.generation import Generation
from recon.ledger.views import Public
from recon.pipeline.graphs import publication, tombstone_graph
from recon.pipeline.status import staleness
from recon.reconstruct.living import PROTECTED_YEARS
from recon.reports import ExportReport
from recon.vocab import Minter
lazy from recon.export.description import what_lacks
lazy from recon.export.folders import files_in, replacing_folder
lazy from recon.pipeline.packages import Packer

_DUMPS = ("", "qlever", "fuseki", "bagit")
_DESCRIBED = ("qlever", "fuseki", "bagit", "description")
# The exports that take each option. An empty name stands for one RDF file.
_TAKEN_BY = {
    "with_sources": _DUMPS,
    "with_enrichments": _DUMPS,
    "tombstones": ("",),
    "format": ("tables",),
    "min_confidence": ("tables", "gedcom"),
    "include_living": (*_DUMPS, "tables", "gedcom", "enrichments", "iiif"),
}


def export(settings: Settings, path: Path, kind: str, options: ExportOptions) -> ExportReport:
    _check_options(path, kind, options)
    if kind in _DESCRIBED and not options.draft:
        check_real_base(settings)
        if lack := what_lacks(settings.dataset):
            raise SettingsError(f"{lack} To export without, pass --draft.")
    with publishing(settings, options) as public:
        check_place(path, settings, public)
        minter, files = Minter(settings.base_iri), [path.name]
        if kind:
            packer = Packer(public, minter, settings, StoreFolder(settings.store).ledger, options)
            with replacing_folder(path) as folder:
                packer.pack(kind, folder)
                files = files_in(folder)
            statements = packer.statements
        elif options.tombstones:
            statements = write_graphs(path, [tombstone_graph(public, minter)])
        else:
            statements = write_graphs(path, publication(public, minter, options.with_sources, options.with_enrichments))
        return export_report(settings, public, str(path), statements, files, options)


@contextmanager
def publishing(settings: Settings, options: ExportOptions) -> Iterator[Public]:
    """The result as it may leave the store. Its base counts as published once the block has ended well."""
    folder, is_private = StoreFolder(settings.store), options.draft or options.include_living
    with folder.reading() as generation:
        public = Public(generation, None if options.include_living else date.today())
        check_someone_is_public(public)
        if not is_private:
            check_base(folder.ledger, settings.base_iri, options.yes)
        yield public
    if not is_private:
        note_base(folder.ledger, settings.base_iri)


def check_someone_is_public(public: Public) -> None:
    if (everyone := public.run["reconstructions"]) == len(public.hidden_persons) > len(public.withdrawn):
        raise StoreError(
            f"All {everyone - len(public.withdrawn):,} persons may be alive: they have no evidence of death, "
            f"and may have been born less than {PROTECTED_YEARS} years ago. Nothing was written. "
            "An export with --include-living gives a file that is not to be published."
        )


def export_report(
    settings: Settings, public: Public, place: str, statements: int, parts: list[str], options: ExportOptions
) -> ExportReport:
    hidden, withdrawn = len(public.hidden_persons), len(public.withdrawn)
    shown = 0 if options.tombstones else public.run["reconstructions"] - hidden
    return ExportReport(
        place, shown, hidden - withdrawn, withdrawn, statements, parts, bool(staleness(settings, public))
    )


def check_real_base(settings: Settings) -> None:
    if settings.base_iri == DEFAULT_BASE_IRI:
        raise SettingsError(
            f"The URIs would begin with the placeholder {DEFAULT_BASE_IRI}. Set `base_iri` in {SETTINGS_FILE} to an "
            "address that you will keep, or pass --draft to try it out."
        )


def _check_options(path: Path, kind: str, options: ExportOptions) -> None:
    if not kind:
        check_name(path)
    elif kind not in EXPORT_KINDS:
        raise InputError(f"An export can be for {', '.join(EXPORT_KINDS)}.")
    for field in fields(options):
        if getattr(options, field.name) and kind not in (kinds := _TAKEN_BY.get(field.name, (kind,))):
            takers = ", ".join(f"--for {each}" if each else "an RDF file" for each in kinds)
            raise InputError(f"--{field.name.replace('_', '-')} is only for {takers}.")
    if not 0 <= options.min_confidence < 1 or options.format not in ("", "csv", "parquet"):
        raise InputError("A confidence is from 0 to just under 1, and the format of tables is csv or parquet.")


def check_place(path: Path, settings: Settings, generation: Generation | None) -> None:
    loaded = (settings.root / source.path for source in (generation.sources if generation else ()))
    for place in (*loaded, *(Path(spec.location) for spec in settings.sources), settings.store):
        if path.resolve().is_relative_to(place.resolve()):
            raise InputError(f"{path} would overwrite or become part of {place}. Export to another place.")
