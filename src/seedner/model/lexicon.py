"""Every labelled name, and what the lexicon says of the mentions in a text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from seedner.model.tagger import Tagging
from seedner.records import OTHER
from seedner.text.matching import Matcher
from seedner.text.tokens import Corpus, Indices

Origin = Literal["seed", "answer", "learned"]

_PRECEDENCE = {"learned": 0, "seed": 1, "answer": 2}
_UNDECIDED = -1


@dataclass(frozen=True, slots=True)
class Entry:
    """One row of the lexicon."""

    name: str
    label: str
    score: float
    count: int
    origin: Origin = "learned"
    id: str | None = None


def learned_score(score: float) -> float:
    """As it is saved. Exactly 1 is kept for the names that the user typed."""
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
        self._ids: dict[tuple[int, str], str] = {}
        ranks: dict[int, int] = {}
        for row, (first, entry) in enumerate(zip(self.matcher.firsts, entries, strict=True)):
            if entry.id is not None:
                self._ids.setdefault((first, entry.label), entry.id)
            if first == row:
                continue
            rank, leading = _PRECEDENCE[entry.origin], ranks.get(first, _PRECEDENCE[entries[first].origin])
            if rank > leading:
                ranks[first], self._labels[first], self._scores[first] = rank, self._labels[row], entry.score
            elif rank == leading and self._labels[row] != self._labels[first]:
                self._labels[first] = _UNDECIDED

    def match(self, corpus: Corpus, given: Indices | None = None) -> tuple[Indices, Indices]:
        """(M, 2) mentions, found or `given`, and (M,) their names' first rows; -1 for a name not listed."""
        if given is None:
            return self.matcher.find(corpus)
        spellings = corpus.spell(given)
        rows = {text: self.matcher.lookup(text) for text in set(spellings)}
        return given, np.array([-1 if rows[text] is None else rows[text] for text in spellings], np.int64)

    def label(self, mentions: Indices, rows: Indices, *, keep_unknown: bool = False) -> Tagging:
        """What `match` found, labelled. Names without one label are dropped, or kept with a score of 0."""
        labels, scores = self._labels[rows], self._scores[rows]
        known = labels != _UNDECIDED
        if keep_unknown:
            other = len(self._all_labels) - 1
            return Tagging(mentions, np.where(known, labels, other), np.where(known, scores, 0.0))
        return Tagging(mentions[known], labels[known], scores[known])

    def settled_labels(self) -> list[str | None]:
        """For each entry, the label that its name takes, or `None` if that is left to context."""
        numbers = self._labels[self.matcher.firsts].tolist()
        return [None if number == _UNDECIDED else self._all_labels[number] for number in numbers]

    def identifier(self, text: str, label: str) -> str | None:
        """The ID of the entry that has this name and this label."""
        row = self.matcher.lookup(text) if self._ids else None
        return None if row is None else self._ids.get((row, label))
