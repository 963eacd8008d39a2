"""The boundary model's links between tokens, adapted to one corpus without any label."""

import numpy as np
from numpy.typing import NDArray

from seedner.features.boundaries import NEVER
from seedner.features.description import Description
from seedner.features.shapes import HAS_DIGIT, LOWER, SINGLE
from seedner.learners.linear import Floats, unit_rows
from seedner.text.tokens import TOUCHING, Corpus

HONORIFICS = frozenset(["Mr", "Mrs", "Ms", "Dr", "Prof", "Professor", "Sir", "Judge", "President", "Senator"])
_COLLOCATION = 8.0
"""The log odds that two words gain by never occurring apart."""
_KINSHIP, _USUAL_COSINE = 5.0, 0.25
"""The encoder draws the words of one name together, so neighbours gain log odds with their cosine."""
_UNSPACED = 4.0
"""The model learned on words, and takes each character of a script without spaces for one."""
_ACROSS = 8.0
_BLOCK = 8192


def adapt_links(description: Description, *, collocations: bool) -> NDArray[np.floating]:
    """(N,) the log odds that a token belongs to the same name as the one before it."""
    corpus, links = description.corpus, description.boundaries.links
    unspaced = unspaced_pairs(corpus)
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
            _ACROSS
            * _closeness(corpus, 2)
            * np.roll(hyphens, 1)
            * (nominal + description.boundaries.parts[:, 2])
        )
        links += across + np.roll(across, -1)
        links += _KINSHIP * (_cosines(description.tokens.vectors) - _USUAL_COSINE)
    titles = corpus.where(HONORIFICS.__contains__)
    titles |= np.roll(titles, 1) & corpus.where(".".__eq__)
    return np.where(description.tokens.joined & ~np.roll(titles, 1), links + _UNSPACED * unspaced, NEVER)


def unspaced_pairs(corpus: Corpus) -> NDArray[np.bool_]:
    """(N,) whether a letter touches the one before it, as only those of a script without spaces do."""
    return (corpus.gaps == TOUCHING) & corpus.lettered & np.roll(corpus.lettered, 1)


def _closeness(corpus: Corpus, distance: int) -> NDArray[np.floating]:
    """(N,) from 0 to 1: a field's terms show as words that keep together."""
    words = corpus.word_numbers
    before = np.roll(words, distance)
    _, pairs, together = np.unique(before * len(words) + words, return_inverse=True, return_counts=True)
    alone = np.bincount(words)
    return np.asarray((together[pairs] - 1) / np.sqrt(alone[words] * alone[before]))


def _cosines(vectors: NDArray[np.float16]) -> Floats:
    """(N,) of each standardised vector with the one before it."""
    sample = vectors[:: len(vectors) // 10_000 + 1].astype(np.float32)
    centre, spread = sample.mean(0), sample.std(0) + 0.01
    cosines = np.zeros(len(vectors), np.float32)
    for start in range(1, len(vectors), _BLOCK):
        rows = unit_rows((vectors[start - 1 : start + _BLOCK] - centre) / spread)
        cosines[start : start + _BLOCK] = np.einsum("ij,ij->i", rows[1:], rows[:-1])
    return cosines
