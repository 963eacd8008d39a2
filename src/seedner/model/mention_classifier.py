"""The steps shared by taggers that classify candidate mentions one at a time."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from seedner.arrays import Indices
from seedner.model.precedence import Origin
from seedner.text.ranges import overlapping
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus


class MentionClassifier(ABC):
    """`tag` and `classify` for a tagger that can guess a mention's label. The lexicon wins, bar its hints."""

    @abstractmethod
    def guess(self, corpus: Corpus, mentions: Indices) -> Spans:
        """Label at least one mention without the lexicon."""

    def candidates(self, corpus: Corpus) -> Indices:
        """(M, 2) mentions that may be names."""
        from seedner.nn.mention_detection import find_candidates

        return find_candidates(corpus)

    def tag(self, corpus: Corpus, known: Spans) -> Spans:
        return self.classify(corpus, add_candidates(known, self.candidates(corpus)))

    def classify(self, corpus: Corpus, known: Spans) -> Spans:
        return fill_in(known, lambda: self.guess(corpus, known.mentions))


def fill_in(known: Spans, guess: Callable[[], Spans]) -> Spans:
    """`known`, with guesses where its scores are 0. Nothing is guessed if there is no need."""
    listed = (known.scores > 0) & (known.origins != Origin.HINT)
    if listed.all():
        return known
    guessed = guess()
    return known.where(listed, replace(guessed, scores=guessed.scores.clip(0, 1)))


def add_candidates(known: Spans, candidates: Indices) -> Spans:
    """Known mentions and the candidates that overlap none, in text order. A candidate has label -1."""
    known = known[known.origins != Origin.HINT]
    free = candidates[~overlapping(candidates, known.mentions)]
    both = known + Spans(free, np.full(len(free), -1), np.zeros(len(free)))
    return both[np.argsort(both.mentions[:, 0], kind="stable")]
