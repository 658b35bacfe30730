"""From the mentions in supplied links to observations, and to the key of their name."""

import polars as pl

from recon.normalise.distinct import map_distinct
from recon.normalise.spelling import search_words

# A record's GUID and a person's id within it, as Open Archieven writes them and as the A2A reader mints them.
_IN_A_RECORD = (r"(?:^|/record_|/person_)[^_/:]+_([^_/]+)_(.+)$", r"^urn:recon:observation:([^:]+):(.+)$")


def _in_record(iri: pl.Expr) -> pl.Expr:
    """Archives write one id as Person:12, Person_12, Person12 and 12."""
    keys = []
    for pattern in _IN_A_RECORD:
        guid, person = (iri.str.to_lowercase().str.extract(pattern, group) for group in (1, 2))
        keys.append(guid.str.strip_chars("{}") + " " + person.str.replace_all(r"%[0-9a-f]{2}|^_?person|[\W_]", ""))
    return pl.coalesce(keys)


def resolve(mentions: pl.Series, iris: pl.Series) -> pl.Series:
    """Per mention its row in `iris`, or null."""
    known = iris.to_frame("iri").with_row_index("row")
    found = mentions.to_frame("iri").join(known, on="iri", how="left", maintain_order="left")
    asked = (
        found.with_row_index()
        .filter(pl.col("row").is_null())
        .select("index", key=_in_record(pl.col("iri")))
        .drop_nulls()
    )
    if asked.is_empty():
        return found["row"]
    met = (
        asked.join(known.select("row", key=_in_record(pl.col("iri"))), on="key")
        .group_by("index")
        .agg(pl.col("row").min())
    )
    return found["row"].scatter(met["index"], met["row"])


def name_keys(names: pl.Series) -> pl.Series:
    """The first and the last word of each name, in one spelling."""
    words = (names.str.extract(pattern) for pattern in (r"(\p{L}[\p{L}\p{M}']*)", r"(\p{L}[\p{L}\p{M}']*)\P{L}*$"))
    first, last = (map_distinct(word, lambda text: "".join(search_words(text)), pl.String) for word in words)
    return first + " " + last
