"""From likeness to a score for every name and mention."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from seedner.learners.convex_pu import UNLABELLED, solve_pu
from seedner.learners.coverage import revise, trust
from seedner.learners.linear import Floats, Ridge
from seedner.methods.auto.evidence import Evidence
from seedner.methods.auto.examples import Examples
from seedner.methods.auto.likeness import NEAR, find_likeness, reranked
from seedner.methods.auto.settings import AutoSettings
from seedner.text.tokens import Indices

SHARPNESS = 8.0
"""Turns scores into log odds."""
_FREEDOM = 85
_SLOPE = 10.0
"""Turns affinity into log odds."""
_DOUBT = 0.12
"""Within this much of `NEAR`, the convex solver decides."""
_REFITS = 3
_CONTRAST = 1.0
_COMMON = 0.5
_PATTERNS = 0.75
_CENTRE = 0.25
_GENERIC = 3.5
_CAUTION = 0.15
"""Added to OTHER's score."""
_DIRECT = 0.5
_MENTION_SHARE = 0.3
"""How much a mention's own context counts beside all the contexts of its name."""


@dataclass(frozen=True)
class Labelling:
    """Scores near 1 for the right column and near 0 for the others. The last column is OTHER."""

    of_names: Floats
    """(K, labels + 1)"""
    of_mentions: Floats
    """(M, labels + 1)"""
    rounds: Indices
    """(K,) the round in which each name joined a pool: 0 for a seed, and -1 if it is in none."""


def label_names(
    evidence: Evidence, examples: Examples, label_count: int, settings: AutoSettings
) -> Labelling:
    """A label without any example scores -1 everywhere."""
    present = np.append(np.intersect1d(examples.labels, np.arange(label_count)), label_count)
    other = len(present) - 1
    one_hot = np.eye(other + 1, dtype=np.float32)
    known = np.where(examples.labels < 0, -1, np.searchsorted(present, examples.labels))
    seeds = np.where(examples.typical, known, -1)
    answers = np.where(examples.exact, known, -1)
    weights = np.where(known >= 0, np.maximum(evidence.weights, 1), evidence.weights)
    rows = np.flatnonzero(weights)
    ridge = Ridge(evidence.vectors[rows], weights[rows], min(_FREEDOM, len(rows) / 4))

    proper = np.isin(present, examples.proper_labels)
    likeness = find_likeness(
        evidence, seeds, proper[:-1], np.flatnonzero(known >= 0), ridge, rows, growth=settings.growth
    )
    fixed = np.maximum(seeds, answers)
    odds = _SLOPE * (likeness.affinity - NEAR)
    informed = max(trust(seeds, other).max(), min(1, (answers >= 0).sum() / 50)) * settings.coverage
    chances = softmax(np.pad(odds, ((0, 0), (0, 1))), axis=1)
    if informed:
        chances = revise(odds, evidence.vectors, _exposure(evidence), seeds, answers, rows)
    labels = np.where(fixed >= 0, fixed, chances.argmax(1))
    if settings.constraint:
        labels[rows] = _settle(ridge, chances[rows], labels[rows], (fixed < 0)[rows], likeness.pools[rows])

    share = np.average(labels[rows] == other, weights=weights[rows])
    generic = _generic(evidence, seeds, other) * settings.patterns
    generic = generic + _COMMON * ~evidence.proper[:, None] * proper
    for _ in range(_REFITS + 1):
        slopes, intercepts = ridge.fit(one_hot[labels[rows]])
        smooth = evidence.vectors @ slopes + intercepts
        smooth[:, other] += _shift(smooth[rows], weights[rows], share)
        extra = _DIRECT * informed * (chances - smooth) - generic
        if settings.patterns:
            extra += _PATTERNS * _pattern_odds(
                evidence, np.where(fixed[:, None] >= 0, one_hot[fixed], smooth)
            )
        scores = smooth + extra
        scores[:, :other] = reranked(scores[:, :other], _CONTRAST * likeness.contrast)
        extra = scores - smooth
        scores[:, other] += _shift(scores[rows], weights[rows], share)
        labels = np.where(fixed >= 0, fixed, scores.argmax(1))
    extra[:, other] += _CAUTION * (1 - informed)
    of_names = np.where(known[:, None] >= 0, 0.5 * smooth + 0.7 * one_hot[known], smooth + extra)

    # An abbreviation's own mentions say little: its vector comes from its full name.
    names = evidence.names.of_mention
    own = np.where(np.isin(names, evidence.definitions[:, 0]), 0, _MENTION_SHARE)[:, None]
    of_mentions = of_names[names] + own * (
        evidence.mention_vectors @ slopes - (evidence.vectors @ slopes)[names]
    )
    columns = np.eye(label_count + 1, dtype=np.float32)[present]
    absent = columns.sum(0) - 1
    of_names, of_mentions = ((part @ columns + absent).astype(np.float32) for part in (of_names, of_mentions))
    return Labelling(of_names, of_mentions, likeness.rounds)


def _exposure(evidence: Evidence) -> Floats:
    """(K, 3) dictionaries favour names that are frequent, short and whole."""
    counts = evidence.names.counts
    return np.column_stack([np.log(counts), np.log(evidence.lengths), evidence.mass / counts])


def _settle(
    ridge: Ridge, chances: Floats, labels: Indices, free: NDArray[np.bool_], pools: Indices
) -> Indices:
    """A label for each name. Those near or far keep theirs, and Grave's solver shares out the rest."""
    other = chances.shape[1] - 1
    margins = np.log((chances[:, :other] + 1e-9) / (chances[:, other:] + 1e-9)) / _SLOPE
    doubtful = (np.abs(margins.max(1)) < _DOUBT) & free & (pools != labels)
    if not doubtful.any():
        return labels
    solution = solve_pu(
        np.hstack([ridge.centred, margins.clip(-_DOUBT, _DOUBT)]),
        np.where(doubtful, UNLABELLED, labels),
        other,
        other_share=float((labels == other).mean()),
        ridge=ridge.penalty * len(labels),
        tolerance=1e-2,
    )
    # The relaxed solution is fractional. Round it so that OTHER keeps its share.
    soft = solution.assignments[doubtful]
    ranks = np.argsort(np.argsort(-soft[:, other], kind="stable"))
    labels[doubtful] = np.where(ranks < (labels[doubtful] == other).sum(), other, soft[:, :other].argmax(1))
    return labels


def _shift(scores: Floats, weights: Floats, share: float) -> float:
    """What to add to OTHER's score so that it takes that share of the names: Grave's guard against drift."""
    margins = scores[:, :-1].max(1) - scores[:, -1]
    cut = np.quantile(margins, share, weights=weights, method="inverted_cdf")
    return float(np.append(cut, margins[margins > cut].min(initial=cut + 1)).mean())


def _pattern_odds(evidence: Evidence, scores: Floats) -> Floats:
    chances = softmax(SHARPNESS * scores, axis=1)
    odds = evidence.votes.odds(chances)
    weights = np.sqrt(evidence.mass) @ chances
    usual = np.sqrt(evidence.mass) @ (chances * (odds - odds[:, -1:])) / weights
    return odds - _CENTRE * usual * (evidence.mass / (evidence.mass + 1))[:, None]


def _generic(evidence: Evidence, seeds: Indices, label_count: int) -> Floats:
    """(K, labels + 1) "the disease" and "this drug" only refer to a name, if seeds take no such word."""
    usual = np.array([evidence.determined[seeds == label].mean() for label in range(label_count)])
    excess = (evidence.determined[:, None] - usual - 0.15).clip(0) * ~evidence.proper[:, None]
    return np.pad(_GENERIC * excess * (1 - usual / 0.4).clip(0), ((0, 0), (0, 1)))
