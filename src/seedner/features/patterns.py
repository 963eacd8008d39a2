"""Surface patterns: the few tokens before a mention, after it, or both."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

from seedner.text.matching import fold
from seedner.text.tokens import TOKEN, Corpus, Indices

SLOT = "@ENTITY"

Words = tuple[str, ...]
Context = tuple[Words, Words]


class Pattern(NamedTuple):
    """Folded tokens on each side of a mention, in reading order. They never cross a sentence's end."""

    left: Words
    right: Words

    def __str__(self) -> str:
        return " ".join([*self.left, SLOT, *self.right])

    @classmethod
    def parse(cls, text: str) -> "Pattern":
        """Undo `str`. Raises ValueError unless the text has exactly one slot."""
        left, right = (tuple(map(plain, TOKEN.findall(side))) for side in text.split(SLOT))
        return cls(left, right)

    def contains(self, other: "Pattern") -> bool:
        """Whether `other` is this pattern with fewer tokens, and so matches wherever this one does."""
        reach = len(self.left) - len(other.left)
        return (
            reach >= 0 and self.left[reach:] == other.left and self.right[: len(other.right)] == other.right
        )


@lru_cache(maxsize=1 << 16)
def plain(word: str) -> str:
    """A token folded, unless that would make several of it ("½"), which could not be read back."""
    folded = fold(word)
    return folded if TOKEN.fullmatch(folded) else word


def contexts(corpus: Corpus, mentions: Indices, width: int) -> list[Context]:
    """Up to `width` folded tokens on each side of each of (M, 2) mentions, within its sentence."""
    bounds, words = corpus.sentence_bounds, corpus.words
    opens = bounds[np.searchsorted(bounds, mentions[:, 0], side="right") - 1]
    closes = bounds[np.searchsorted(bounds, mentions[:, 1])]
    lows, highs = np.maximum(opens, mentions[:, 0] - width), np.minimum(closes, mentions[:, 1] + width)
    return [
        (tuple(map(plain, words[low:first])), tuple(map(plain, words[last:high])))
        for low, first, last, high in np.column_stack([lows, mentions, highs]).tolist()
    ]


def find_patterns(
    corpus: Corpus, mentions: Indices, shapes: Sequence[tuple[int, int]], min_count: int
) -> list[Pattern]:
    """The patterns that match at least `min_count` mentions, for each (left, right) number of tokens."""
    around = contexts(corpus, mentions, max(map(max, shapes)))
    return [
        Pattern(*context)
        for left, right in shapes
        for context, count in Counter(context for _, context in _cut(around, left, right)).items()
        if count >= min_count
    ]


def match_patterns(corpus: Corpus, mentions: Indices, patterns: Sequence[Pattern]) -> sparse.csr_array:
    """(M, P) ones where a pattern matches a mention."""
    by_shape: dict[tuple[int, int], dict[Context, list[int]]] = defaultdict(dict)
    for column, pattern in enumerate(patterns):
        by_shape[len(pattern.left), len(pattern.right)].setdefault(pattern, []).append(column)
    around = contexts(corpus, mentions, max(map(max, by_shape), default=0))
    hits = [
        (row, column)
        for (left, right), columns in by_shape.items()
        for row, context in _cut(around, left, right)
        for column in columns.get(context, ())
    ]
    rows, columns = np.array(hits, np.int32).reshape(-1, 2).T
    return sparse.csr_array((np.ones(len(hits), np.float32), (rows, columns)), (len(mentions), len(patterns)))


def sum_rows(matrix: sparse.csr_array, groups: Indices, group_count: int) -> sparse.csr_array:
    """(groups, P) sums of the rows of an (M, P) matrix, such as those of each name's mentions."""
    ones = np.ones(len(groups), np.float32)
    return sparse.csr_array((ones, (groups, np.arange(len(groups)))), (group_count, len(groups))) @ matrix


def _cut(around: list[Context], left: int, right: int) -> Iterator[tuple[int, Context]]:
    for row, (before, after) in enumerate(around):
        if len(before) >= left and len(after) >= right:
            yield row, (before[len(before) - left :], after[:right])
