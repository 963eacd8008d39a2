"""Every labelled name, and what the lexicon says of the mentions in a text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from seedner.arrays import Indices
from seedner.model.precedence import Origin
from seedner.records import OTHER
from seedner.text.matching import Matcher
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus

EntryOrigin = Literal["seed", "answer", "learned"]

_ORIGINS = {"learned": Origin.LEARNED_NAME, "seed": Origin.SEED, "answer": Origin.ANSWER}
_UNDECIDED = -1


@dataclass(frozen=True, slots=True)
class Entry:
    """One row of the lexicon."""

    name: str
    label: str
    score: float
    count: int
    origin: EntryOrigin = "learned"
    id: str | None = None


def learned_score(score: float) -> float:
    """Round a score as it is saved. Users are told that a learned name scores below 1."""
    return round(min(max(float(score), 0.0), 0.999), 4)


class Lookup:
    """Entries, ready to match.

    Where several spell one name, an answer goes before a seed, and a seed before a learned name. If the
    foremost disagree on the label, the name is left to context.
    """

    def __init__(self, entries: Sequence[Entry], labels: Sequence[str]) -> None:
        self.matcher = Matcher(entry.name for entry in entries)
        self._all_labels = [*labels, OTHER]
        numbers = {label: number for number, label in enumerate(self._all_labels)}
        # One more row, the last, stands for any name that is not listed.
        self._labels = np.array([*(numbers[entry.label] for entry in entries), _UNDECIDED])
        self._scores = np.array([*(entry.score for entry in entries), 0.0])
        self._origins = np.array([*(_ORIGINS[entry.origin] for entry in entries), Origin.TAGGER])
        self._ids: dict[tuple[int, str], str] = {}
        for row, (first, entry) in enumerate(zip(self.matcher.firsts, entries, strict=True)):
            if entry.id is not None:
                self._ids.setdefault((first, entry.label), entry.id)
            if first == row:
                continue
            if self._origins[row] > self._origins[first]:
                for column in (self._labels, self._scores, self._origins):
                    column[first] = column[row]
            elif self._origins[row] == self._origins[first] and self._labels[row] != self._labels[first]:
                self._labels[first] = _UNDECIDED

    def match(self, corpus: Corpus, given: Indices | None = None) -> tuple[Indices, Indices]:
        """(M, 2) mentions, found or `given`, and (M,) their names' first rows; -1 for a name not listed."""
        if given is None:
            return self.matcher.find(corpus)
        spellings = corpus.spell(given)
        rows = {text: self.matcher.lookup(text) for text in set(spellings)}
        return given, np.array([-1 if rows[text] is None else rows[text] for text in spellings], np.int64)

    def label(self, mentions: Indices, rows: Indices, *, keep_unknown: bool = False) -> Spans:
        """What `match` found, labelled. Names without one label are dropped, or kept with a score of 0."""
        known = self._labels[rows] != _UNDECIDED
        rows = np.where(known, rows, -1)
        labels = np.where(known, self._labels[rows], len(self._all_labels) - 1)
        spans = Spans(mentions, labels, self._scores[rows], self._origins[rows])
        return spans if keep_unknown else spans[known]

    def settled_labels(self) -> list[str | None]:
        """For each entry, the label that its name takes, or `None` if that is left to context."""
        numbers = self._labels[self.matcher.firsts].tolist()
        return [None if number == _UNDECIDED else self._all_labels[number] for number in numbers]

    def identifier(self, text: str, label: str) -> str | None:
        """The ID of the entry that has this name and this label."""
        row = self.matcher.lookup(text) if self._ids else None
        return None if row is None else self._ids.get((row, label))
