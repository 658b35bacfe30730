"""Precision from labelled pairs, with intervals that hold even where no pair was wrong."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

_TAIL = 0.025


def interval(right: int, count: int) -> tuple[float, float]:
    """Clopper and Pearson's, at 95%."""
    return _lowest(right, count), 1 - _lowest(count - right, count)


def _lowest(right: int, count: int) -> float:
    """The chance under which `right` or more out of `count` is just too unlikely."""
    if not right:
        return 0
    hits, low, high = np.arange(right, count + 1), 0.0, 1.0
    ways = np.array([math.lgamma(count + 1) - math.lgamma(each + 1) - math.lgamma(count - each + 1) for each in hits])
    for _ in range(40):
        chance = (low + high) / 2
        tail = np.exp(ways + hits * math.log(chance) + (count - hits) * math.log1p(-chance)).sum()
        low, high = (chance, high) if tail < _TAIL else (low, chance)
    return low


def band_figures(labels: Sequence[str | None]) -> dict[str, Any]:
    counts = Counter(labels)
    same, decided = counts["same"], counts["same"] + counts["different"]
    low, high = interval(same, decided)
    figures = (
        {"precision": same / decided, "low": low, "high": high}
        if decided
        else dict.fromkeys(("precision", "low", "high"))
    )
    strict = same / (decided + counts["unsure"]) if decided + counts["unsure"] else None
    return {
        "sampled": len(labels),
        **{name: counts[name] for name in ("same", "different", "unsure")},
        **figures,
        "strict": strict,
    }


def overall(bands: Sequence[dict[str, Any]]) -> dict[str, float | None]:
    """Weighted by volume, once every band has a decided label. The bands' margins add up in squares."""
    linked = [band for band in bands if band["is_linked"] and band["volume"]]
    if not linked or any(band["precision"] is None for band in linked):
        return dict.fromkeys(("precision", "low", "high", "strict"))
    volume, precision, low, high, strict = (
        np.array([band[name] for band in linked], float) for name in ("volume", "precision", "low", "high", "strict")
    )
    weight = volume / volume.sum()
    mean, below, above = (
        weight @ precision,
        np.linalg.norm(weight * (precision - low)),
        np.linalg.norm(weight * (high - precision)),
    )
    figures = {"precision": mean, "low": mean - below, "high": mean + above, "strict": weight @ strict}
    return {name: round(float(value), 5) for name, value in figures.items()}
