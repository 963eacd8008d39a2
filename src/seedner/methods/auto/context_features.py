"""The words beside each of many mentions, as numbers."""

import numpy as np

from seedner.arrays import Indices, Mask
from seedner.text.tokens import BLANK_LINE, Corpus

_DETERMINERS = frozenset(["a", "an", "the", "this", "that", "these", "its", "their"])
_NOTHING, _NUMBER = range(2)


def pattern_numbers(corpus: Corpus, mentions: Indices) -> Indices:
    """(M, 5) equal where mentions share one or two words before, one or two after, or one on each side."""
    numeric = corpus.where(lambda word: word[0].isdigit())
    words = np.append(np.where(numeric, _NUMBER, corpus.word_numbers + 2), [_NOTHING] * 2)
    joined = np.append(corpus.gaps != BLANK_LINE, [False] * 2)
    first, last = mentions.T
    left, right = words[first - 1] * joined[first], words[last] * joined[last]
    far_left = words[first - 2] * (joined[first] & joined[first - 1])
    far_right = words[last + 1] * (joined[last] & joined[last + 1])
    pairs = [(left, 0), (right, 0), (left, far_left), (right, far_right), (left, right)]
    keys = np.column_stack([(a * (words.max() + 1) + b) * len(pairs) + n for n, (a, b) in enumerate(pairs)])
    return np.unique(keys, return_inverse=True)[1].reshape(keys.shape)


def after_determiner(corpus: Corpus, mentions: Indices) -> Mask:
    """(M,) whether each mention follows a word such as "the" or "this"."""
    return corpus.where(lambda word: word.lower() in _DETERMINERS)[mentions[:, 0] - 1]
