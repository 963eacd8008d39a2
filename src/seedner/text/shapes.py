"""How tokens look: what an uncased encoder cannot see."""

import re
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from seedner.arrays import Mask
from seedner.text.edges import cannot_continue, must_continue
from seedner.text.tokens import BLANK_LINE, LINE_BREAK, TOUCHING, Corpus

LOWER, TITLE, UPPER, MIXED, DIGITS, HAS_DIGIT, SYMBOL, SINGLE, SHORT = range(9)
OPENS_SENTENCE, OPENS_BLOCK, GLUED, IN_CAPITALS, IN_LOWER_CASE = range(9, 14)


def token_shapes(corpus: Corpus) -> NDArray[np.float16]:
    """(N, 14) columns as named above. The last two are shares of the sentence's cased words."""
    types, of_token = corpus.types
    shapes = np.zeros((len(corpus), IN_LOWER_CASE + 1), np.float16)
    if not len(corpus):
        return shapes
    shapes[:, :OPENS_SENTENCE] = np.array([_shape_columns(word) for word in types])[of_token]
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


def word_flags(word: str) -> tuple[bool, ...]:
    """Say whether a token is in lower, title or upper case, is digits, is no symbol, and is one character."""
    return word.islower(), word.istitle(), word.isupper(), word.isdigit(), word[0].isalnum(), len(word) == 1


def _shape_columns(word: str) -> list[bool]:
    lower, title, upper, digits, lettered, single = word_flags(word)
    mixed, has_digit = word.lower() != word and not (upper or title), any(map(str.isdigit, word))
    return [lower, title and not upper, upper, mixed, digits, has_digit, not lettered, single, len(word) <= 4]


def capitalised(shapes: NDArray[np.float16]) -> Mask:
    """(N,) whether each token has a capital, from `token_shapes`."""
    return np.asarray(shapes[:, TITLE : MIXED + 1].any(1))


@lru_cache(maxsize=1 << 16)
def shape(name: str) -> str:
    """Runs of capitals as X, of other letters as x and of digits as d: "MK-3475" is "X-d"."""
    marks = "".join("X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in name)
    return re.sub(r"([Xxd])\1+", r"\1", " ".join(marks.split()))


def token_features(corpus: Corpus) -> NDArray[np.float16]:
    """Give (N, 18) columns: `token_shapes`, then how each token stands to the one before it."""
    unspaced = (corpus.gaps == TOUCHING) & corpus.lettered & np.roll(corpus.lettered, 1)
    layout = [corpus.gaps == LINE_BREAK, cannot_continue(corpus), must_continue(corpus), unspaced]
    return np.column_stack([token_shapes(corpus), *layout]).astype(np.float16)
