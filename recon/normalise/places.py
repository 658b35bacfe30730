"""Places, addresses and occupations, reduced to keys that can be compared."""

import re
from urllib.parse import unquote

import polars as pl

from recon.normalise.distinct import map_distinct
from recon.normalise.spelling import fold, plain
from recon.normalise.statements import Statements

_NO_PLACE = {"onbekend", "unknown", "alhier", "aldaar", "elders", "nederland", "netherlands", "nl", "zh", "nh"}
_ABBREVIATIONS = {"str": "straat", "gr": "gracht", "stg": "steeg"}


def place_texts(statements: Statements, field: str) -> pl.DataFrame:
    """Rows of node, text and iri. A place without a label is called by the end of its IRI."""
    rows = statements.texts(field)
    tail = map_distinct(
        rows["iri"], lambda iri: unquote(iri.rstrip("/").rpartition("/")[2]).replace("_", " "), pl.String
    )
    return rows.with_columns(text=pl.coalesce("text", tail))


def place_keys(text: str) -> list[str]:
    """A key for each place named: "Joure, gemeente Haskerland" names a village and its municipality."""
    parts = (re.sub(r"^(gemeente|gem\.?|te) ", "", part.strip()) for part in re.split(r"[,;()/]", plain(text[:200])))
    return [key for part in parts if part not in _NO_PLACE and (key := fold(re.sub(r"\W", "", part)))]


def address_keys(text: str) -> tuple[str | None, str | None]:
    """Keys for the street, and for the house if the address has a number."""
    text = re.sub(r"(str|gr|stg)\b\.?", lambda found: _ABBREVIATIONS[found[1]], plain(text[:200]))
    name, number = re.split(r"(?=\d)|$", text, maxsplit=1) if not text[:1].isdecimal() else ("", text)
    street = fold(re.sub(r"\b(no|nr)\b|\W", "", name))
    return street or None, f"{street} {re.sub(r'[^0-9a-z]', '', number)}" if number else None


def occupation_key(text: str, none_words: set[str]) -> str | None:
    """One key for the ways to write an occupation, and none for the ways to write that there is none."""
    words = " ".join(re.findall(r"\w+", plain(text[:200])))
    return fold(words.replace(" ", "")) if words and words not in none_words else None
