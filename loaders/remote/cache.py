"""The replies of a server, kept so that a harvest resumes where it broke off."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

_FINISHED = ".finished"


class Cache:
    """A file whose name starts with a dot is not loaded."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def get(self, name: str, fetch: Callable[[], bytes]) -> bytes:
        if not (path := self.folder / name).exists():
            (partial := self.folder / ".partial").write_bytes(fetch())
            partial.replace(path)
        return path.read_bytes()

    def has_files(self, suffix: str) -> bool:
        return any(self.folder.glob(f"*{suffix}"))

    def clear(self) -> None:
        for path in self.folder.iterdir():
            path.unlink()

    def finish(self) -> None:
        self.get(_FINISHED, lambda: f"{datetime.now():%F %H:%M}".encode())

    def finished_at(self) -> str | None:
        return path.read_text() if (path := self.folder / _FINISHED).exists() else None
