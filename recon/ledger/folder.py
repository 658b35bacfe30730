"""The store's folder: one writer builds a generation and switches to it, while any number of readers keep theirs."""

import fcntl
import os
import shutil
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from recon.errors import StoreError
from recon.ledger.checkpoints import drop_stages
from recon.ledger.database import Ledger
from recon.ledger.generation import MANIFEST, READERS_LOCK, Generation

_WRITER_LOCK = "writer.lock"


class StoreFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.ledger = Ledger(path / "ledger.sqlite")
        self.copies = path / "sources"
        # What an interrupted run can resume from, and what no later command needs.
        self.checkpoints, self.scratch = path / "checkpoints", path / "scratch"
        self._generations = path / "generations"

    def current(self, role: str) -> Generation | None:
        """The generation of the `sources` or of the `result`. Only the writer can count on it to stay."""
        number = self.ledger.state().get(role) if self.ledger.path.exists() else None
        return Generation(self._generations / str(number)) if number else None

    def existing_ledger(self) -> Ledger:
        if not self.ledger.path.exists():
            raise self.nothing_loaded()
        return self.ledger

    def nothing_loaded(self) -> StoreError:
        return StoreError(f"Nothing is loaded in {self.path}: it holds 0 sources. Run `recon load FILE` first.")

    @contextmanager
    def reading(self, role: str | None = None) -> Iterator[Generation]:
        """The last result, else the sources. It stays whole for as long as it is held."""
        gone = None
        while True:
            generation = self.current(role) if role else self.current("result") or self.current("sources")
            if not generation:
                raise self.nothing_loaded()
            if generation.number == gone:
                raise StoreError(f"{generation.folder} is missing or damaged. Restore the store from a backup.")
            gone = generation.number
            try:
                lock = (generation.folder / READERS_LOCK).open("rb")
            except FileNotFoundError:
                continue
            with lock:
                fcntl.flock(lock, fcntl.LOCK_SH)
                if (generation.folder / MANIFEST).exists():
                    yield generation
                    return

    @contextmanager
    def writing(self, command: str) -> Iterator[None]:
        self._check_is_a_store(set())
        self.ledger.state()
        with self._locked(command):
            self._clean_up()
            try:
                yield
            finally:
                self._clean_up()

    @contextmanager
    def rescuing(self, command: str) -> Iterator[None]:
        """Holds a store whose ledger may be lost or damaged."""
        self._check_is_a_store({_WRITER_LOCK})
        with self._locked(command):
            yield

    @contextmanager
    def _locked(self, command: str) -> Iterator[None]:
        """The system releases the lock when the process ends, however it ends."""
        with (self.path / _WRITER_LOCK).open("a+", encoding="utf-8") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                lock.seek(0)
                holder = lock.read() or "another recon"
                raise StoreError(
                    f"{self.path} is held by {holder}. Wait for it to finish; queries still work."
                ) from None
            lock.truncate(0)
            lock.write(
                f"`recon {command}` (process {os.getpid()} on {socket.gethostname()}, since {datetime.now():%F %T})"
            )
            lock.flush()
            yield

    def sealed(self) -> list[Generation]:
        return [Generation(manifest.parent) for manifest in self._generations.glob(f"*/{MANIFEST}")]

    def check_room(self, needed: float, work: str) -> None:
        """Before the long work, so that it does not fail at its end."""
        if needed > (free := shutil.disk_usage(self.path).free):
            raise StoreError(
                f"{work} needs about {needed / 1e6:,.0f} MB in {self.path}, and {free / 1e6:,.0f} MB is free. "
                "Make room, or name another disk with --store. The last result is as it was."
            )

    def new_generation(self) -> Generation:
        numbers = (int(folder.name) for folder in self._generations.glob("[0-9]*"))
        folder = self._generations / str(max(numbers, default=0) + 1)
        folder.mkdir(parents=True)
        return Generation(folder)

    def _check_is_a_store(self, other_signs: set[str]) -> None:
        """Clean-up deletes from a store, so a folder with other content never becomes one."""
        self.path.mkdir(parents=True, exist_ok=True)
        found = {entry.name for entry in self.path.iterdir() if not entry.name.startswith(".")}
        if not found & {self.ledger.path.name, *other_signs} and (
            others := sorted(found - {"README.md", "lost+found"})
        ):
            raise StoreError(
                f"{self.path} holds {', '.join(others[:3])} but no {self.ledger.path.name}, so it is no store. "
                "Name an empty folder with --store, or run `recon ledger restore FILE`."
            )

    def _clean_up(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)
        drop_stages(self.checkpoints, keeps_finished=True)
        state = self.ledger.state()
        current = {str(state.get(role)) for role in ("sources", "result")}
        for folder in self._generations.glob("[0-9]*"):
            if folder.name not in current:
                _remove_unless_read(folder)
        needed = {source.key for generation in self.sealed() for source in generation.sources}
        if all((self._generations / number / MANIFEST).exists() for number in current - {"None"}):
            for copy in self.copies.glob("*"):
                if copy.name not in needed and copy.is_dir():
                    shutil.rmtree(copy)


def _remove_unless_read(folder: Path) -> None:
    with (folder / READERS_LOCK).open("ab") as lock, suppress(BlockingIOError):
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        (folder / MANIFEST).unlink(missing_ok=True)
        shutil.rmtree(folder)
