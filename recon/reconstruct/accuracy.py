"""Accuracy against known identities. Only observations whose true person is known count."""

from itertools import pairwise
from typing import Any

import polars as pl

BANDS = (0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1.0)
_size = pl.col("size")


def cells_of(judged: pl.DataFrame) -> pl.DataFrame:
    """From rows of iri, person and truth to a row per person and truth, with the sizes of the cell and of both."""
    cells = judged.group_by("person", "truth").agg(pl.col("iri").min(), size=pl.len().cast(pl.Int64))
    return cells.with_columns(found=_size.sum().over("person"), true=_size.sum().over("truth")).sort("iri")


def pair_counts(cells: pl.DataFrame) -> tuple[int, int, int]:
    """The pairs that are right, found and true."""
    right, found, true = cells.select(
        (_size * (pl.col(name) - 1)).sum().alias(name) // 2 for name in ("size", "found", "true")
    ).row(0)
    return right, found, true


def figures(cells: pl.DataFrame) -> dict[str, float]:
    right, found, true = pair_counts(cells)
    lives = cells.filter(pl.col("true") > 1)
    whole = lives.filter(_size == pl.col("true"), _size == pl.col("found")).height
    shares = {
        "precision": right / max(found, 1),
        "recall": right / max(true, 1),
        "f1": 2 * right / max(found + true, 1),
        "bcubed_precision": cells.select((_size * _size / pl.col("found")).sum() / _size.sum()).item(),
        "bcubed_recall": cells.select((_size * _size / pl.col("true")).sum() / _size.sum()).item(),
        "whole_lives": whole / max(lives["truth"].n_unique(), 1),
    }
    return {name: round(share, 4) for name, share in shares.items()}


def calibration(judged: pl.DataFrame, cells: pl.DataFrame) -> list[dict[str, Any]]:
    """Per band of confidence, how many members are of their reconstruction's commonest true person."""
    main = (
        cells.filter(pl.col("found") > 1)
        .sort("size", descending=True, maintain_order=True)
        .unique("person", keep="first")
    )
    members = judged.drop_nulls("confidence").join(main.select("person", main="truth"), on="person")
    confidence, rows = pl.col("confidence").clip(upper_bound=0.999), []
    for low, high in pairwise(BANDS):
        if (band := members.filter(confidence >= low, confidence < high)).height:
            means = band.select(claimed=confidence.mean(), right=(pl.col("truth") == pl.col("main")).mean())
            rows.append(
                {"from": low, "to": high, "members": band.height, **means.select(pl.all().round(4)).row(0, named=True)}
            )
    return rows


def worst_errors(cells: pl.DataFrame, shared: str, limit: int) -> list[dict[str, Any]]:
    """The two largest cells of each `person` for false merges, or of each `truth` for missed links, by pairs lost."""
    mixed = cells.filter(pl.len().over(shared) > 1).sort("size", descending=True, maintain_order=True)
    pairs = mixed.group_by(shared).agg(
        pairs=(_size.sum() ** 2 - (_size**2).sum()) // 2, a=pl.col("iri").first(), b=pl.col("iri").slice(1, 1).first()
    )
    return pairs.drop(shared).sort("pairs", "a", descending=[True, False]).head(limit).to_dicts()
