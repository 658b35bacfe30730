"""Deals extracted statements out to partitions that can each be normalised alone.

Observations that share a source or are kin stay together. What describes them, such as a register or a place,
goes to every partition that needs it. Nodes go by the hashes of their IRIs here.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from pathlib import Path

import numpy as np
import polars as pl

from recon.cluster.components import components_of
from recon.normalise.distinct import number_distinct, positions
from recon.normalise.kin import kin_fields
from recon.normalise.statements import Statements
from recon.spread.crew import Crew, equal_shares
from recon.spread.shelf import Shelf

# From an observation to its source's register, that one's date, the node that wraps its value, and a label.
_DEPTH = 6
_field = pl.col("field")


@dataclass(frozen=True)
class Records:
    shelf: Shelf
    count: int

    def read(self, part: int) -> Statements:
        nodes, rows = (self.shelf.receive(name, part) for name in ("nodes", "rows"))
        numbers, iris = number_distinct(nodes["iri"])
        ends = (numbers.gather(positions(rows[end], nodes["node"])).alias(end) for end in ("node", "target"))
        return Statements.from_table(iris, rows.with_columns(ends))


def deal_records(pieces: Sequence[Path], shelf: Shelf, crew: Crew, most_parts: int) -> Records:
    sizes = crew.each(partial(_list_links, pieces, shelf), len(pieces))
    homes = _homes(shelf, len(pieces), most_parts)
    shelf.put("wanted", 0, _with_descriptions(homes, shelf))
    crew.each(partial(_deal, pieces, shelf, [0, *accumulate(sizes)]), len(pieces))
    shelf.drop("ties", "links", "observations", "described", "wanted")
    return Records(shelf, homes["to"].n_unique())


def _list_links(pieces: Sequence[Path], shelf: Shelf, piece: int) -> int:
    statements = Statements.read(pieces[piece])
    keys, rows, tying = statements.nodes.hash().alias("key"), statements.table(), ["source", *kin_fields(statements)]
    links = rows.drop_nulls("target").filter(_field != "same_as")
    links = links.select("field", key=keys.gather(links["node"]), target=keys.gather(links["target"]))
    ties = links.filter(_field.is_in([*tying, "wrapped"]))
    ends = pl.col("key", "target")
    shelf.put("ties", piece, ties.select(a=pl.min_horizontal(ends), b=pl.max_horizontal(ends)).unique())
    shelf.put("links", piece, links.filter(~_field.is_in(tying)).drop("field"))
    shelf.put("observations", piece, keys.filter(statements.has("is_observation")).to_frame())
    shelf.put("described", piece, keys.gather(rows["node"].unique()).to_frame())
    return len(keys)


def _homes(shelf: Shelf, pieces: int, most_parts: int) -> pl.DataFrame:
    """Rows of the key of each observation and of all that is tied to one, and the partition that it goes `to`."""
    observations = shelf.scan("observations").unique().sort("key").collect()["key"]
    ends = (shelf.scan("ties").select(key=end) for end in "ab")
    keys = pl.concat([observations.to_frame().lazy(), *ends]).unique().sort("key").collect()["key"].to_numpy()
    batches = (shelf.get("ties", piece) for piece in range(pieces))
    group = components_of(
        len(keys),
        ((keys.searchsorted(ties["a"].to_numpy()), keys.searchsorted(ties["b"].to_numpy())) for ties in batches),
    )
    sizes = np.bincount(group[keys.searchsorted(observations.to_numpy())], minlength=group.max() + 1)
    return pl.DataFrame({"key": keys, "to": equal_shares(sizes, most_parts)[group]}).filter(sizes[group] > 0)


def _with_descriptions(homes: pl.DataFrame, shelf: Shelf) -> pl.DataFrame:
    links = shelf.scan("links").join(shelf.scan("described"), left_on="target", right_on="key", how="semi").collect()
    found = [homes.with_columns(is_home=True)]
    while len(found) <= _DEPTH and found[-1].height:
        reached = links.join(found[-1], on="key").select(key="target", to="to", is_home=False).unique()
        found.append(reached.join(pl.concat(found), on=["key", "to"], how="anti"))
    return pl.concat(found)


def _deal(pieces: Sequence[Path], shelf: Shelf, firsts: Sequence[int], piece: int) -> None:
    statements = Statements.read(pieces[piece])
    keys = statements.nodes.hash().to_frame("key").with_row_index("node")
    wanted = shelf.scan("wanted").join(keys.lazy(), on="key").drop("key").collect()
    rows = statements.table().join(wanted, on="node").filter(pl.col("is_home") | (_field != "is_observation"))
    nodes = pl.concat(rows.select("to", node=end) for end in ("node", "target")).drop_nulls().unique()
    shift = pl.col("^(node|target)$") + firsts[piece]
    shelf.send("nodes", piece, nodes.with_columns(shift, iri=statements.nodes.gather(nodes["node"])))
    shelf.send("rows", piece, rows.drop("is_home").with_columns(shift))
