"""A hidden Markov model of word classes on a forest (Grave, Obozinski and Bach 2014), fitted by online EM.

A token's class depends on its parent's, and its word on its class. A sentence's chain is a forest too.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from seedner.arrays import Floats, Indices
from seedner.methods.grave.jit import kernel

_BATCH_TOKENS = 20_000
_SMOOTHING = 1e-3
"""Added to every expected count, so that no sentence of new text is impossible."""


@dataclass(frozen=True)
class HiddenMarkovModel:
    """C classes over V words. `parents` below is (N,), and negative for a root."""

    transitions: Floats
    """(C + 1, C) P(class | parent's class); the last row is for roots."""
    emissions: Floats
    """(V, C) P(word | class)."""

    def posteriors(self, words: Indices, parents: Indices, wanted: Indices) -> Floats:
        """(len(wanted), C) the distribution of the class of each wanted token, given its whole tree."""
        found = np.zeros((len(wanted), self.emissions.shape[1]), np.float32)
        for low, high in _batches(parents):
            here = (low <= wanted) & (wanted < high)
            if here.any():
                found[here] = self.expect(words[low:high], parents[low:high] - low)[0][wanted[here] - low]
        return found

    def expect(self, words: Indices, parents: Indices) -> tuple[Floats, Floats]:
        """The E step: (N, C) posteriors and (C + 1, C) expected transitions."""
        below = self.emissions[words]
        posteriors, above = _sum_product(below, parents, self.transitions)
        pairs = (above.T @ below) * self.transitions[:-1]
        return posteriors, np.vstack([pairs, posteriors[parents < 0].sum(axis=0)])


def fit_hmm(
    words: Indices,
    parents: Indices,
    word_count: int,
    *,
    classes: int,
    epochs: int,
    random_state: int,
) -> HiddenMarkovModel:
    """Fit to N tokens, given as their words' numbers and their parents' positions."""
    rng = np.random.default_rng(random_state)
    start = _cluster_words(words, parents, word_count, classes, random_state)
    frequency = np.bincount(words, minlength=word_count)[:, None]
    emitted = (frequency * (0.9 * (start[:, None] == np.arange(classes)) + 0.1 / classes)).astype(np.float32)
    moved = np.zeros((classes + 1, classes), np.float32)
    np.add.at(moved, (np.where(parents < 0, classes, start[words[parents]]), start[words]), 1)
    moved += 0.1 * moved.mean()
    batches = _batches(parents)
    for _ in range(epochs):
        for low, high in rng.permutation(batches):
            some = words[low:high]
            posteriors, pairs = _normalised(moved, emitted).expect(some, parents[low:high] - low)
            # Stepwise EM whose memory is one pass over the corpus, so that rare words are not forgotten.
            kept = np.float32(1 - len(some) / len(words))
            moved = kept * moved + pairs
            ones = np.ones(len(some), np.float32)
            of_word = sparse.csr_array((ones, (some, np.arange(len(some)))), (word_count, len(some)))
            emitted = kept * emitted + of_word @ posteriors
    return _normalised(moved, emitted)


def _normalised(moved: Floats, emitted: Floats) -> HiddenMarkovModel:
    moved, emitted = moved + np.float32(_SMOOTHING), emitted + np.float32(_SMOOTHING)
    return HiddenMarkovModel(moved / moved.sum(axis=1, keepdims=True), emitted / emitted.sum(axis=0))


def _batches(parents: Indices) -> list[tuple[int, int]]:
    """Ranges of about _BATCH_TOKENS tokens that no edge leaves."""
    children = np.flatnonzero(parents >= 0)
    crossing = np.zeros(len(parents) + 1, np.int64)
    np.add.at(crossing, np.minimum(children, parents[children]) + 1, 1)
    np.add.at(crossing, np.maximum(children, parents[children]) + 1, -1)
    clear = np.flatnonzero(np.cumsum(crossing) == 0)
    cuts = np.unique([*clear[np.searchsorted(clear, range(0, len(parents), _BATCH_TOKENS))], len(parents)])
    return list(zip(cuts[:-1].tolist(), cuts[1:].tolist(), strict=True))


def _cluster_words(
    words: Indices, parents: Indices, word_count: int, classes: int, random_state: int
) -> Indices:
    """(V,) a first class for each word, by k-means on its neighbours: EM from random ends in poor optima."""
    from sklearn.cluster import KMeans
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    children = np.flatnonzero(parents >= 0)
    if word_count <= classes or not len(children):
        return np.arange(word_count) % classes
    edges = (np.ones(len(children)), (words[children], words[parents[children]]))
    counts = sparse.csr_array(edges, (word_count, word_count)).sqrt()
    neighbours = normalize(sparse.hstack([normalize(counts), normalize(counts.T)]))
    left, scales, _ = randomized_svd(neighbours, classes, random_state=random_state)
    points = normalize(left * np.sqrt(scales))
    clusters = min(classes, len(np.unique(points.round(3), axis=0)))
    weights = np.sqrt(np.bincount(words, minlength=word_count) + 1)
    return KMeans(clusters, n_init=1, random_state=random_state).fit_predict(points, sample_weight=weights)


@kernel(fastmath=True, error_model="numpy")
def _sum_product(below: Floats, parents: Indices, transitions: Floats) -> tuple[Floats, Floats]:
    """Turn (N, C) emissions into each subtree's likelihood, in place; return posteriors and `above`.

    The joint posterior of a token's class k and its parent's j is above[j] · transitions[j, k] · below[k].
    """
    size, classes = below.shape
    transposed = np.ascontiguousarray(transitions[:-1].T)
    waiting = np.zeros(size, np.int64)
    for parent in parents:
        if parent >= 0:
            waiting[parent] += 1
    order = [token for token in range(size) if waiting[token] == 0]
    above = np.zeros_like(below)
    for at in range(size):
        token = order[at]
        _rescale(below[token])
        parent = parents[token]
        if parent >= 0:
            _add_product(above[token], below[token], transposed)
            below[parent] *= above[token]
            _rescale(below[parent])
            waiting[parent] -= 1
            if waiting[parent] == 0:
                order.append(parent)
    posteriors = np.zeros_like(below)
    for token in order[::-1]:
        parent = parents[token]
        if parent < 0:
            posteriors[token] = transitions[-1]
        else:
            for j in range(classes):
                above[token, j] = posteriors[parent, j] / above[token, j]
            _add_product(posteriors[token], above[token], transitions)
        posteriors[token] *= below[token]
        _rescale(posteriors[token])
    return posteriors, above


@kernel(fastmath=True, error_model="numpy")
def _rescale(probabilities: Floats) -> None:
    """Make them sum to one, and keep them clear of subnormal numbers, which are slow."""
    total = probabilities.sum()
    for k in range(len(probabilities)):
        probabilities[k] = max(probabilities[k] / total, np.float32(1e-14))


@kernel(fastmath=True)
def _add_product(out: Floats, vector: Floats, matrix: Floats) -> None:
    for j in range(len(vector)):
        scale, row = vector[j], matrix[j]
        for k in range(len(out)):
            out[k] += scale * row[k]
