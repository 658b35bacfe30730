"""The stages that a run has finished, which are kept until it is published so that it can resume."""

import hashlib
import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from recon.ledger.generation import put_on_disk

_DONE = "done.json"


class Checkpoints:
    """A folder per stage. It counts while all that the stage followed from, its entry in `inputs`, is the same."""

    def __init__(self, folder: Path, inputs: Mapping[str, object]) -> None:
        self.folder = folder
        self._keys = {name: hashlib.sha256(json.dumps(each).encode()).hexdigest() for name, each in inputs.items()}

    def of(self, stage: str) -> Path:
        return self.folder / stage

    def notes(self, stage: str) -> dict[str, Any] | None:
        """None unless the stage is finished."""
        path = self.of(stage) / _DONE
        done = json.loads(path.read_text("utf-8")) if path.exists() else {}
        return done["notes"] if done.get("key") == self._keys[stage] else None

    def has(self, stage: str) -> bool:
        return self.notes(stage) is not None

    @contextmanager
    def doing(self, stage: str) -> Iterator[tuple[Path, dict[str, Any]]]:
        """Gives an empty folder, and the notes to fill."""
        self.drop(stage)
        (folder := self.of(stage)).mkdir(parents=True)
        notes: dict[str, Any] = {}
        yield folder, notes
        (written := folder / "notes.json").write_text(json.dumps({"key": self._keys[stage], "notes": notes}), "utf-8")
        put_on_disk(folder)
        written.rename(folder / _DONE)

    def drop(self, *stages: str) -> None:
        for stage in stages:
            drop_stage(self.of(stage))


def drop_stage(folder: Path) -> None:
    """Its mark goes first, so that half a stage never counts."""
    (folder / _DONE).unlink(missing_ok=True)
    if folder.exists():
        shutil.rmtree(folder)


def drop_stages(folder: Path, keeps_finished: bool = False) -> None:
    for stage in folder.glob("*/"):
        if not (keeps_finished and (stage / _DONE).exists()):
            drop_stage(stage)
