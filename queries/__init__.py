"""The SPARQL queries, one commented file each."""

from pathlib import Path


def read_queries(folder: str) -> dict[str, str]:
    """The queries of a folder, by file name without its suffix."""
    return {path.stem: path.read_text("utf-8") for path in sorted((Path(__file__).parent / folder).glob("*.rq"))}
