"""The boundaries that the user corrected, applied to whatever a tagger found."""

from collections.abc import Sequence

import numpy as np

from seedner.model.answers import Answer
from seedner.model.precedence import Origin, resolve
from seedner.records import OTHER
from seedner.text.matching import Matcher
from seedner.text.ranges import overlapping
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus


class Corrections:
    """Answers that move a name's boundaries."""

    def __init__(self, answers: Sequence[Answer]) -> None:
        self._answers = answers
        self._wrong = Matcher(answer.name for answer in answers)
        self._right = Matcher(answer.corrected or "" for answer in answers)

    def apply(self, corpus: Corpus, found: Spans, labels: Sequence[str]) -> Spans:
        """A span that spells a wrong name gives way to the right one, wherever the text holds that too."""
        if not self._answers or not len(found.mentions):
            return found
        numbers = {label: number for number, label in enumerate([*labels, OTHER])}
        wrong = np.array(
            [-1 if n is None else n for n in map(self._wrong.lookup, corpus.spell(found.mentions))]
        )
        if (wrong < 0).all():
            return found
        mentions, names = self._right.find(corpus)
        both = found
        for row in np.unique(wrong[wrong >= 0]).tolist():
            if (label := self._answers[row].label) in numbers:
                right = mentions[names == self._right.firsts[row]]
                right = right[overlapping(right, found.mentions[wrong == row])]
                moved = Spans(right, np.full(len(right), numbers[label]), np.ones(len(right)))
                both += moved.made_by(Origin.CORRECTION)
        return resolve(both)
