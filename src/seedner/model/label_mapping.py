"""The labels that a model has, against those that its taggers learned."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from seedner.arrays import Indices
from seedner.model.parts import StoredTagger
from seedner.model.tagger import Tagger
from seedner.records import OTHER
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus


def label_numbers(some: Sequence[str], among: Sequence[str]) -> Indices:
    """Give each of some labels, and then OTHER, its number among others; that of OTHER where it has none."""
    numbers = {label: among.index(label) for label in among if label != OTHER}
    return np.array([numbers.get(label, len(among)) for label in [*some, OTHER]])


@dataclass(frozen=True)
class MappedTagger:
    """A tagger whose `outputs` are not the model's `labels`, one for one."""

    tagger: Tagger | StoredTagger
    outputs: Sequence[str]
    labels: Sequence[str]

    def tag(self, corpus: Corpus, known: Spans) -> Spans:
        return self._outward(self.tagger.tag(corpus, self._inward(known)))

    def classify(self, corpus: Corpus, known: Spans) -> Spans:
        return self._outward(self.tagger.classify(corpus, self._inward(known)))

    def _inward(self, spans: Spans) -> Spans:
        return replace(spans, labels=label_numbers(self.labels, self.outputs)[spans.labels])

    def _outward(self, spans: Spans) -> Spans:
        return replace(spans, labels=label_numbers(self.outputs, self.labels)[spans.labels])
