"""Candidate mentions, found without any label."""

import numpy as np

from seedner.features.boundaries import describe_tokens, find_boundaries
from seedner.features.encoder import load_encoder
from seedner.progress import Progress, silent
from seedner.text.tokens import Corpus, Indices


def find_candidates(corpus: Corpus, progress: Progress = silent) -> Indices:
    """(M, 2) mentions that look like names, in text order."""
    if not len(corpus):
        return np.zeros((0, 2), np.int64)
    boundaries = find_boundaries(describe_tokens(corpus, load_encoder(None).encode(corpus, progress)))
    starts = np.flatnonzero(boundaries.links < 0.4)
    units = np.column_stack([starts, np.append(starts[1:], len(corpus))])
    return units[np.add.reduceat(boundaries.named, starts) > 0.5 * (units[:, 1] - units[:, 0])]
