"""What the extraction queries found, with nodes as numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from recon.normalise.distinct import number_distinct
from recon.parquet import write_parquet

_SCHEMA: dict[str, Any] = {"node": pl.UInt32, "target": pl.UInt32, "text": pl.String}
_NO_ROWS = pl.DataFrame(schema=_SCHEMA | {"field": pl.Categorical})
ROWS_PER_PIECE = 5_000_000


@dataclass(frozen=True)
class Statements:
    """Per field, rows of a node with either a target node or a text. Nodes are numbered in the order of their IRIs."""

    nodes: pl.Series
    fields: dict[str, pl.DataFrame]

    @classmethod
    def from_terms(cls, rows: pl.DataFrame) -> Statements:
        """From rows of field, node, target and text, in which node and target are IRIs or blank node labels."""
        numbers, nodes = number_distinct(pl.concat([rows["node"], rows["target"]]))
        numbered = rows.with_columns(node=numbers[: rows.height], target=numbers[rows.height :])
        return cls(nodes, _by_field(numbered))

    @classmethod
    def read(cls, folder: Path) -> Statements:
        nodes, rows = (pl.read_parquet(folder / f"{name}.parquet", glob=False) for name in ("nodes", "rows"))
        return cls.from_table(nodes["node"], rows)

    @classmethod
    def read_all(cls, pieces: Sequence[Path]) -> Statements:
        return cls.union([cls.read(piece) for piece in pieces])

    @classmethod
    def from_table(cls, nodes: pl.Series, rows: pl.DataFrame) -> Statements:
        return cls(nodes, _by_field(rows))

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        write_parquet(self.nodes.to_frame("node"), folder / "nodes.parquet", compression="lz4")
        write_parquet(self.table(), folder / "rows.parquet", compression="lz4")

    def table(self) -> pl.DataFrame:
        """Rows of node, target, text and field."""
        rows = [frame.with_columns(field=pl.lit(name, pl.Categorical)) for name, frame in self.fields.items()]
        return pl.concat([_NO_ROWS, *rows])

    @classmethod
    def union(cls, parts: Sequence[Statements]) -> Statements:
        """One IRI is one node, in however many parts."""
        if len(parts) == 1:
            return parts[0]
        numbers, nodes = number_distinct(pl.concat([part.nodes for part in parts]))
        fields: dict[str, list[pl.DataFrame]] = {}
        for part in parts:
            renumbered, numbers = numbers[: len(part.nodes)], numbers[len(part.nodes) :]
            for name, rows in part.fields.items():
                moved = rows.with_columns(
                    node=renumbered.gather(rows["node"]), target=renumbered.gather(rows["target"])
                )
                fields.setdefault(name, []).append(moved)
        return cls(nodes, {name: pl.concat(frames) for name, frames in fields.items()})

    def rows(self, field: str) -> pl.DataFrame:
        """A field's rows, with values that are wrapped in a node with `rdf:value` unwrapped."""
        rows = self.fields.get(field, pl.DataFrame(schema=_SCHEMA))
        if "wrapped" not in self.fields:
            return rows
        inner = self.fields["wrapped"].rename({"node": "target", "target": "inner", "text": "inner_text"})
        is_wrapped = pl.col("inner").is_not_null() | pl.col("inner_text").is_not_null()
        return rows.join(inner, on="target", how="left", maintain_order="left").select(
            "node", target=pl.when(is_wrapped).then("inner").otherwise("target"), text=pl.coalesce("text", "inner_text")
        )

    def links(self, field: str) -> pl.DataFrame:
        return self.rows(field).select("node", "target").drop_nulls()

    def texts(self, field: str) -> pl.DataFrame:
        """Rows of node, text and iri. The text of a target is its label."""
        rows = self.rows(field)
        iris = self.nodes.gather(rows["target"])
        labels = self.labels.gather(rows["target"]) if iris.count() else iris
        return rows.select(
            "node", text=pl.coalesce("text", labels), iri=pl.when(~iris.str.starts_with("_:")).then(iris)
        )

    def has(self, field: str) -> pl.Series:
        """Per node, whether it has the field."""
        return pl.repeat(False, len(self.nodes), eager=True).scatter(self.rows(field)["node"].unique(), True)

    def text(self, *fields: str) -> pl.Series:
        """Per node, the longest literal of these fields."""
        rows = pl.concat([self.rows(field) for field in fields])
        return self.spread(rows, "text", -pl.col("text").str.len_chars().cast(pl.Int32))

    def spread(self, rows: pl.DataFrame, column: str, *preference: pl.Expr) -> pl.Series:
        """Per node, one value of `column`: the first by `preference` and then by value, whatever the rows' order."""
        rows = rows.drop_nulls(column)
        repeated = rows["node"].is_duplicated()
        chosen = rows.filter(repeated).sort("node", *preference, column).unique("node", keep="first")
        single = pl.concat([rows.filter(~repeated), chosen])
        where = pl.repeat(None, len(self.nodes), dtype=pl.UInt32, eager=True)
        where.scatter(single["node"], pl.int_range(single.height, dtype=pl.UInt32, eager=True))
        return single[column].gather(where)

    @cached_property
    def labels(self) -> pl.Series:
        return self.text("name").fill_null(self.text("label"))


def write_pieces(parts: Iterable[Statements], folder: Path) -> None:
    """Joins small parts into pieces that one task can hold. There is always at least one."""
    held, written = list[Statements](), 0
    for part in parts:
        if sum(rows.height for each in held for rows in each.fields.values()) >= ROWS_PER_PIECE:
            Statements.union(held).write(folder / str(written))
            held, written = [], written + 1
        held.append(part)
    Statements.union(held or [Statements.from_table(pl.Series(dtype=pl.String), _NO_ROWS)]).write(folder / str(written))


def pieces_in(folder: Path) -> list[Path]:
    """The folders at or below this one that hold statements."""
    return sorted(path.parent for path in folder.rglob("rows.parquet"))


def nodes_with(pieces: Sequence[Path], field: str) -> pl.Series:
    """The distinct IRIs that have a field."""
    found = []
    for piece in pieces:
        nodes, rows = (pl.scan_parquet(piece / f"{name}.parquet", glob=False) for name in ("nodes", "rows"))
        chosen = rows.filter(field=field).select(index="node")
        found.append(nodes.with_row_index().join(chosen, on="index", how="semi").collect()["node"])
    return pl.concat(found).unique()


def _by_field(rows: pl.DataFrame) -> dict[str, pl.DataFrame]:
    parts = rows.partition_by("field", as_dict=True, include_key=False)
    return {str(field): part.select(*_SCHEMA) for (field,), part in parts.items()}
