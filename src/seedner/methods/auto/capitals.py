"""Which capitals mark a name, and which only a sentence's start or a headline."""

import numpy as np

from seedner.arrays import Floats
from seedner.nn.featurizer import TokenFeatures
from seedner.text.shapes import IN_LOWER_CASE, LOWER, OPENS_SENTENCE, capitalised

_OPENERS = frozenset("\"“«'‘:-–—•¿¡")
_LEAST_LOWER_CASE = 0.35
"""In a sentence with a smaller share of such words, as a heading is, a capital says nothing."""


def proper_words(description: TokenFeatures) -> Floats:
    """(N,) the chance that a token has a capital, and would have it in the middle of a plain sentence."""
    corpus, shapes = description.corpus, description.tokens.extras
    capital, named = capitalised(shapes), description.boundaries.named
    telling = (shapes[:, OPENS_SENTENCE] == 0) & (shapes[:, IN_LOWER_CASE] > _LEAST_LOWER_CASE)
    telling &= ~np.roll(corpus.where(_OPENERS.__contains__), 1)
    words = corpus.word_numbers
    upper, lower = (np.bincount(words, case)[words] for case in (capital & telling, shapes[:, LOWER] > 0))
    usually = (upper + named) / (upper + lower + 1)
    return np.asarray(capital * np.where(telling, np.maximum(usually, 0.6), (usually + named) / 2))
