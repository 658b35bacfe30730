"""Where the shapes of a waterfall and of a family tree go. The templates draw them as SVG."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from recon.reports import Row

BOX_WIDTH, BOX_HEIGHT, _COLUMN, _ROW = 184, 44, 212, 52


def waterfall(features: Sequence[Row], score: float | None, threshold: float | None = None) -> Row:
    """`bars` that each start where the last one ended, and the places of `zero` and `threshold`, all in percent."""
    steps = sorted(features, key=lambda row: row["feature"] != "prior")
    rest = 0 if score is None else round(score - sum(row["points"] or 0 for row in steps), 2)
    steps += [{"feature": "adjustment", "outcome": "second order, trees and limits", "points": rest}] * bool(rest)
    ends = list(accumulate((row["points"] or 0 for row in steps), initial=0))
    low, high = min(*ends, threshold or 0), max(*ends, threshold or 0, 1)

    def place(points: float) -> float:
        return round(1 + 98 * (points - low) / (high - low), 2)

    def bar(start: float, end: float) -> Row:
        return {"x": place(min(start, end)), "width": max(round(abs(place(end) - place(start)), 2), 0.3)}

    return {
        "bars": [row | bar(start, end) for row, start, end in zip(steps, ends, ends[1:], strict=False)],
        "total": bar(0, score or 0),
        "zero": place(0),
        "threshold": None if threshold is None else place(threshold),
    }


@dataclass
class Branch:
    """A person, and those who are drawn in the next column. `person` is None for an unknown partner."""

    person: Row | None
    branches: list[Branch] = field(default_factory=list)
    is_partner: bool = False

    @property
    def rows(self) -> int:
        return max(1, sum(branch.rows for branch in self.branches))

    @property
    def depth(self) -> int:
        return max((1 + branch.depth for branch in self.branches), default=0)


def family_tree(ancestors: Branch, descendants: Branch) -> Row:
    """Ancestors go left of the person, and partners with their children right."""
    rows, boxes, lines = max(ancestors.rows, descendants.rows), [], []

    def place(branch: Branch, column: int, top: float, step: int) -> tuple[int, float]:
        x, y = column * _COLUMN + 2, (top + (branch.rows - 1) / 2) * _ROW + 2
        if branch is not ancestors:
            boxes.append({"x": x, "y": y, "person": branch.person, "is_own": branch is descendants})
        for other in branch.branches:
            other_x, other_y = place(other, column + step, top, step)
            start, end = x + BOX_WIDTH * (step > 0), other_x + BOX_WIDTH * (step < 0)
            path = f"M{start} {y + BOX_HEIGHT / 2}H{(start + end) / 2}V{other_y + BOX_HEIGHT / 2}H{end}"
            lines.append({"path": path, "is_partner": other.is_partner})
            top += other.rows
        return x, y

    for root, step in ((ancestors, -1), (descendants, 1)):
        place(root, ancestors.depth, (rows - root.rows) / 2, step)
    width = (ancestors.depth + descendants.depth) * _COLUMN + BOX_WIDTH + 4
    return {"width": width, "height": rows * _ROW, "boxes": boxes, "lines": lines, "box": (BOX_WIDTH, BOX_HEIGHT)}
