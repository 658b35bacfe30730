"""Which supplied links are followed, as edges between named observations."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from recon.closure.mentions import name_keys, resolve
from recon.cluster.components import components
from recon.match.candidates import Edges
from recon.normalise.distinct import number_distinct

_a, _b, _key = pl.col("a"), pl.col("b"), pl.col("key")


@dataclass(frozen=True)
class Resolved:
    """`unresolved` has rows of mention and reason, and `clusters` of an observation's IRI and its supplied cluster."""

    edges: Edges
    unresolved: pl.DataFrame
    clusters: pl.DataFrame
    across_keys: int


def resolve_links(links: pl.DataFrame, rows: pl.DataFrame, across_keys: bool) -> Resolved:
    """`rows` is the observation table. Nodes are the named observations, and after those the other mentions."""
    numbers, mentions = number_distinct(pl.concat([links["one"], links["other"]]))
    people, row = (
        rows.filter("is_person").select(
            "iri", name=pl.concat_str("given", "surname", separator=" ", ignore_nulls=True)
        ),
        resolve(mentions, rows["iri"]),
    )
    pool = rows.select(pl.when("is_person").then(pl.col("is_person").cum_sum() - 1)).to_series().gather(row)
    node = pool.fill_null(people.height + pool.is_null().cum_sum() - 1).cast(pl.Int32)
    reason = pl.when(row.is_null()).then(pl.lit("no such observation")).otherwise(pl.lit("nameless or an institution"))
    unresolved = pl.select(mention=mentions, reason=reason).filter(pool.is_null())
    links = links.with_columns(a=node.gather(numbers[: links.height]), b=node.gather(numbers[links.height :]))
    own_keys = name_keys(people["name"]).extend_constant(None, unresolved.height)
    followed = links.with_columns(key=0) if across_keys else _within_keys(links, own_keys)
    grouped = followed.drop_nulls("cluster")
    together = grouped.select(a=_a.min().over("cluster", "scope", "key"), b="a")
    clusters = (
        pl.concat(grouped.select(pool=end, published="cluster") for end in "ab")
        .filter(pl.col("pool") < people.height)
        .unique()
    )
    return Resolved(
        _between_observations(pl.concat([followed.select("a", "b"), together]), people.height, len(own_keys)),
        unresolved,
        clusters.select("published", observation=people["iri"].gather(clusters["pool"])),
        links.height - followed.height,
    )


def _within_keys(links: pl.DataFrame, own_keys: pl.Series) -> pl.DataFrame:
    """A link has the key of its stated name, else the key that its two ends share.

    A mention belongs to one key, so that no chain crosses keys: its own if a link has that, else the first.
    """
    keys = number_distinct(pl.concat([own_keys, name_keys(links["name"])]))[0]
    own, stated = keys[: len(own_keys)], keys[len(own_keys) :]
    of_a, of_b = own.gather(links["a"]), own.gather(links["b"])
    shared = pl.when((of_a == of_b).fill_null(True)).then(pl.coalesce(of_a, of_b))
    links = links.with_columns(
        key=pl.coalesce(stated, shared), is_open=stated.is_null() & of_a.is_null() & of_b.is_null()
    )
    ends = pl.concat(links.select("key", node=end) for end in "ab").drop_nulls()
    homes = (
        ends.with_columns(is_own=own.gather(ends["node"]) == ends["key"])
        .group_by("node")
        .agg(home=pl.coalesce(_key.filter("is_own").first(), _key.min()))
    )
    home = pl.repeat(None, len(own), dtype=keys.dtype, eager=True).scatter(homes["node"], homes["home"])
    at_a, at_b = home.gather(links["a"]), home.gather(links["b"])
    return links.filter(((_key == at_a) & (_key == at_b)) | (pl.col("is_open") & at_a.eq_missing(at_b)))


def _between_observations(pairs: pl.DataFrame, observations: int, nodes: int) -> Edges:
    """A mention without an observation still passes a link on. The order of the edges is free of that of the input."""
    pairs = pairs.select(a=pl.min_horizontal("a", "b"), b=pl.max_horizontal("a", "b"))
    among_missing = pairs.filter(_a >= observations)
    group = components(nodes, among_missing["a"].to_numpy(), among_missing["b"].to_numpy())
    passed_on = pairs.filter(_a < observations, _b >= observations)
    passed_on = passed_on.select(a=_a.min().over(pl.Series(group[np.array(passed_on["b"])])), b="a")
    edges = pl.concat([pairs.filter(_b < observations), passed_on]).filter(_a != _b).unique().sort("a", "b")
    return Edges.of(edges.with_columns(score=0))
