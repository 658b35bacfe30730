"""The reading of one source: what it was told, and what it has to report."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from recon.errors import InputError

REJECTS = "rejects.txt"
_REJECTS_NAMED = 3


class Unrecognised(InputError):
    """A file holds no person data that recon knows. Among other files it is counted; alone it is an error."""


@dataclass(frozen=True)
class Options:
    """`skip_bad_lines` is None for a command without that option."""

    mapping: Path | None = None
    encoding: str | None = None
    skip_bad_lines: bool | None = False
    is_tree: bool = False


@dataclass
class Reading:
    """`folder` is the store's copy of the source, and `drafts` the folder for a draft mapping."""

    name: str
    options: Options
    folder: Path
    drafts: Path
    rejected: int = 0
    first_rejects: list[str] = field(default_factory=list)
    ignored: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)

    @property
    def scratch(self) -> Path:
        (self.folder / "scratch").mkdir(exist_ok=True)
        return self.folder / "scratch"

    def reject(self, place: str, reason: str, content: bytes) -> None:
        self.rejected += 1
        if len(self.first_rejects) < _REJECTS_NAMED:
            self.first_rejects.append(f"{place}: {reason}")
        with (self.folder / REJECTS).open("ab") as file:
            file.write(f"# {place}: {reason}\n".encode(errors="replace") + content.rstrip(b"\r\n") + b"\n")

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)
