"""Latent word classes, learned on the corpus, as a dense description of names (Grave 2014, section 3.2)."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seedner.arrays import Indices
from seedner.methods.grave.hmm import HiddenMarkovModel, fit_hmm
from seedner.methods.grave.syntax import ROOT, Parse
from seedner.progress import Progress
from seedner.text.shapes import shape
from seedner.text.tokens import Corpus

_MIN_COUNT = 3
"""A rarer word is known by its shape alone, and so takes its class from its context."""
_UNKNOWN = " "
_SAVED_MARKS = str.maketrans("Xxd", "Aa0")
"""How saved vocabularies spell a shape."""


@dataclass(frozen=True)
class WordClasses:
    """R hidden Markov models of C classes over one vocabulary, each from its own random start."""

    vocabulary: list[str]
    models: list[HiddenMarkovModel]

    def describe(
        self, corpus: Corpus, parsed: Parse | None, mentions: Indices, groups: Indices
    ) -> NDArray[np.float32]:
        """(G, RC) unit vectors: the square roots of each group of mentions' mean class posteriors."""
        sizes = mentions[:, 1] - mentions[:, 0]
        tokens = np.arange(sizes.sum()) + np.repeat(mentions[:, 1] - np.cumsum(sizes), sizes)
        shares = np.repeat(1 / (sizes * np.bincount(groups)[groups] * max(1, len(self.models))), sizes)
        means = sparse.csr_array(
            (shares.astype(np.float32), (np.repeat(groups, sizes), np.arange(len(tokens))))
        )
        words, parents = _numbers(corpus, self.vocabulary), _parents(corpus, parsed)
        blocks = [means @ model.posteriors(words, parents, tokens) for model in self.models]
        return np.sqrt(np.hstack([np.zeros((means.shape[0], 0), np.float32), *blocks]))


def learn_word_classes(
    corpus: Corpus,
    parsed: Parse | None,
    *,
    classes: int,
    models: int,
    epochs: int,
    random_state: int,
    progress: Progress,
) -> WordClasses:
    """Fit on the dependency trees or, without a parse, on each sentence as a chain."""
    counts = Counter(corpus.words)
    common = {word for word, count in counts.items() if count >= _MIN_COUNT and not word.isdigit()}
    vocabulary = [_UNKNOWN, *sorted(common | set(map(_shape, counts.keys() - common)))]
    words, parents = _numbers(corpus, vocabulary), _parents(corpus, parsed)
    fitted = []
    for start in np.random.default_rng(random_state).integers(1 << 32, size=models).tolist():
        fitted.append(
            fit_hmm(words, parents, len(vocabulary), classes=classes, epochs=epochs, random_state=start)
        )
        progress("Learning word classes", len(fitted), models)
    return WordClasses(vocabulary, fitted)


def _shape(word: str) -> str:
    """The first runs of capitals, other letters and digits, after a space so that it is never a word."""
    return " " + shape(word).translate(_SAVED_MARKS)[:4]


def _numbers(corpus: Corpus, vocabulary: list[str]) -> Indices:
    known = {word: number for number, word in enumerate(vocabulary)}
    numbers = {word: known.get(word) or known.get(_shape(word), 0) for word in set(corpus.words)}
    return np.fromiter(map(numbers.__getitem__, corpus.words), np.int64, len(corpus))


def _parents(corpus: Corpus, parsed: Parse | None) -> Indices:
    if parsed:
        return parsed.heads
    parents = np.arange(len(corpus)) - 1
    parents[corpus.sentence_bounds[:-1]] = ROOT
    return parents
