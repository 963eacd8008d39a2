"""How tokens look: what an uncased encoder cannot see."""

import numpy as np
from numpy.typing import NDArray

from seedner.text.tokens import BLANK_LINE, TOUCHING, Corpus

LOWER, TITLE, UPPER, MIXED, DIGITS, HAS_DIGIT, SYMBOL, SINGLE, SHORT = range(9)
OPENS_SENTENCE, OPENS_BLOCK, GLUED, IN_CAPITALS, IN_LOWER_CASE = range(9, 14)


def token_shapes(corpus: Corpus) -> NDArray[np.float16]:
    """(N, 14) columns as named above. The last two are shares of the sentence's cased words."""
    types, of_token = corpus.types
    shapes = np.zeros((len(corpus), IN_LOWER_CASE + 1), np.float16)
    if not len(corpus):
        return shapes
    shapes[:, :OPENS_SENTENCE] = np.array([_shape(word) for word in types])[of_token]
    bounds = corpus.sentence_bounds
    shapes[bounds[:-1], OPENS_SENTENCE] = 1
    shapes[:, OPENS_BLOCK] = corpus.gaps == BLANK_LINE

    # Only a symbol inside a word counts as glued: the space before a comma is a matter of typing.
    symbol = shapes[:, SYMBOL] > 0
    touching = corpus.gaps == TOUCHING
    shapes[1:-1, GLUED] = symbol[1:-1] & touching[1:-1] & touching[2:] & ~symbol[:-2] & ~symbol[2:]

    counts = np.add.reduceat(shapes[:, : MIXED + 1].astype(np.float32), bounds[:-1])
    shares = counts[:, [UPPER, LOWER]] / np.maximum(counts.sum(1, keepdims=True), 1)
    shapes[:, IN_CAPITALS:] = np.repeat(shares, np.diff(bounds), axis=0)
    return shapes


def _shape(word: str) -> list[bool]:
    lower, upper, title = word.islower(), word.isupper(), word.istitle()
    return [
        lower,
        title and not upper,
        upper,
        word.lower() != word and not (upper or title),
        word.isdigit(),
        any(map(str.isdigit, word)),
        not word[0].isalnum(),
        len(word) == 1,
        len(word) <= 4,
    ]


def capitalised(shapes: NDArray[np.float16]) -> NDArray[np.bool_]:
    """(N,) whether each token has a capital, from `token_shapes`."""
    return np.asarray(shapes[:, TITLE : MIXED + 1].any(1))
