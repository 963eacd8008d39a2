"""Every labelled name, and what the lexicon says of the mentions in a text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from seedner.arrays import Indices, Mask
from seedner.model.precedence import Origin
from seedner.records import OTHER
from seedner.text.matching import Matcher, name_key
from seedner.text.ranges import totals
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus

EntryOrigin = Literal["seed", "answer", "learned"]

_ORIGINS = {"learned": Origin.LEARNED_NAME, "seed": Origin.SEED, "answer": Origin.ANSWER}
_UNDECIDED = -1
LOWER = "\t"
"""Starts the `case_key` of a name in lower case."""


@dataclass(frozen=True, slots=True)
class Entry:
    """One row of the lexicon."""

    name: str
    label: str
    score: float
    count: int
    origin: EntryOrigin = "learned"
    id: str | None = None
    any_case: bool = False
    """Whether the user typed it in lower case, and only the corpus gave it a capital."""


def case_key(name: str) -> str:
    """Give `name_key`, but keep lower case apart, since "basil" need not have the label of "Basil"."""
    return LOWER * name.islower() + name_key(name)


def learned_score(score: float) -> float:
    """Round a score as it is saved. Users are told that a learned name scores below 1."""
    return round(min(max(float(score), 0.0), 0.999), 4)


class Lookup:
    """Entries, ready to match.

    A name matches in any case, but if it is listed both in lower case and with a capital, each takes the
    mentions that are written so. Where several entries are spelled alike, an answer goes before a seed,
    and a seed before a learned name. If the foremost disagree on the label, the name is left to context.
    """

    def __init__(self, entries: Sequence[Entry], labels: Sequence[str]) -> None:
        self.entries, self.matcher = entries, Matcher(entry.name for entry in entries)
        self._all_labels = [*labels, OTHER]
        numbers = {label: number for number, label in enumerate(self._all_labels)}
        # One more row, the last, stands for any name that is not listed.
        self._labels = np.array([*(numbers[entry.label] for entry in entries), _UNDECIDED])
        self._scores = np.array([*(entry.score for entry in entries), 0.0])
        self._origins = np.array([*(_ORIGINS[entry.origin] for entry in entries), Origin.TAGGER])
        self._capitalised = np.array([*(e.name != e.name.lower() and not e.any_case for e in entries), False])
        self._ids: dict[tuple[int, str], str] = {}
        foremost = [[-1] * (len(entries) + 1) for _ in range(2)]
        for row, (first, entry) in enumerate(zip(self.matcher.firsts, entries, strict=True)):
            if entry.id is not None:
                self._ids.setdefault((first, entry.label), entry.id)
            best = foremost[entry.name.islower()][first]
            if best < 0 or self._origins[row] > self._origins[best]:
                foremost[entry.name.islower()][first] = row
            elif self._origins[row] == self._origins[best] and self._labels[row] != self._labels[best]:
                self._labels[best] = _UNDECIDED
        rows = np.array(foremost)
        self._rows = np.where(rows < 0, rows[::-1], rows)
        """(2, E + 1) by a name's first row, the row that labels it with a capital, and in lower case."""

    def match(self, corpus: Corpus, given: Indices | None = None) -> tuple[Indices, Indices]:
        """Give (M, 2) mentions, found or `given`, and (M,) the rows that label them; -1 if none does."""
        if given is None:
            mentions, firsts = self.matcher.find(corpus)
        else:
            spellings = corpus.spell(mentions := given)
            rows = {text: self.matcher.lookup(text) for text in set(spellings)}
            firsts = np.array([-1 if rows[text] is None else rows[text] for text in spellings], np.int64)
        lower = np.zeros(len(firsts), np.int64)
        if (self._rows[0, firsts] != self._rows[1, firsts]).any():
            lower += totals(_capitals(corpus), mentions) == 0
        return mentions, self._rows[lower, firsts]

    def row_of(self, text: str) -> int | None:
        """Find the row that labels a whole text."""
        first = self.matcher.lookup(text)
        return None if first is None else int(self._rows[int(text.islower()), first])

    def label(self, mentions: Indices, rows: Indices, *, keep_unknown: bool = False) -> Spans:
        """Label what `match` found. Names without one label are dropped, or kept with a score of 0."""
        known = self._labels[rows] != _UNDECIDED
        rows = np.where(known, rows, -1)
        labels = np.where(known, self._labels[rows], len(self._all_labels) - 1)
        spans = Spans(mentions, labels, self._scores[rows], self._origins[rows])
        return spans if keep_unknown else spans[known]

    def lost_capital(self, corpus: Corpus, mentions: Indices, rows: Indices) -> Mask:
        """Mark the mentions in lower case of names listed with a capital, in sentences that have capitals."""
        capitals = _capitals(corpus)
        lost = self._capitalised[rows] & (totals(capitals, mentions) == 0)
        if lost.any():
            after = np.searchsorted(bounds := corpus.sentence_bounds, mentions[:, 0], side="right")
            lost &= totals(capitals, np.column_stack([bounds[after - 1], bounds[after]])) > 0
        return lost

    def settled_labels(self) -> list[str | None]:
        """For each entry, give the label that its spelling takes, or `None` if that is left to context."""
        lower = np.array([entry.name.islower() for entry in self.entries], np.int64)
        numbers = self._labels[self._rows[lower, self.matcher.firsts]].tolist()
        return [None if number == _UNDECIDED else self._all_labels[number] for number in numbers]

    def identifier(self, text: str, label: str) -> str | None:
        """Find the ID of the entry that has this name and this label."""
        row = self.matcher.lookup(text) if self._ids else None
        return None if row is None else self._ids.get((row, label))


def _capitals(corpus: Corpus) -> Mask:
    return corpus.where(lambda word: word != word.lower())
