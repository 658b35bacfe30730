"""A sample of pairs of observations per score band.

Every pair within a person came together in one merge, and belongs to the band of its score. So the bands, weighted by
their volumes, estimate the precision of all pairs.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl

from recon.cluster.replay import replay
from recon.match.layout import BIT

Pair = tuple[int, int, float]


def draw(
    merges: pl.DataFrame,
    grey_zone: pl.DataFrame,
    person_of: pl.Series,
    starts: Sequence[float],
    threshold: float,
    size: int,
    seed: int,
) -> Iterator[tuple[dict[str, Any], list[Pair]]]:
    """Each band, with up to `size` pairs and their scores."""
    rng, starts = np.random.default_rng(seed), sorted({*starts, threshold})
    members = (
        person_of.to_frame("person")
        .with_row_index("observation")
        .drop_nulls()
        .group_by("person")
        .agg("observation")
        .sort("person")["observation"]
    )
    sizes = members.list.len().cast(pl.Int64)
    linked = (
        merges.with_row_index()
        .filter(~pl.col("is_verdict"))
        .with_columns(volume=pl.col("kept_size").cast(pl.Int64) * pl.col("absorbed_size"))
    )
    apart = grey_zone.with_columns(
        pl.col("score").clip(upper_bound=threshold * BIT - 1),
        volume=sizes.gather(grey_zone["a"]) * sizes.gather(grey_zone["b"]),
    )
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        is_linked, score = start >= threshold, pl.col("score") / BIT
        rows = (linked if is_linked else apart).filter(score >= start, score < (np.inf if end is None else end))
        volume, ends = int(rows["volume"].sum()), rows["volume"].cum_sum().to_numpy()
        pairs = []
        for place in np.sort(rng.choice(volume, min(size, volume), replace=False)).tolist():
            row = rows.row(found := int(np.searchsorted(ends, place, "right")), named=True)
            one, other = _sides(merges, row) if is_linked else (members[row[name]].to_list() for name in "ab")
            i, j = divmod(int(ends[found]) - 1 - place, len(other))
            pairs.append((one[i % len(one)], other[j], row["score"] / BIT))
        yield {"from": start, "to": end, "is_linked": is_linked, "volume": volume}, pairs


def _sides(merges: pl.DataFrame, row: dict[str, Any]) -> tuple[list[int], list[int]]:
    """Merges are sorted by person."""
    first = int(np.searchsorted(merges["person"].to_numpy(), row["person"]))
    return next(
        (sorted(kept), sorted(absorbed))
        for place, (_, kept, absorbed) in enumerate(replay(merges[first : row["index"] + 1]), first)
        if place == row["index"]
    )
