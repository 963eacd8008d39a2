"""The part of a corpus that is worth encoding: no sentence twice, and the rarest words first."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from seedner.text.ranges import members, overlapping, totals
from seedner.text.tokens import BLANK_LINE, Corpus, Indices

_MENTIONS_PER_WANTED_NAME = 5


@dataclass(frozen=True)
class Sample:
    """Some sentences of a corpus."""

    corpus: Corpus
    tokens: Indices
    """(n,) each token's place in the whole."""

    def keep(self, mentions: Indices) -> tuple[Indices, Indices]:
        """The rows of the whole's (M, 2) mentions that lie in the sample, and their ranges there."""
        ranges = np.searchsorted(self.tokens, mentions)
        rows = np.flatnonzero(np.diff(ranges)[:, 0] == np.diff(mentions)[:, 0])
        return rows, ranges[rows]


def sample_sentences(corpus: Corpus, wanted: Indices, most_tokens: int) -> Sample:
    """At most `most_tokens` tokens, with a few mentions of each name among the (M, 2) `wanted` ones."""
    bounds = corpus.sentence_bounds
    # A sentence longer than the whole allowance must not be all or nothing.
    bounds = np.union1d(bounds, [cut for a, b in pairwise(bounds.tolist()) for cut in range(a, b, 1000)])
    sentences = np.column_stack([bounds[:-1], bounds[1:]]).astype(np.int64)
    words = corpus.word_numbers
    firsts = {words[a:b].tobytes(): row for row, (a, b) in reversed(list(enumerate(sentences.tolist())))}
    distinct = np.zeros(len(sentences), bool)
    distinct[list(firsts.values())] = True
    lettered = np.fromiter((word[0].isalpha() for word in corpus.words), bool, len(corpus))
    needed = overlapping(sentences, _a_few_of_each(words, wanted))
    useful = (distinct & (totals(lettered, sentences) > 0)) | needed

    sizes = sentences[:, 1] - sentences[:, 0]
    counts = np.bincount(words[members(sentences[useful])], minlength=words.max() + 1)
    capitalised = np.fromiter((not word.islower() for word in corpus.words), bool, len(corpus))
    rarity = totals(lettered * (1 + 2 * capitalised) / np.maximum(counts[words], 1), sentences) / (sizes + 10)
    order = np.lexsort((-rarity, ~needed))
    order = order[useful[order]]
    chosen = np.sort(order[np.cumsum(sizes[order]) <= most_tokens])
    return _excerpt(corpus, members(sentences[chosen]))


def _a_few_of_each(words: Indices, mentions: Indices) -> Indices:
    names: dict[bytes, list[int]] = {}
    for row, (first, last) in enumerate(mentions.tolist()):
        names.setdefault(words[first:last].tobytes(), []).append(row)
    step = _MENTIONS_PER_WANTED_NAME
    return mentions[[row for rows in names.values() for row in rows[:: -(-len(rows) // step)]]]


def _excerpt(corpus: Corpus, tokens: Indices) -> Sample:
    gaps = np.where(np.diff(tokens, prepend=-2) == 1, corpus.gaps[tokens], BLANK_LINE).astype(np.uint8)
    words = [corpus.words[token] for token in tokens.tolist()]
    bounds = np.searchsorted(tokens, corpus.document_bounds)
    return Sample(
        Corpus(corpus.texts, words, corpus.starts[tokens], corpus.ends[tokens], gaps, bounds), tokens
    )
