"""Euclidean projection on the label matrices that Grave (2014, section 2.2) allows."""

from dataclasses import dataclass, field

import numpy as np

from seedner.arrays import Floats, Indices, Mask
from seedner.methods.grave.jit import kernel


@dataclass
class LabelSet:
    """(N, K + 1) matrices whose rows lie on the simplex, some fixed, and whose groups fill their quotas.

    The free rows of group k must put a total of at least `quotas[k]` in column k.
    """

    groups: Indices
    """(N,) each row's group: its column if it is fixed."""
    fixed: Mask
    quotas: Floats
    """(K + 1,)"""
    _shifts: Floats = field(init=False)

    def __post_init__(self) -> None:
        self._shifts = np.zeros(len(self.quotas))

    def project(self, points: Floats) -> Floats:
        """The nearest member. Each call starts its search from the multipliers of the one before."""
        nearest = np.empty_like(points)
        _project(points, self.groups, self.fixed, self.quotas, self._shifts, nearest)
        return nearest


@kernel()
def _project(
    points: Floats,
    groups: Indices,
    fixed: Mask,
    quotas: Floats,
    shifts: Floats,
    out: Floats,
) -> None:
    # A group's total is piecewise linear and rising in its multiplier: Newton's method inside a bracket.
    width = points.shape[1]
    low, high = np.full(width, -1.0), np.full(width, np.inf)
    for _ in range(200):
        totals, slopes = _project_rows(points, groups, fixed, shifts, out)
        settled = True
        for k in range(width):
            excess = totals[k] - quotas[k]
            if abs(excess) <= 1e-10 * (1 + quotas[k]) or (excess > 0 and shifts[k] == 0):
                continue
            settled = False
            if excess > 0:
                high[k] = shifts[k]
            else:
                low[k] = shifts[k]
            step = max(0.0, shifts[k] - excess / slopes[k]) if slopes[k] > 0 else np.nan
            if not low[k] < step < high[k]:
                step = 2 * shifts[k] + 1 if np.isinf(high[k]) else max(0.0, (low[k] + high[k]) / 2)
            shifts[k] = step
        if settled:
            return


@kernel()
def _project_rows(
    points: Floats, groups: Indices, fixed: Mask, shifts: Floats, out: Floats
) -> tuple[Floats, Floats]:
    """Michelot's simplex projection of each shifted row; returns the groups' totals and their slopes."""
    width = points.shape[1]
    totals, slopes = np.zeros(width), np.zeros(width)
    for n in range(len(points)):
        group = groups[n]
        if fixed[n]:
            for k in range(width):
                out[n, k] = 1.0 if k == group else 0.0
            continue
        for k in range(width):
            out[n, k] = points[n, k]
        out[n, group] += shifts[group]
        level, support = -np.inf, width + 1
        while True:
            total, count = 0.0, 0
            for k in range(width):
                above = out[n, k] > level
                total += out[n, k] * above
                count += above
            if count >= support or count == 0:
                break
            level, support = (total - 1) / count, count
        for k in range(width):
            out[n, k] = max(out[n, k] - level, 0.0)
        totals[group] += out[n, group]
        slopes[group] += (out[n, group] > 0) * (1 - 1 / support)
    return totals, slopes
