"""Blank nodes: kept apart between files, and given a stable IRI where they are observations."""

import re

import polars as pl

from recon.rdf.ntriples import join_lines, split_terms
from recon.rdf.terms import digests
from recon.vocab import HTTP_SCHEMA, MINTED_OBSERVATION, term

_IDENTIFIERS = (term("sdo:identifier"), f"<{HTTP_SCHEMA}identifier>", term("dcterms:identifier"))
# Far enough to reach the name of an observation's relative, or the scan of its source.
_DEPTH = 3
# A line that ends in a literal has a quote after this.
_BLANK_OBJECT = re.compile(rb'> _:(?=[^ "]+ \.\n)')


def with_own_labels(chunk: bytes, prefix: str) -> bytes:
    """Two files that both say `_:b1` mean two nodes."""
    if b"_:" not in chunk:
        return chunk
    own = f"_:{prefix}_".encode()
    return _BLANK_OBJECT.sub(b"> " + own, (b"\n" + chunk).replace(b"\n_:", b"\n" + own)[1:])


def as_iris(chunk: bytes) -> bytes:
    """`<_:b1>` for `_:b1`. Oxigraph renames blank nodes at each load, and so would part the triples of one node."""
    if b"_:" not in chunk:
        return chunk
    return join_lines(split_terms(chunk).with_columns(pl.col("subject", "object").str.replace("^_:.*", "<$0>")))


def blank_statements(chunk: bytes) -> pl.DataFrame:
    return split_terms(chunk).filter(pl.col("subject").str.starts_with("_:"))


def mint_observations(statements: pl.DataFrame, source_name: str) -> pl.DataFrame:
    """Rows of label and iri. An IRI comes from the observation's own identifier, else from its content."""
    statements = statements.unique(maintain_order=True)
    labels = statements.filter(predicate=term("rdf:type"), object=term("picom:PersonObservation")).select(
        label="subject"
    )
    if labels.is_empty():
        return labels.with_columns(iri=pl.lit("", pl.String))
    content = pl.DataFrame(schema={"label": pl.String, "content": pl.String})
    for _ in range(_DEPTH):
        joined = statements.join(content, left_on="object", right_on="label", how="left")
        value = (
            pl.when(pl.col("object").str.starts_with("_:")).then(pl.col("content").fill_null("")).otherwise("object")
        )
        said = joined.select(label="subject", content=pl.col("predicate") + value).group_by("label")
        content = said.agg(pl.col("content").sort().str.join("\n"))
        content = content.with_columns(content=digests(content["content"]))
    stated = statements.filter(pl.col("predicate").is_in(_IDENTIFIERS), ~pl.col("object").str.starts_with("_:"))
    identifiers = stated.group_by(label="subject").agg(identifier=pl.col("object").min())
    rows = labels.join(content, on="label", maintain_order="left").join(
        identifiers, on="label", how="left", maintain_order="left"
    )
    rows = rows.with_columns(key=pl.coalesce(pl.when(pl.col("identifier").is_unique()).then("identifier"), "content"))
    # Observations that nothing tells apart are still several.
    keys = rows.select(
        pl.format("{} {} {}", pl.lit(source_name), "key", pl.int_range(pl.len()).over("key"))
    ).to_series()
    return rows.select("label", iri=f"<{MINTED_OBSERVATION}" + digests(keys) + ">")


def with_iris(chunk: bytes, minted: pl.DataFrame) -> bytes:
    return join_lines(
        split_terms(chunk).with_columns(pl.col("subject", "object").replace(minted["label"], minted["iri"]))
    )
