"""Text and web addresses as terms."""

import re
from urllib.parse import quote

import polars as pl

from recon.normalise.distinct import map_distinct
from recon.rdf import terms


def dutch(column: str | pl.Expr) -> pl.Expr:
    return terms.string(column, "nl")


def web_address(text: str) -> str | None:
    """The text as an IRI, if it is an http or https address."""
    found = re.fullmatch(r"(https?://[\w.-]+(?::\d+)?)((?:[/?][^#]*)?)(?:#(.*))?", text.strip(), re.ASCII | re.I)
    if not found:
        return None
    rest, fragment = (
        quote(re.sub(r"%(?![0-9A-Fa-f]{2})", "%25", part or ""), "/?:@!$&'()*+,;=%") for part in found.groups()[1:]
    )
    return found[1] + rest + ("#" + fragment if fragment else "")


def address(column: str) -> pl.Expr:
    """Most addresses need no escaping, and the others go through Python."""
    text = pl.col(column)
    is_clean = text.str.contains(r"^https?://[A-Za-z0-9.-]+([/?][A-Za-z0-9/?:@!$&()*+,;=._~-]*)?$")
    escaped = (
        pl.when(~is_clean).then(text).map_batches(lambda odd: map_distinct(odd, web_address, pl.String), pl.String)
    )
    return "<" + pl.when(is_clean).then(text).otherwise(escaped) + ">"
