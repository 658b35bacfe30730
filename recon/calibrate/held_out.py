"""Refits the confidence, and tells whether a change does better on labels that it has not seen."""

from collections.abc import Callable, Mapping

import numpy as np

from recon.match.layout import Array

_RESAMPLES = 400


def log_losses(confidence: Mapping[str, float], scores: Array, is_same: Array) -> Array:
    """Per pair, in bits."""
    odds = confidence["slope"] * (scores + confidence["offset_bits"])
    return np.asarray(np.logaddexp2(0, np.where(is_same, -odds, odds)))


def refit_confidence(scores: Array, is_same: Array) -> dict[str, float]:
    grid = ({"slope": slope / 20, "offset_bits": offset / 10} for slope in range(2, 41) for offset in range(-80, 81))
    return min(grid, key=lambda confidence: log_losses(confidence, scores, is_same).sum())


def ranking(scores: Array, is_same: Array) -> float:
    """The chance that a pair labelled same outscores one labelled different: the area under the ROC curve."""
    same, different = scores[is_same], np.sort(scores[~is_same])
    below = np.searchsorted(different, same, "left") + np.searchsorted(different, same, "right")
    return float(below.sum() / max(2 * len(same) * len(different), 1))


def is_gain(gain: Callable[[Array], float], count: int, seed: int) -> bool:
    """Whether the gain is positive in 97.5% of the resamples of the rows."""
    resamples = np.random.default_rng(seed).integers(count, size=(_RESAMPLES, count))
    return bool(np.quantile([gain(rows) for rows in resamples], 0.025) > 0)
