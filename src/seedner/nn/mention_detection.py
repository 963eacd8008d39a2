"""Candidate mentions for the methods that label one mention at a time."""

import numpy as np

from seedner.arrays import Indices
from seedner.nn.boundary_model import language_of
from seedner.nn.featurizer import Featurizer
from seedner.progress import Progress, silent
from seedner.text.ranges import runs, totals
from seedner.text.tokens import Corpus


def find_candidates(corpus: Corpus, progress: Progress = silent) -> Indices:
    """(M, 2) mentions that look like names, in text order."""
    if not len(corpus):
        return np.zeros((0, 2), np.int64)
    boundaries = Featurizer.for_language(language_of(corpus)).describe(corpus, progress).boundaries
    units = runs(boundaries.links >= 0.4)
    return units[totals(boundaries.named - 0.5, units) > 0]
