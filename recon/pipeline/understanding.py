"""What recon makes of a source, for the summary of a load."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from recon.normalise.facts import unread_values
from recon.normalise.observations import read_records
from recon.normalise.statements import Statements
from recon.spread.crew import Crew
from recon.spread.shelf import Shelf
lazy from recon.spread.records import Records, deal_records

_FACTS = ("name", "sex", "date", "role", "relatives")


def with_understanding(summary: dict[str, Any], pieces: Sequence[Path], scratch: Shelf, crew: Crew) -> dict[str, Any]:
    """Adds the share of observations with each kind of fact, and the values that could not be read."""
    if (plan := crew.plan(summary["observations"])).is_whole:
        counts = _count(Statements.read_all(pieces), summary["is_tree"])
    else:
        records = deal_records(pieces, scratch.beside(), crew, plan.parts)
        counts = sum(crew.each(partial(_count_part, records, summary["is_tree"]), records.count), Counter())
        records.shelf.drop()
    understood = {name: round(counts.pop(name, 0) / summary["observations"], 4) for name in _FACTS}
    counts["reconstructions made elsewhere"] = summary["reconstructions"]
    return summary | {"understood": understood, "ignored": summary["ignored"] | +counts}


def _count_part(records: Records, is_tree: bool, part: int) -> Counter[str]:
    return _count(records.read(part), is_tree)


def _count(statements: Statements, is_tree: bool) -> Counter[str]:
    rows, _ = read_records(statements)
    dates = pl.col("first_day", "birth", "death", "baptism", "burial", "marriage")
    has = rows.select(
        name=pl.any_horizontal(pl.col("stated_name", "stated_given", "stated_family").is_not_null()),
        sex=pl.col("recorded_sex").is_not_null(),
        date=pl.any_horizontal(dates.is_not_null()),
        role=pl.col("has_role") | (pl.col("part") != "named"),
        relatives=pl.col("has_relatives"),
    )
    return Counter(has.sum().row(0, named=True) | unread_values(statements, is_tree))
