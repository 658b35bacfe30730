"""A score sheet as rows of feature, outcome and points."""

from collections.abc import Sequence
from typing import Any

from recon.match import layout as at
from recon.match.outcomes import Outcome


def feature_row(outcome: Outcome, points: int) -> dict[str, Any]:
    """The points are None where the outcome rejects."""
    return {
        "feature": outcome.feature,
        "outcome": outcome.level,
        "points": None if points == at.REJECTED else points / at.BIT,
    }


def feature_rows(sheet: Sequence[int]) -> list[dict[str, Any]]:
    """`sheet` is flat: an outcome, its points, the next outcome."""
    return [
        feature_row(Outcome(outcome), points)
        for outcome, points in zip(sheet[::2], sheet[1::2], strict=True)
        if outcome
    ]
