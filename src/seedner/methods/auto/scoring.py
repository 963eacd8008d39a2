"""From likeness to a score for every name and mention."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from seedner.arrays import Floats, Indices, Mask
from seedner.methods.auto.candidates import Candidates
from seedner.methods.auto.form_features import form_penalties, pattern_odds
from seedner.methods.auto.hyperparameters import AutoSettings
from seedner.methods.auto.kernel import fit_kernel
from seedner.methods.auto.pu_propensity import revise
from seedner.methods.auto.ridge import Ridge
from seedner.methods.auto.seed_matching import SeedNames
from seedner.methods.auto.seed_similarity import NEAR, find_likeness, reranked
from seedner.methods.grave.solver import UNLABELLED, solve_pu

_FREEDOM = 85
_SLOPE = 10.0
"""Turns affinity into logits."""
_DOUBT = 0.12
"""Within this much of `NEAR`, the convex solver decides."""
_FITS = 4
_PATTERNS, _GAPS = 0.75, 0.3
"""The weights of the patterns' votes, and of the gaps in a long list."""
_CAUTION = 0.15
"""Taken from a label's score, as far as no long list shows its true share."""
_MENTION_SHARE = 0.3
"""How much a mention's own context counts beside all the contexts of its name."""
_ANCHORS = 300


@dataclass(frozen=True)
class NameScores:
    """Scores near 1 for the right column and near 0 for the others. The last column is OTHER."""

    of_names: Floats
    """(K, labels + 1)"""
    of_mentions: Floats
    """(M, labels + 1)"""
    contrast: Floats
    """(K, labels + 1) which label's seeds each name resembles more than the others'."""
    rounds: Indices
    """(K,) the round in which each name joined a pool: 0 for a seed, and -1 if it is in none."""


def score_names(
    candidate_names: Candidates, examples: SeedNames, label_count: int, settings: AutoSettings
) -> NameScores:
    """A label without any example scores -1 everywhere."""
    present = np.append(np.intersect1d(examples.labels, np.arange(label_count)), label_count)
    other = len(present) - 1
    one_hot = np.eye(other + 1, dtype=np.float32)
    known = np.where(examples.labels < 0, -1, np.searchsorted(present, examples.labels))
    seeds = np.where(examples.typical, known, -1)
    fixed = np.where(examples.typical | examples.exact, known, -1)
    proper = np.isin(present[:-1], examples.proper_labels)
    weights = np.where(known >= 0, np.maximum(candidate_names.weights, 1), candidate_names.weights)
    rows = np.flatnonzero(weights)
    ridge = Ridge(candidate_names.vectors[rows], weights[rows], min(_FREEDOM, len(rows) / 4))

    barred = np.flatnonzero(known >= 0)
    likeness = find_likeness(candidate_names, seeds, proper, barred, ridge, rows, settings)
    logits = _SLOPE * (likeness.affinity - NEAR)
    trusted = examples.trusted[present[:-1]] * settings.coverage
    informed = float(trusted.max())
    probabilities = softmax(np.pad(logits, ((0, 0), (0, 1))), axis=1)
    if informed:
        probabilities = revise(
            logits, candidate_names.vectors, _exposure(candidate_names), seeds, trusted, rows
        )
    labels = np.where(seeds >= 0, seeds, probabilities.argmax(1))
    if settings.constraint:
        labels[rows] = _settle(
            ridge, probabilities[rows], labels[rows], (seeds < 0)[rows], likeness.pools[rows]
        )

    share = np.average(labels[rows] == other, weights=weights[rows])
    penalties = (
        form_penalties(candidate_names, seeds, proper, examples.without_acronyms[present[:-1]])
        * settings.forms
    )
    for _ in range(_FITS):
        slopes, intercepts = ridge.fit(one_hot[labels[rows]])
        smooth = candidate_names.vectors @ slopes + intercepts
        smooth[:, other] += _shift(smooth[rows], weights[rows], share)
        scores = smooth + _GAPS * informed * (probabilities - smooth) - penalties
        if settings.patterns:
            scores += _PATTERNS * pattern_odds(
                candidate_names, np.where(fixed[:, None] >= 0, one_hot[fixed], smooth)
            )
        scores[:, :other] = reranked(scores[:, :other], likeness.contrast * (1 - informed))
        # Answers spread from label to label through the next fit. OTHER's share is not theirs to move yet.
        best = _corrected(candidate_names, scores, fixed, examples.exact)[:, :other].argmax(1)
        cut = scores[:, other] + _shift(scores[rows], weights[rows], share)
        labels = np.where(fixed >= 0, fixed, np.where(scores[:, :other].max(1) > cut, best, other))
    scores[:, :other] -= _CAUTION * (1 - trusted)
    scores = _corrected(candidate_names, scores, fixed, examples.exact)
    of_names = np.where(known[:, None] >= 0, 0.5 * smooth + 0.7 * one_hot[known], scores)

    # A short form's own mentions say little: its vector comes from its full name.
    names = candidate_names.names.of_mention
    own = np.where(
        np.isin(names, np.append(candidate_names.definitions[:, 0], candidate_names.shortened[:, 0])),
        0,
        _MENTION_SHARE,
    )[:, None]
    of_mentions = of_names[names] + own * (
        candidate_names.mention_vectors @ slopes - (candidate_names.vectors @ slopes)[names]
    )
    columns = np.eye(label_count + 1, dtype=np.float32)[present]
    absent = columns.sum(0) - 1
    of_names, of_mentions = ((part @ columns + absent).astype(np.float32) for part in (of_names, of_mentions))
    return NameScores(of_names, of_mentions, likeness.contrast @ columns[:-1], likeness.rounds)


def _corrected(candidate_names: Candidates, scores: Floats, known: Indices, exact: Mask) -> Floats:
    """Where an answer shows the scores to be wrong, the names like it are mended too.

    Some seeds take part, so that one surprising answer does not move a whole label.
    """
    if not exact.any():
        return scores
    seeds = np.flatnonzero((known >= 0) & ~exact)
    rows = np.append(np.flatnonzero(exact), seeds[:: len(seeds) // _ANCHORS + 1])
    errors = np.eye(scores.shape[1], dtype=np.float32)[known[rows]] - scores[rows].clip(0, 1)
    return scores + fit_kernel(candidate_names.vectors[rows], errors, sharpness=2, noise=0.3).predict(
        candidate_names.vectors
    )


def _exposure(candidate_names: Candidates) -> Floats:
    """(K, 3) dictionaries favour names that are frequent, short and whole."""
    counts = candidate_names.names.counts
    return np.column_stack([np.log(counts), np.log(candidate_names.lengths), candidate_names.mass / counts])


def _settle(ridge: Ridge, probabilities: Floats, labels: Indices, free: Mask, pools: Indices) -> Indices:
    """A label for each name. Those near or far keep theirs, and Grave's solver shares out the rest."""
    other = probabilities.shape[1] - 1
    margins = np.log((probabilities[:, :other] + 1e-9) / (probabilities[:, other:] + 1e-9)) / _SLOPE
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
