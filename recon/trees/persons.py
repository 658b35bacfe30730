"""The persons of family trees, as observations that no record attests."""

from dataclasses import replace

import polars as pl

from recon.normalise.dates import YEAR
from recon.normalise.distinct import map_distinct, number_distinct, positions
from recon.normalise.intervals import parse_interval
from recon.normalise.lexicon import Lexicon
from recon.normalise.observations import Observations, normalise
from recon.normalise.spelling import plain
from recon.normalise.statements import Statements

# Far from the numbers of the archive's sources.
_FIRST_TREE = 1 << 30


def tree_persons(statements: Statements, lexicon: Lexicon) -> Observations:
    """With a `tree` and an `author`. A tree counts as one deed, so that its persons stay apart."""
    found = normalise(statements, lexicon)
    rows, nodes = found.rows, positions(found.rows["iri"], statements.nodes)
    in_tree, in_file = (
        statements.spread(statements.links(field), "target").gather(nodes) for field in ("tree", "tree_file")
    )
    stated = statements.texts("author").select("node", author=pl.coalesce("text", "iri"))
    authors = statements.spread(stated, "author")
    author = authors.gather(in_tree).fill_null(authors.gather(rows["source"]))
    tree = number_distinct(in_tree.fill_null(in_file).fill_null(len(statements.nodes)))[0].cast(pl.UInt32)
    rows = rows.with_columns(
        *(
            pl.lit(None, rows[name].dtype).alias(name)
            for name in ("first_day", "last_day", "kind", "record_place", "least_age", "greatest_age")
        ),
        *_intervals(statements, nodes, rows, "birth", "born"),
        *_intervals(statements, nodes, rows, "death", "died"),
        tree=tree,
        source=tree + _FIRST_TREE,
        author=map_distinct(author, plain, pl.String),
        part=pl.lit("named", rows["part"].dtype),
        is_deed=True,
        is_scan=True,
    )
    return replace(found, rows=rows)


def _intervals(statements: Statements, nodes: pl.Series, rows: pl.DataFrame, event: str, name: str) -> list[pl.Series]:
    """A qualified date is no stated date, so that it can contradict little."""
    years = map_distinct(statements.text(f"{event}_date").gather(nodes), parse_interval, pl.List(pl.Int32))
    first, last = years.list.first() * YEAR, (years.list.last() + 1) * YEAR - 1
    return [rows[event].set(years.is_not_null(), None), first.alias(f"{name}_from"), last.alias(f"{name}_to")]
