"""The steps shared by taggers that classify candidate mentions one at a time."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from seedner.model.tagger import Tagging
from seedner.text.names import group_names
from seedner.text.tokens import Corpus, Indices


class MentionClassifier(ABC):
    """`tag` and `classify` for a tagger that can guess a mention's label. The lexicon always wins."""

    @abstractmethod
    def guess(self, corpus: Corpus, mentions: Indices) -> Tagging:
        """Label at least one mention without the lexicon."""

    def candidates(self, corpus: Corpus) -> Indices:
        """(M, 2) mentions that may be names."""
        from seedner.features.candidates import find_candidates

        return find_candidates(corpus)

    def tag(self, corpus: Corpus, known: Tagging) -> Tagging:
        return self.classify(corpus, add_candidates(known, self.candidates(corpus)))

    def classify(self, corpus: Corpus, known: Tagging) -> Tagging:
        return fill_in(known, lambda: self.guess(corpus, known.mentions))


def fill_in(known: Tagging, guess: Callable[[], Tagging]) -> Tagging:
    """`known`, with guesses where its scores are 0. Nothing is guessed if there is no need."""
    listed = known.scores > 0
    if listed.all():
        return known
    guessed = guess()
    labels = np.where(listed, known.labels, guessed.labels)
    return Tagging(known.mentions, labels, np.where(listed, known.scores, np.clip(guessed.scores, 0, 1)))


def add_candidates(known: Tagging, candidates: Indices) -> Tagging:
    """Known mentions and the candidates that overlap none, in text order. A candidate has label -1."""
    ordered = known.mentions[np.argsort(known.mentions[:, 0])]
    ended = np.searchsorted(ordered[:, 1], candidates[:, 0], side="right")
    free = candidates[ended == np.searchsorted(ordered[:, 0], candidates[:, 1])]
    mentions = np.concatenate([known.mentions, free])
    order = np.argsort(mentions[:, 0], kind="stable")
    labels = np.concatenate([known.labels, np.full(len(free), -1)])
    return Tagging(mentions[order], labels[order], np.concatenate([known.scores, np.zeros(len(free))])[order])


def names_by_document(corpus: Corpus, mentions: Indices) -> tuple[Indices, Indices]:
    """Number each name of each document: (G,) the first mention of each, and (M,) each mention's number.

    Evidence is pooled within a document and no further, so a result never depends on the batch.
    """
    names = group_names(corpus, mentions)
    keys = corpus.locate(mentions)[:, 0] * len(names) + names.of_mention
    return np.unique(keys, return_index=True, return_inverse=True)[1:]
