"""Shipped profiles, word lists and templates."""

from collections.abc import Iterator
from pathlib import Path

DATA = Path(__file__).parent


def numbered_entries(path: Path) -> Iterator[tuple[int, str]]:
    """The lines of a word list with their numbers, without comments and empty lines."""
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
        if entry := line.partition("#")[0].strip():
            yield number, entry
