"""Candidate mentions for the methods that label one mention at a time."""

import numpy as np

from seedner.arrays import Indices
from seedner.nn.featurizer import Featurizer
from seedner.nn.language import choose_language
from seedner.nn.outputs import likeliest_spans
from seedner.progress import Progress, silent
from seedner.text.tokens import Corpus


def find_candidates(corpus: Corpus, progress: Progress = silent) -> Indices:
    """Find the (M, 2) mentions that look like proper names, in text order."""
    if not len(corpus):
        return np.zeros((0, 2), np.int64)
    featurizer = Featurizer.shipped(choose_language(corpus))
    tokens = featurizer.tokens(corpus, featurizer.encode(corpus, progress))
    return likeliest_spans(tokens.logits, corpus.lettered, nouns=False)
