"""From a network's logits for tokens to labelled spans, guided by the lexicon."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from seedner.arrays import Floats, Indices, Mask, softmax
from seedner.model.abbreviations import follow_abbreviations
from seedner.model.precedence import is_typed
from seedner.text.matching import name_key
from seedner.text.ranges import means, members, runs, totals
from seedner.text.spans import Spans
from seedner.text.tokens import BLANK_LINE, Corpus

_LEAST_LINK = -0.5
_SLOPE, _EXACT_SPAN = 0.47, -0.65
"""From a tagger's logits to those of being right, as fitted on six development sets."""
_JOINERS = frozenset("-–/,:;、，")
"""No name starts or ends with one of these."""


@dataclass(frozen=True)
class Senses:
    """When a match in the lexicon may be another word that is spelled the same."""

    homonyms: Mapping[str, int] = field(default_factory=dict)
    """The keys and labels of seeds that have a second meaning in the corpus."""
    proper_labels: Sequence[int] = ()
    """Labels of proper names."""

    def common_words(self, corpus: Corpus, known: Spans) -> Mask:
        """(M,) whether a proper name matched one word in lower case, in a sentence that has capitals."""
        first, last = known.mentions.T
        common = np.isin(known.labels, self.proper_labels) & (last - first == 1)
        common &= corpus.where(lambda word: word.islower() and word.isalpha())[first]
        if common.any():
            bounds = corpus.sentence_bounds
            after = np.searchsorted(bounds, first, side="right")
            sentences = np.column_stack([bounds[after - 1], bounds[after]])
            common &= totals(corpus.where(lambda word: word != word.lower()), sentences) > 0
        return common

    def obeyed(self, corpus: Corpus, known: Spans) -> Spans:
        """The matches of names that the user typed, bar those that may have another sense."""
        return known[self.is_obeyed(corpus, known)]

    def is_obeyed(self, corpus: Corpus, known: Spans) -> Mask:
        typed = np.flatnonzero(is_typed(known))
        typed = typed[~self.common_words(corpus, known[typed])]
        obeyed = np.zeros(len(known.labels), bool)
        obeyed[typed] = True
        if self.homonyms:
            senses = [self.homonyms.get(name_key(text), -1) for text in corpus.spell(known.mentions[typed])]
            obeyed[typed] = known.labels[typed] != senses
        return obeyed


def decode_spans(corpus: Corpus, logits: Floats, links: Floats, known: Spans, bonus: float) -> Spans:
    """Spans from the (N, K + 1) logits of labels and the (N,) ones of continuing a name, which are spent.

    A match in the lexicon adds `bonus` times its score to both.
    """
    sizes = known.mentions[:, 1] - known.mentions[:, 0]
    logits[members(known.mentions), np.repeat(known.labels, sizes)] += np.repeat(bonus * known.scores, sizes)
    links[members(known.mentions + np.array([1, 0]))] += np.repeat(bonus * known.scores, sizes - 1)
    probabilities = softmax(logits)
    inside = probabilities[:, -1] < 0.5
    units = runs(inside & np.roll(inside, 1) & (links > _LEAST_LINK) & (corpus.gaps != BLANK_LINE))
    units = units[inside[units[:, 0]]]
    units = units[totals(corpus.lettered, units) > 0]
    units += corpus.where(_JOINERS.__contains__)[units - np.array([0, 1])] * [1, -1]
    shares = means(probabilities, units)[:, :-1]
    probabilities = shares.max(1) * _whole(links, units)
    return follow_abbreviations(
        corpus, Spans(units, shares.argmax(1), _calibrated(probabilities, _EXACT_SPAN))
    )


def _whole(links: Floats, spans: Indices) -> Floats:
    """(M,) the probability that each span holds together and is cut off at both ends."""
    edges = np.append(links, -np.inf)[spans]
    inner = totals(np.logaddexp(0, -links), spans + np.array([1, 0]))
    return np.asarray(np.exp(-np.logaddexp(0, edges).sum(1) - inner))


def _calibrated(probabilities: Floats, shift: float) -> Floats:
    """A tagger learns from its pseudo-labels, so it is far surer than it is right."""
    probabilities = probabilities.astype(np.float64).clip(1e-3, 1 - 1e-4)
    return np.asarray(1 / (1 + np.exp(-shift) * (1 / probabilities - 1) ** _SLOPE))


def classify_spans(logits: Floats, known: Spans, obeyed: Mask, bonus: float) -> Spans:
    """Labels for exactly the mentions of `known`, from their tokens' (N, K + 1) logits."""
    own = means(logits, known.mentions)
    own[np.arange(len(own)), known.labels] += bonus * known.scores
    probabilities = softmax(own)
    return known.where(
        obeyed, Spans(known.mentions, probabilities.argmax(1), _calibrated(probabilities.max(1), 0))
    )
