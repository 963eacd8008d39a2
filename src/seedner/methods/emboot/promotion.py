"""The arithmetic of growing pools: PMI, the promotion classifier, and who is promoted."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import softmax

from seedner.arrays import Floats, Indices, Mask

UNPOOLED = -1


def pool_counts(counts: sparse.csr_array, pools: Indices, pool_count: int) -> Floats:
    """(P, C) sums of an (E, P) name-pattern matrix over the names of each pool. `pools` is (E,)."""
    return counts.T @ (pools[:, None] == np.arange(pool_count)).astype(np.float64)


def pattern_pmi(counts: sparse.csr_array, pools: Indices, pool_count: int) -> Floats:
    """(P, C) log P(pattern, pool) / (P(pattern) P(pool)), or −∞ where the two never meet."""
    joint = pool_counts(counts, pools, pool_count)
    of_pattern = counts.sum(axis=0, dtype=np.float64)
    expected = np.outer(of_pattern, joint.sum(axis=0)) / max(of_pattern.sum(), 1)
    with np.errstate(divide="ignore"):
        return np.log(joint / np.where(joint > 0, expected, 1))


def pmi_features(links: sparse.csr_array, pmi: Floats) -> Floats:
    """(E, C) the summed PMI of each pool's patterns that match a name, damped, as seeds match so many."""
    return np.log1p(links @ pmi)


def centroid_softmax(patterns: Floats, centroids: Floats) -> Floats:
    """(P, C) the softmax of the cosines between (P, d) and (C, d) vectors."""
    lengths = np.outer(np.linalg.norm(patterns, axis=1), np.linalg.norm(centroids, axis=1))
    return softmax(patterns @ centroids.T / np.maximum(lengths, 1e-12), axis=1)


def best_by_label(scores: Floats, eligible: Mask, count: int, rank: Floats | None = None) -> list[Indices]:
    """For each column of (E, C) scores, at most `count` eligible rows that score highest in it, best first.

    A row competes only in its own best column. `rank` (E,) orders rows in place of their best scores.
    """
    order = np.argsort(-(scores.max(axis=1) if rank is None else rank), kind="stable")
    order = order[eligible[order]]
    labels = scores[order].argmax(axis=1)
    return [order[labels == label][:count] for label in range(scores.shape[1])]


@dataclass(frozen=True)
class Classifier:
    """Multinomial logistic regression over C classes."""

    weights: Floats
    """(features, C)"""
    intercept: Floats
    """(C,) −∞ for a class that had no example."""

    def probabilities(self, features: Floats) -> Floats:
        """(rows, C)"""
        return softmax(features @ self.weights + self.intercept, axis=1)


def fit_classifier(features: Floats, classes: Indices, class_count: int, penalty: float) -> Classifier:
    """Fit on standardised features, with (penalty / 2)‖W‖² added to the summed log loss."""
    from sklearn.linear_model import LogisticRegression

    weights, intercept = np.zeros((features.shape[1], class_count)), np.full(class_count, -np.inf)
    present = np.unique(classes)
    intercept[present] = 0
    if len(present) > 1:
        mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-3
        fitted = LogisticRegression(C=1 / penalty, max_iter=1000).fit((features - mean) / spread, classes)
        # With two classes, scikit-learn scores the second against a first of zero.
        scored = present[-len(fitted.coef_) :]
        weights[:, scored] = (fitted.coef_ / spread).T
        intercept[scored] = fitted.intercept_ - mean @ weights[:, scored]
    return Classifier(weights, intercept)
