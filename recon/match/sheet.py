"""A score sheet: a row per feature, with its outcome and points."""

import numpy as np

from recon.match import layout as at
from recon.match.kernel import inner
from recon.match.layout import Array
from recon.match.lookup import Finding, worth
from recon.match.outcomes import FEATURE_COUNT

OUTCOME, POINTS = range(2)


def new_sheet() -> Array:
    return np.zeros((FEATURE_COUNT, 2), np.int16)


@inner
def clear(sheet: Array) -> None:
    for feature in range(FEATURE_COUNT):
        sheet[feature, OUTCOME] = sheet[feature, POINTS] = 0


@inner
def note(points: Array, sheet: Array, finding: Finding) -> int:
    """Writes a finding in its feature's row, and returns its points."""
    row = finding[0].value
    found = at.REJECTED if points[row, at.REJECTS] else worth(points, finding)
    sheet[points[row, at.FEATURE], OUTCOME] = row
    sheet[points[row, at.FEATURE], POINTS] = found
    return found
