"""`ids import` and `ledger`: how URIs outlive a store, or a change of tool."""

from collections.abc import Sequence
from pathlib import Path

from recon.config import Settings
from recon.errors import InputError
from recon.export.files import scratch_beside
from recon.ledger.adoption import adopt
from recon.ledger.backup import contents, copy_ledger, is_sound, restore
from recon.ledger.folder import StoreFolder
from recon.ledger.register import Register
from recon.loaders.publication import read_publication
from recon.pipeline.export import check_place
from recon.pipeline.intake import read_statements
from recon.pipeline.stages import now
from recon.reports import IdImport
from recon.vocab import Minter


def import_ids(settings: Settings, paths: Sequence[Path]) -> IdImport:
    if not paths:
        raise InputError("Name the files of the earlier publication.")
    folder, (members, tombstones) = StoreFolder(settings.store), read_publication(paths, settings.store)
    observations, loaded = members["observation"].unique(), 0
    with folder.writing("ids import"):
        if (sources := folder.current("sources")) and sources.records and len(observations):
            nodes = read_statements(sources, sources.records, settings.threads).nodes
            if not (loaded := int(observations.is_in(nodes.implode()).sum())):
                raise InputError(
                    f"None of the {len(observations):,} observations of that publication is loaded, such as "
                    f"{observations.min()!s}. Load the sources that it was made from. Nothing was imported."
                )
        before = Register.read(folder.ledger.register())
        after = adopt(before, members, tombstones, Minter(settings.base_iri).persons, now())
        folder.ledger.commit({"imports": folder.ledger.state().get("imports", 0) + 1}, register=after.parts())
    return IdImport(
        members["published"].n_unique(),
        len(observations),
        loaded,
        tombstones.height,
        tombstones["successor"].null_count(),
    )


def back_up_ledger(settings: Settings, path: Path) -> dict[str, int]:
    folder = StoreFolder(settings.store)
    ledger = folder.existing_ledger()
    check_place(path, settings, folder.current("sources"))
    if path.exists() and not is_sound(path):
        raise InputError(f"{path} exists and is no backup of a ledger. Name another file.")
    with scratch_beside(path) as scratch:
        # It holds visitors' messages and who was withdrawn.
        (copy := scratch / "ledger").touch(0o600)
        copy_ledger(ledger, copy)
        copy.replace(path)
    return contents(ledger)


def restore_ledger(settings: Settings, path: Path, is_confirmed: bool) -> dict[str, int]:
    restore(folder := StoreFolder(settings.store), path, is_confirmed)
    return contents(folder.ledger)
