"""From a token network's logits to labelled spans, guided by the lexicon."""

from dataclasses import dataclass

import numpy as np

from seedner.arrays import Floats, Indices, softmax
from seedner.model.abbreviations import follow_abbreviations
from seedner.text.ranges import means, members, runs, totals
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus

_LEAST_CONTINUATION, _SURE_CONTINUATION = -0.5, 2.0
_JOINERS = frozenset("-–/,:;、，")
"""No name starts or ends with one of these."""


@dataclass(frozen=True)
class Decoder:
    """How a network's logits are read."""

    bonus: float
    """What a match in the lexicon adds to its label's logit and to its continuations, times its score."""
    slope: float = 1.0
    shift: float = 0.0
    """With the slope, Platt's scaling: a network taught by pseudo-labels is surer than it is right."""

    def find(self, corpus: Corpus, logits: Floats, continuations: Floats, known: Spans) -> Spans:
        """Cut spans from the (N, K + 1) logits of labels and the (N,) ones of continuing. Both are spent."""
        sizes = np.diff(known.mentions)[:, 0]
        logits[members(known.mentions), np.repeat(known.labels, sizes)] += np.repeat(
            self.bonus * known.scores, sizes
        )
        continuations[members(known.mentions + np.array([1, 0]))] += np.repeat(
            self.bonus * known.scores, sizes - 1
        )
        # Tokens that surely belong together, as those of a code do, are in a name as a whole or not at all.
        atoms = runs(continuations > _SURE_CONTINUATION)
        atoms, letters = atoms[np.diff(atoms)[:, 0] > 1], (corpus.ends - corpus.starts)[:, None]
        pooled = means(logits * letters, atoms) / means(letters.astype(np.float32), atoms)
        logits[members(atoms)] = np.repeat(pooled, np.diff(atoms)[:, 0], axis=0)
        probabilities = softmax(logits)
        inside = probabilities[:, -1] < 0.5
        units = runs(inside & np.roll(inside, 1) & (continuations > _LEAST_CONTINUATION))
        units = units[inside[units[:, 0]] & (totals(corpus.lettered, units) > 0)]
        units += corpus.where(_JOINERS.__contains__)[units - np.array([0, 1])] * [1, -1]
        shares = means(probabilities, units)[:, :-1]
        scores = self._calibrated(shares.max(1) * _whole(continuations, units))
        return follow_abbreviations(corpus, Spans(units, shares.argmax(1), scores))

    def classify(self, logits: Floats, known: Spans) -> Spans:
        """Label exactly the mentions of `known`, from their tokens' (N, K + 1) logits."""
        own = means(logits, known.mentions)
        own[np.arange(len(own)), known.labels] += self.bonus * known.scores
        probabilities = softmax(own)
        return Spans(known.mentions, probabilities.argmax(1), self._calibrated(probabilities.max(1)))

    def _calibrated(self, probabilities: Floats) -> Floats:
        bounded = probabilities.astype(np.float64).clip(1e-3, 1 - 1e-4)
        return np.asarray(1 / (1 + np.exp(-self.shift) * (1 / bounded - 1) ** self.slope))


def _whole(continuations: Floats, spans: Indices) -> Floats:
    """Give the (M,) probability that each span holds together and is cut off at both ends."""
    edges = np.append(continuations, -np.inf)[spans]
    inner = totals(np.logaddexp(0, -continuations), spans + np.array([1, 0]))
    return np.asarray(np.exp(-np.logaddexp(0, edges).sum(1) - inner))
