"""The part of a corpus that is worth encoding: no sentence twice, and as many names as fit."""

from dataclasses import dataclass

import numpy as np

from seedner.arrays import Indices
from seedner.text.ranges import members, overlapping, totals
from seedner.text.sentence_selection import TERMS, cut_sentences, select_sentences, sentence_terms
from seedner.text.tokens import BLANK_LINE, Corpus

_MENTIONS_PER_WANTED_NAME = 5


@dataclass(frozen=True)
class Subsample:
    """Some sentences of a corpus."""

    corpus: Corpus
    tokens: Indices
    """(n,) each token's place in the whole."""

    def keep(self, mentions: Indices) -> tuple[Indices, Indices]:
        """The rows of the whole's (M, 2) mentions that lie in the sample, and their ranges there."""
        ranges = np.searchsorted(self.tokens, mentions)
        rows = np.flatnonzero(np.diff(ranges)[:, 0] == np.diff(mentions)[:, 0])
        return rows, ranges[rows]


def sample_sentences(corpus: Corpus, wanted: Indices, most_tokens: int) -> Subsample:
    """At most `most_tokens` tokens, with a few mentions of each name among the (M, 2) `wanted` ones."""
    sentences = cut_sentences(corpus, wanted)
    words = corpus.word_numbers
    firsts = {words[a:b].tobytes(): row for row, (a, b) in reversed(list(enumerate(sentences.tolist())))}
    distinct = np.zeros(len(sentences), bool)
    distinct[list(firsts.values())] = True
    lettered = totals(corpus.where(lambda word: word[0].isalpha()), sentences) > 0
    rows = np.flatnonzero((distinct & lettered) | overlapping(sentences, _a_few_of_each(words, wanted)))
    if np.diff(sentences[rows]).sum() > most_tokens:
        every = sentence_terms(corpus, sentences, wanted)
        rows = select_sentences(every, np.bincount(every.terms, minlength=TERMS), most_tokens)
    return subsample_of(corpus, members(sentences[rows]))


def _a_few_of_each(words: Indices, mentions: Indices) -> Indices:
    names: dict[bytes, list[int]] = {}
    for row, (first, last) in enumerate(mentions.tolist()):
        names.setdefault(words[first:last].tobytes(), []).append(row)
    step = _MENTIONS_PER_WANTED_NAME
    return mentions[[row for rows in names.values() for row in rows[:: -(-len(rows) // step)]]]


def subsample_of(corpus: Corpus, tokens: Indices) -> Subsample:
    gaps = np.where(np.diff(tokens, prepend=-2) == 1, corpus.gaps[tokens], BLANK_LINE).astype(np.uint8)
    words = [corpus.words[token] for token in tokens.tolist()]
    bounds = np.searchsorted(tokens, corpus.document_bounds)
    return Subsample(
        Corpus(corpus.texts, words, corpus.starts[tokens], corpus.ends[tokens], gaps, bounds), tokens
    )
