"""Runs the blocking queries over the distinct names, in a store of their own in memory."""

from collections.abc import Iterable

import polars as pl
from pyoxigraph import RdfFormat, Store

from recon.graph.results import select_terms, text
from recon.normalise.distinct import number_distinct
from recon.queries import read_queries


def find_keys(triples: pl.Series, passes: Iterable[str]) -> dict[str, pl.DataFrame]:
    """Per pass, rows of part, name and key. A part that no name has a key for matches nothing."""
    store, queries = Store(), read_queries("blocking")
    store.bulk_load(triples.str.join("\n").item(), RdfFormat.N_TRIPLES, lenient=True)
    return {name: _keys(select_terms(store, queries[name]), queries[name]) for name in passes}


def _keys(found: pl.DataFrame, query: str) -> pl.DataFrame:
    keys = found.select(
        part=text(pl.col("part")),
        name=pl.col("name").str.slice(3).str.strip_suffix(">").cast(pl.Int32),
        key=number_distinct(found["key"])[0],
    )
    return keys if keys["part"].n_unique() == query.count("AS ?part") else keys.clear()
