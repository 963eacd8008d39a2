"""From a network's log odds for tokens to labelled spans, guided by the lexicon."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from seedner.model.abbreviations import follow_abbreviations
from seedner.model.tagger import Tagging
from seedner.text.matching import name_key
from seedner.text.ranges import first_fit, members, runs, totals
from seedner.text.tokens import BLANK_LINE, Corpus, Indices

Floats = NDArray[np.floating]

_LEAST_LINK = -0.5
_SLOPE, _EXACT_SPAN = 0.47, -0.65
"""From a tagger's log odds to those of being right, as fitted on six development sets."""
_JOINERS = frozenset("-–/,:;、，")
"""No name starts or ends with one of these."""


@dataclass(frozen=True)
class Senses:
    """When a match in the lexicon may be another word that is spelled the same."""

    homonyms: Mapping[str, int] = field(default_factory=dict)
    """The keys and labels of seeds that have a second meaning in the corpus."""
    proper_labels: Sequence[int] = ()
    """Labels of proper names."""

    def common_words(self, corpus: Corpus, known: Tagging) -> NDArray[np.bool_]:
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

    def obeyed(self, corpus: Corpus, known: Tagging) -> Tagging:
        """The matches of names that the user typed, bar those that may have another sense."""
        return known[self.is_obeyed(corpus, known)]

    def is_obeyed(self, corpus: Corpus, known: Tagging) -> NDArray[np.bool_]:
        typed = np.flatnonzero(known.scores == 1)
        typed = typed[~self.common_words(corpus, known[typed])]
        obeyed = np.zeros(len(known.labels), bool)
        obeyed[typed] = True
        if self.homonyms:
            senses = [self.homonyms.get(name_key(text), -1) for text in corpus.spell(known.mentions[typed])]
            obeyed[typed] = known.labels[typed] != senses
        return obeyed


def read_spans(corpus: Corpus, odds: Floats, links: Floats, known: Tagging, bonus: float) -> Tagging:
    """Spans from the (N, K + 1) log odds of labels and the (N,) ones of continuing a name, which are spent.

    A match in the lexicon adds `bonus` times its score to both.
    """
    sizes = known.mentions[:, 1] - known.mentions[:, 0]
    odds[members(known.mentions), np.repeat(known.labels, sizes)] += np.repeat(bonus * known.scores, sizes)
    links[members(known.mentions + np.array([1, 0]))] += np.repeat(bonus * known.scores, sizes - 1)
    chances = softmax(odds)
    inside = chances[:, -1] < 0.5
    units = runs(inside & np.roll(inside, 1) & (links > _LEAST_LINK) & (corpus.gaps != BLANK_LINE))
    units = units[inside[units[:, 0]]]
    units = units[totals(corpus.lettered, units) > 0]
    units += corpus.where(_JOINERS.__contains__)[units - np.array([0, 1])] * [1, -1]
    shares = means(chances, units)[:, :-1]
    chances = shares.max(1) * _whole(links, units)
    return follow_abbreviations(corpus, Tagging(units, shares.argmax(1), _calibrated(chances, _EXACT_SPAN)))


def _whole(links: Floats, spans: Indices) -> Floats:
    """(M,) the chance that each span holds together and is cut off at both ends."""
    edges = np.append(links, -np.inf)[spans]
    inner = totals(np.logaddexp(0, -links), spans + np.array([1, 0]))
    return np.asarray(np.exp(-np.logaddexp(0, edges).sum(1) - inner))


def _calibrated(chances: Floats, shift: float) -> Floats:
    """A tagger learns from its own method's marks, so it is far surer than it is right."""
    chances = chances.astype(np.float64).clip(1e-3, 1 - 1e-4)
    return np.asarray(1 / (1 + np.exp(-shift) * (1 / chances - 1) ** _SLOPE))


def judge_spans(odds: Floats, known: Tagging, obeyed: NDArray[np.bool_], bonus: float) -> Tagging:
    """Labels for exactly the mentions of `known`, from their tokens' (N, K + 1) log odds."""
    own = means(odds, known.mentions)
    own[np.arange(len(own)), known.labels] += bonus * known.scores
    chances = softmax(own)
    labels = np.where(obeyed, known.labels, chances.argmax(1))
    return Tagging(known.mentions, labels, np.where(obeyed, 1, _calibrated(chances.max(1), 0)))


def prefer_longer(both: Tagging) -> Tagging:
    """Without overlaps, in text order. "Germany" gives way to "West Germany"; of equals, the first stays."""
    both = both[np.argsort(both.mentions[:, 0] - both.mentions[:, 1], kind="stable")]
    return both[first_fit(both.mentions)]


def softmax(odds: Floats) -> Floats:
    """Along each row. SciPy has it too, but takes longer to import than a page takes to tag."""
    columns = np.ascontiguousarray(odds.T)
    weights = np.exp(columns - columns.max(0))
    return (weights / sum(weights)).T


def means(rows: Floats, ranges: Indices) -> Floats:
    """(M, d) the mean of (N, d) rows over each of (M, 2) ranges, none of them empty."""
    sizes = ranges[:, 1] - ranges[:, 0]
    return np.add.reduceat(rows[members(ranges)], np.cumsum(sizes) - sizes) / sizes[:, None]
