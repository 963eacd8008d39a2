"""Choosing sentences that show as many different names as fit, and the commoner names more often."""

import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from seedner.arrays import Indices
from seedner.text.ranges import members, totals
from seedner.text.tokens import Corpus

_BUCKETS = 1 << 21
"""Terms are hashed, so that counting them takes the same memory for any corpus."""
_COMMON, _CAPITALISED, _WANTED = range(3)
TERMS = 3 * _BUCKETS

_WORTH = np.array([1, 3, 0], np.float32)
_WANTED_WORTH = 3000
_LONGEST_SENTENCE = 1000
_FIXED_COST = 10
"""Added to a sentence's length, so that scraps without context are not the best bargains."""
_PARTS, _TURNS = 16, 8
"""The sentences are dealt into parts, which take turns. Near copies of one are then seldom taken together."""


@dataclass(frozen=True)
class SentenceTerms:
    """S sentences, as their terms: words, pairs of capitalised words, and wanted names."""

    sizes: Indices
    """(S,) in tokens."""
    terms: NDArray[np.int32]
    """Each sentence's distinct terms, end to end."""
    term_counts: Indices
    """(S,)"""

    @property
    def ranges(self) -> Indices:
        ends = np.cumsum(self.term_counts)
        return np.column_stack([ends - self.term_counts, ends])

    def __getitem__(self, rows: Indices) -> "SentenceTerms":
        return SentenceTerms(self.sizes[rows], self.terms[members(self.ranges[rows])], self.term_counts[rows])


def cut_sentences(corpus: Corpus, wanted: Indices) -> Indices:
    """(S, 2) ranges. A very long sentence is not all or nothing, and none of the `wanted` mentions is cut."""
    bounds = corpus.sentence_bounds
    long = np.flatnonzero(np.diff(bounds) > _LONGEST_SENTENCE)
    cuts = [np.arange(bounds[row], bounds[row + 1], _LONGEST_SENTENCE) for row in long]
    bounds = np.setdiff1d(np.concatenate([bounds, *cuts]), members(wanted + np.array([1, 0])))
    return np.column_stack([bounds[:-1], bounds[1:]])


def sentence_terms(corpus: Corpus, sentences: Indices, wanted: Indices) -> SentenceTerms:
    """Of (S, 2) sentences that make up the corpus, with (M, 2) mentions of the wanted names."""
    types, of_token = corpus.types
    hashes = np.array([zlib.crc32(word.lower().encode()) for word in types], np.int64)[of_token] % _BUCKETS
    lettered = corpus.where(lambda word: word[0].isalpha())
    capital = lettered & ~corpus.where(str.islower)
    pairs = np.flatnonzero(capital[:-1] & capital[1:])
    capital[sentences[:, 0]] &= ~corpus.where(str.istitle)[sentences[:, 0]]
    names = totals(hashes, wanted).astype(np.int64) * 31 + hashes[wanted[:, 0]]

    places = np.concatenate([np.flatnonzero(lettered), pairs, wanted[:, 0]])
    terms = np.concatenate(
        [
            (hashes + np.where(capital, _CAPITALISED, _COMMON) * _BUCKETS)[lettered],
            (hashes[pairs] * 31 + hashes[pairs + 1]) % _BUCKETS + _CAPITALISED * _BUCKETS,
            names % _BUCKETS + _WANTED * _BUCKETS,
        ]
    )
    keys = np.sort((np.searchsorted(sentences[:, 0], places, side="right") - 1) * TERMS + terms)
    rows, terms = np.divmod(keys[np.diff(keys, prepend=-1) > 0], TERMS)
    return SentenceTerms(
        np.diff(sentences)[:, 0], terms.astype(np.int32), np.bincount(rows, minlength=len(sentences))
    )


def select_sentences(sentences: SentenceTerms, counts: NDArray[np.integer], most_tokens: int) -> Indices:
    """The rows, in order, of at most `most_tokens` tokens. `counts` are the (TERMS,) terms' sentences in all.

    A greedy cover: a term is worth the logarithm of its count, and less each time
    that it has been taken. A wanted name is worth far more than any, for its first few mentions.
    """
    present = np.zeros(TERMS, bool)
    present[sentences.terms] = True
    used = np.flatnonzero(present)
    terms = (np.cumsum(present, dtype=np.int32) - 1)[sentences.terms]
    worth = _WORTH[used // _BUCKETS] * np.log1p(counts[used])
    urgency = _WANTED_WORTH * (used // _BUCKETS == _WANTED)
    gains, taken = worth + urgency, np.zeros(len(used))

    # Sentences that differ only in their numbers, as those of yearly reports do, count as one.
    ranges, sizes = sentences.ranges, sentences.sizes
    sums = np.cumsum(np.append(np.uint64(0), sentences.terms.astype(np.uint64) ** 3))
    distinct = np.unique(sums[ranges[:, 1]] - sums[ranges[:, 0]], return_index=True)[1]
    parts = [distinct[part::_PARTS] for part in range(_PARTS)]
    chosen, spent = [], 0
    for turn in range(_PARTS * (_TURNS + 1)):
        rows = parts[turn % _PARTS]
        rows = rows[sizes[rows] <= most_tokens - spent]
        own = SentenceTerms(sizes[rows], terms[members(ranges[rows])], sentences.term_counts[rows])
        order = np.argsort(-totals(gains[own.terms], own.ranges) / (own.sizes + _FIXED_COST), kind="stable")
        ends = spent + np.cumsum(own.sizes[order])
        quota = most_tokens * (turn + 1) // (_PARTS * _TURNS)
        number = int(((ends - own.sizes[order] < quota) & (ends <= most_tokens)).sum())
        chosen.append(rows[order[:number]])
        parts[turn % _PARTS], spent = rows[order[number:]], spent + int(own.sizes[order[:number]].sum())
        new, times = np.unique(own[order[:number]].terms, return_counts=True)
        taken[new] += times
        gains[new] = worth[new] / (1 + taken[new]) + urgency[new] / (1 + taken[new]) ** 4
    return np.sort(np.concatenate(chosen))
