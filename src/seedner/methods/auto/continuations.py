"""The boundary model's links between tokens, adapted to one corpus without any label."""

import numpy as np

from seedner.arrays import Floats, Mask
from seedner.nn.boundary_model import NEVER
from seedner.nn.featurizer import TokenFeatures
from seedner.text.shapes import HAS_DIGIT, LOWER, SINGLE
from seedner.text.tokens import TOUCHING, Corpus

HONORIFICS = frozenset(["Mr", "Mrs", "Ms", "Dr", "Prof", "Professor", "Sir", "Judge", "President", "Senator"])
_COLLOCATION = 8.0
"""The logits that two words gain by never occurring apart."""
_KINSHIP, _USUAL_COSINE = 5.0, 0.25
"""The logits that neighbours gain with their cosine."""
_UNSPACED = 4.0
"""The model learned on words, and takes each character of a script without spaces for one."""


def adapt_links(description: TokenFeatures, *, collocations: bool) -> Floats:
    """(N,) the logits that a token belongs to the same name as the one before it."""
    corpus = description.corpus
    links: Floats = description.boundaries.links
    unspaced = _unspaced_pairs(corpus)
    if collocations:
        nominal = description.boundaries.parts[:, :2].sum(1)
        shapes = description.tokens.extras
        lower = np.maximum(
            shapes[:, LOWER], np.roll(shapes[:, LOWER], 1) * shapes[:, [SINGLE, HAS_DIGIT]].max(1)
        )
        terms = np.where(unspaced, 1, nominal * np.roll(nominal, 1) * lower)
        links = links + _COLLOCATION * np.sqrt(_closeness(corpus, 1)) * terms
        hyphens = corpus.where("-".__eq__) & np.roll(corpus.lettered, 1)
        across = (
            _COLLOCATION
            * _closeness(corpus, 2)
            * np.roll(hyphens, 1)
            * (nominal + description.boundaries.parts[:, 2])
        )
        links += across + np.roll(across, -1)
        links += _KINSHIP * (description.boundaries.kinship - _USUAL_COSINE)
    titles = corpus.where(HONORIFICS.__contains__)
    titles |= np.roll(titles, 1) & corpus.where(".".__eq__)
    return np.where(description.tokens.joined & ~np.roll(titles, 1), links + _UNSPACED * unspaced, NEVER)


def _unspaced_pairs(corpus: Corpus) -> Mask:
    """(N,) whether a letter touches the one before it, as only those of a script without spaces do."""
    return (corpus.gaps == TOUCHING) & corpus.lettered & np.roll(corpus.lettered, 1)


def _closeness(corpus: Corpus, distance: int) -> Floats:
    """(N,) from 0 to 1: how far a word keeps to the one that distance before it, as in a field's terms."""
    words = corpus.word_numbers
    before = np.roll(words, distance)
    _, pairs, together = np.unique(before * len(words) + words, return_inverse=True, return_counts=True)
    alone = np.bincount(words)
    return np.asarray((together[pairs] - 1) / np.sqrt(alone[words] * alone[before]))
