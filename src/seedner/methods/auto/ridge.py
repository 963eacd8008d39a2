"""Ridge regression and principal axes."""

import numpy as np

from seedner.arrays import Floats


def principal_axes(rows: Floats, count: int, weights: Floats | None = None) -> tuple[Floats, Floats]:
    """The (d, count) directions of most weighted mean square in (N, d) rows, and those (count,) squares."""
    if weights is not None:
        rows = rows[weights > 0] * np.sqrt(weights[weights > 0] / weights[weights > 0].mean())[:, None]
    squares, axes = np.linalg.eigh(rows.T @ rows / len(rows))
    return np.ascontiguousarray(axes[:, ::-1][:, :count]), np.maximum(squares[::-1][:count], 0)


class Ridge:
    """Weighted ridge regression on fixed (N, d) rows, factorised once for any number of targets."""

    def __init__(self, rows: Floats, weights: Floats, freedom: float) -> None:
        """The penalty is the one that leaves `freedom` effective parameters, so it suits any scale."""
        self._shares = (weights / weights.sum()).astype(np.float32)
        self._centre = self._shares @ rows
        self.centred = rows - self._centre
        axes, squares = principal_axes(self.centred, rows.shape[1], weights)
        penalties = np.geomspace(1e-6, 10, 200)
        freedoms = (squares / (squares + penalties[:, None])).sum(1)
        self.penalty = float(penalties[np.abs(freedoms - freedom).argmin()])
        """For a loss averaged over the rows."""
        self._inverse = (axes / (squares + self.penalty)) @ axes.T

    def fit(self, targets: Floats) -> tuple[Floats, Floats]:
        """(d, K) weights and (K,) intercepts for (N, K) targets."""
        mean = self._shares @ targets
        weights = self._inverse @ (self.centred.T @ ((targets - mean) * self._shares[:, None]))
        return weights, mean - self._centre @ weights

    def closeness(self, members: Floats) -> Floats:
        """(N, K) each row's likeness to K groups, given as (N, K) weights, once common axes are damped."""
        return self.centred @ (self._inverse @ (self.centred.T @ (members / members.sum(0))))
