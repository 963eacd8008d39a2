"""From probabilities for overlapping candidates to one reading of the text."""

import numpy as np

from seedner.arrays import Floats, Indices
from seedner.text.ranges import first_fit
from seedner.text.spans import Spans

CUT = 0.3
"""The least probability of a span or a listed name. F1 is highest where the cut is half of it (Lipton,
Elkan and Naryanaswamy 2014), and F1 from ten seeds is 0.6 or so."""


def select_spans(mentions: Indices, probabilities: Floats) -> Spans:
    """Take the likeliest of (M, 2) candidates first, by (M, L) probabilities, and skip what overlaps."""
    best = probabilities.max(1, initial=0)
    rows = np.flatnonzero(best >= CUT)
    rows = rows[np.argsort(-best[rows], kind="stable")]
    rows = rows[first_fit(mentions[rows])]
    return Spans(mentions[rows], probabilities[rows].argmax(1), best[rows].astype(np.float64))


def classify_given(mentions: Indices, probabilities: Floats) -> Spans:
    """Label every one of (M, 2) mentions, as OTHER if no label reaches the cut."""
    best = probabilities.max(1, initial=0)
    labels = np.where(best >= CUT, probabilities.argmax(1), probabilities.shape[1])
    return Spans(mentions, labels, np.where(best >= CUT, best, 1 - probabilities.sum(1)).astype(np.float64))
