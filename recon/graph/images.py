"""The images of records. For a whole city, a scan per property and a join here take a fraction of one nested query."""

from collections.abc import Sequence
from contextlib import suppress

import polars as pl
from pyoxigraph import BlankNode, NamedNode, Store

from recon.graph.results import node, select_terms, text
from recon.vocab import HTTP_SCHEMA, PREFIXES, expand


def _schema(*names: str) -> list[str]:
    return [namespace + name for name in names for namespace in (PREFIXES["sdo"], HTTP_SCHEMA)]


_OF_A_SCAN = {
    "file": [*_schema("contentUrl"), expand("o:original_url")],
    **{name: _schema(name) for name in ("url", "width", "height")},
}


def images(store: Store, observations: Sequence[str] | None) -> pl.DataFrame:
    """Rows of an observation's iri, and the image, width and height of a scan. None stands for all observations."""

    def values(properties: list[str], subjects: pl.Series, subject: str, value: str) -> pl.DataFrame:
        found = _everywhere(store, properties) if observations is None else _of(store, properties, subjects)
        return found.rename({"subject": subject, "value": value})

    sources = values([expand("prov:hadPrimarySource")], pl.Series(observations, dtype=pl.String), "iri", "source")
    media = values(_schema("associatedMedia", "image"), sources["source"], "source", "scan")
    # A source may be a scan itself.
    scans = pl.concat([media, sources.select("source", scan="source").unique()])
    for name, properties in _OF_A_SCAN.items():
        scans = scans.join(values(properties, scans["scan"], "scan", name), on="scan", how="left")
    # What is not called a file may be the page of a viewer.
    address = pl.coalesce("url", "scan")
    is_image = (pl.col("scan") != pl.col("source")) & address.str.contains(r"(?i)\.(jpe?g|png|gif|webp)([?#]|$)")
    size = pl.col("width", "height").cast(pl.UInt32, strict=False)
    found = scans.select("source", size, image=pl.coalesce("file", pl.when(is_image).then(address)))
    return sources.join(found.drop_nulls("image"), on="source").drop("source")


def _everywhere(store: Store, properties: list[str]) -> pl.DataFrame:
    patterns = " UNION ".join(f"{{ ?subject <{iri}> ?value }}" for iri in properties)
    return _plain(select_terms(store, f"SELECT ?subject ?value {{ GRAPH ?graph {{ {patterns} }} }}"))


def _of(store: Store, properties: list[str], subjects: pl.Series) -> pl.DataFrame:
    """Not by a query, which cannot name a blank node. An address in quotes is no subject."""
    rows = []
    for name in subjects.unique():
        with suppress(ValueError):
            subject = BlankNode(name[2:]) if name.startswith("_:") else NamedNode(name)
            quads = (quad for iri in properties for quad in store.quads_for_pattern(subject, NamedNode(iri), None))
            rows += [(str(subject), str(quad.object)) for quad in quads]
    return _plain(pl.DataFrame(rows, {"subject": pl.String, "value": pl.String}, orient="row"))


def _plain(terms: pl.DataFrame) -> pl.DataFrame:
    return terms.select(
        subject=node(pl.col("subject")), value=pl.coalesce(node(pl.col("value")), text(pl.col("value")))
    ).drop_nulls()
