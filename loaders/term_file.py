"""The file of terms that `recon terms` proposes and the user accepts."""

import re
from pathlib import Path

import polars as pl

from recon.errors import InputError
from recon.normalise.spelling import plain
lazy from recon.loaders.small_files import Fields, named_rows, unguarded

KINDS, COLUMNS = ("place", "occupation"), ("accept", "kind", "text", "mentions", "label", "iri", "source")
TERM_IRI = re.compile(r"https?://([^\x00-\x20<>\"{}|\\^`%\[\]#]|%[0-9A-Fa-f]{2})+(#[\w.~/-]*)?")
_YES, _NO = ("yes", "y", "x", "ja", "j", "1", "true", "waar"), ("", "no", "n", "nee", "0", "false", "onwaar")


def term_rows(path: Path) -> list[tuple[str, Fields]]:
    """Each row's place and cells."""
    rows = named_rows(path, ("accept", "kind", "text", "iri")) if path.exists() else ()
    return [(place, dict.fromkeys(COLUMNS, "") | unguarded(row)) for place, row in rows]


def accepted_terms(path: Path) -> pl.DataFrame:
    """Rows of kind, the `key` of a text, and iri."""
    accepted: dict[tuple[str, str], str] = {}
    for place, row in term_rows(path):
        answer, key = row["accept"].lower(), (row["kind"].lower(), plain(row["text"]))
        if answer in _NO:
            continue
        if answer not in _YES or key[0] not in KINDS or not key[1] or not TERM_IRI.fullmatch(row["iri"]):
            raise InputError(
                f"{place}: `accept` must be yes, no or empty. An accepted row needs the kind place or occupation, "
                "a text, and an http or https IRI."
            )
        if accepted.setdefault(key, row["iri"]) != row["iri"]:
            raise InputError(f"{place}: another term is already accepted for {row['text']!r}. Accept one.")
    rows = sorted((*key, iri) for key, iri in accepted.items())
    return pl.DataFrame(rows, dict.fromkeys(("kind", "key", "iri"), pl.String), orient="row")
