"""The SPARQL queries, one commented file each."""

import re
from pathlib import Path

_PROLOGUE = re.compile(r"(?:\s|#[^\n]*\n|(?:PREFIX\s*[\w.-]*:|BASE)\s*<[^>]*>)*+", re.IGNORECASE)


def read_queries(folder: str) -> dict[str, str]:
    """The queries of a folder, by file name without its suffix."""
    return {path.stem: path.read_text("utf-8") for path in sorted((Path(__file__).parent / folder).glob("*.rq"))}


def split_prologue(query: str) -> tuple[str, str]:
    """The comments and declarations at the start of a query, and the rest."""
    found = _PROLOGUE.match(query)
    end = found.end() if found else 0
    return query[:end], query[end:]
