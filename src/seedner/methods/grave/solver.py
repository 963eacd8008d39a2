"""Grave's (2014) convex learner for positive and unlabelled examples.

    minimise  ½‖Y − XW‖² + (λ/2)‖W‖²  over W, and over Y in the set C of section 2.2.

Its dual, in the (N, K + 1) residual Z, is

    maximise  min over Y in C of ⟨Y, Z⟩  −  ½‖Z‖²  −  ‖XᵀZ‖² / 2λ,   with W = XᵀZ / λ.

A step of accelerated gradient takes one product with X, one with Xᵀ and one projection on C. The number
of steps grows as ‖X‖ / √λ, so it does not depend on N when λ is proportional to N.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh

from seedner.arrays import Floats, Indices
from seedner.errors import InputError
from seedner.methods.grave.simplex import LabelSet

UNLABELLED = -1
INTERCEPT_PENALTY = 0.01
"""The intercept b costs (INTERCEPT_PENALTY · N / 2)‖b‖²: all but free, yet the dual stays separable."""

Matrix: TypeAlias = Floats | sparse.sparray | sparse.spmatrix | LinearOperator

_STEPS_PER_CHECK = 5


@dataclass(frozen=True)
class Solution:
    """The optimum. A row x scores `x @ weights + intercept`; column K is OTHER."""

    assignments: Floats
    """Y, (N, K + 1): always feasible."""
    weights: Floats
    """W, (d, K + 1)."""
    intercept: Floats
    """(K + 1,)"""
    objective: float
    gap: float
    """The duality gap: the objective is at most this far above the optimum."""
    steps: int
    converged: bool


def solve_pu(
    features: Matrix | Sequence[Matrix],
    labels: NDArray[np.integer],
    label_count: int,
    *,
    other_share: float,
    ridge: float,
    at_least: ArrayLike | None = None,
    intercept: bool = True,
    tolerance: float = 1e-4,
    max_steps: int = 5000,
) -> Solution:
    """Label N rows and fit a linear classifier to them, jointly.

    Args:
        features: X, (N, d), dense, sparse or an operator, or a list of such blocks side by side.
        labels: (N,) UNLABELLED, a label below K, or K for a row that is known to be OTHER.
        label_count: K.
        other_share: p. OTHER takes at least pN rows, counting those known to be OTHER.
        ridge: λ.
        at_least: Z, (K,). The rows given label k are then free, but must keep a total of Z[k] in it.
        intercept: Whether to centre the features and fit an intercept.
        tolerance: Stop when the duality gap is this share of the objective.
    """
    if not ridge > 0:
        raise InputError(f"the ridge penalty is {ridge}, and must be above 0")
    allowed = _label_set(np.asarray(labels, np.int64), label_count, other_share, at_least)
    design = _Design(list(features) if isinstance(features, Sequence) else [features], ridge, intercept)
    curvature = 1 + design.norm()
    most_momentum = (np.sqrt(curvature) - 1) / (np.sqrt(curvature) + 1)

    # `pulled` is the gradient Z + XW less curvature · Z. It is linear in Z, so both extrapolate alike.
    dual = np.zeros((len(labels), label_count + 1))
    pulled, ahead = np.zeros_like(dual), np.zeros_like(dual)
    certifier = LabelSet(allowed.groups, allowed.fixed, allowed.quotas)
    for step in range(1, max_steps + 1):
        minimiser = allowed.project(ahead)
        dual = (minimiser - ahead) / curvature
        weights, offset, scores = design.fit(dual)
        if step % _STEPS_PER_CHECK == 0 or step == max_steps:
            assignments = certifier.project(scores)
            penalty = np.vdot(dual, scores) / 2
            residual = assignments - scores
            objective = np.vdot(residual, residual) / 2 + penalty
            gap = objective - (np.vdot(minimiser, dual) - np.vdot(dual, dual) / 2 - penalty)
            if gap <= tolerance * objective:
                break
        previous, pulled = pulled, scores - (curvature - 1) * dual
        ahead = pulled + min(most_momentum, step / (step + 3)) * (pulled - previous)
    converged = bool(gap <= tolerance * objective)
    return Solution(assignments, weights, offset, float(objective), float(gap), step, converged)


def _label_set(labels: Indices, count: int, share: float, at_least: ArrayLike | None) -> LabelSet:
    if not len(labels) or labels.min() < UNLABELLED or labels.max() > count:
        raise InputError(f"the solver needs at least one row, and labels from -1 to {count}")
    groups = np.where(labels == UNLABELLED, count, labels)
    sizes = np.bincount(groups, minlength=count + 1)
    most = sizes[count] / len(labels)
    if not 0 <= share <= most + 1e-12:
        raise InputError(
            f"OTHER's share p = {share:g} is infeasible: seeds match {len(labels) - sizes[count]:,} of "
            f"{len(labels):,} mentions, so choose p from 0 to {np.floor(most * 1000) / 1000:g}"
        )
    quotas = np.zeros(count + 1)
    quotas[count] = max(0, min(share * len(labels), sizes[count]) - np.sum(labels == count))
    if at_least is None:
        return LabelSet(groups, labels != UNLABELLED, quotas)
    quotas[:count] = at_least
    if np.any(quotas > sizes):
        raise InputError(
            f"at least {quotas[:count].tolist()} is infeasible: seeds match {sizes[:count].tolist()} mentions"
        )
    return LabelSet(groups, labels == count, quotas)


class _Design:
    """Products with X, centred on the fly so that sparse blocks stay sparse."""

    def __init__(self, blocks: list[Matrix], ridge: float, intercept: bool) -> None:
        self._blocks, self._ridge, self._intercept = blocks, ridge, intercept
        self._rows = blocks[0].shape[0]

    def fit(self, dual: Floats) -> tuple[Floats, Floats, Floats]:
        """W = XᵀZ / λ, the intercept, and the (N, K + 1) scores that they give."""
        ones = np.full(self._rows, self._intercept / self._rows)
        mean = ones @ dual
        centred = dual - mean
        weights = []
        scores = np.zeros_like(dual)
        for block in self._blocks:
            precision = np.result_type(block.dtype, np.float32)
            weights.append((centred.astype(precision, copy=False).T @ block).T / self._ridge)
            scores += block @ weights[-1].astype(precision, copy=False)
        offset = mean / INTERCEPT_PENALTY - ones @ scores
        scores += offset
        return np.vstack(weights, dtype=np.float64), offset, scores

    def norm(self) -> float:
        """Give an upper estimate of ‖X‖² / λ."""

        # ARPACK needs two rows and an operator that is not zero, so it gets one more row and the identity.
        def multiply(vector: Floats) -> Floats:
            return vector + np.append(self.fit(vector[:-1, None])[2], 0)

        start = np.random.default_rng(0).standard_normal(self._rows + 1)
        operator = LinearOperator((len(start), len(start)), multiply, dtype=np.float64)
        [largest], _ = eigsh(operator, 1, which="LA", v0=start, ncv=min(8, len(start)), tol=0.01)
        return float(1.03 * (largest - 1))
