"""The question engine: a model's candidate names, in the order in which to ask about them."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from seedner.active.acquisition import probabilities_of, rank_names
from seedner.active.sentences import Sentence, sentences_in
from seedner.api import Model
from seedner.errors import InputError, some
from seedner.model.candidate_stats import CandidateStats, example_places, read_candidate_stats
from seedner.model.lexicon import Lookup
from seedner.model.mention_classifier import add_candidates
from seedner.model.working_cache import TrainingInput, read_input
from seedner.records import OTHER
from seedner.text.matching import Matcher, name_key, tidy_name
from seedner.text.names import group_names
from seedner.text.tokens import tokenise

_UNLISTED = 0.3
"""OTHER's score for a candidate that is not in the lexicon, where a method scores only those that are."""


@dataclass(frozen=True)
class Question:
    """A name that is worth an answer."""

    name: str
    guess: str
    """The label that the model leans to, or OTHER."""
    score: float
    """How sure it is of that, from 0 to 1."""
    count: int
    sentences: tuple[Sentence, ...]


class QuestionRanker:
    """Ranks as far as it is asked to, and remembers the order."""

    def __init__(self, model: Model) -> None:
        source = read_input(model.cache)
        self._texts, self._labels = source.texts, [*model.labels, OTHER]
        self._stats = stats = read_candidate_stats(model) or _stats_by_lexicon(model, source)
        self._probabilities = probabilities_of(stats)
        self._keys = list(map(name_key, stats.names))
        settled = Matcher(entry.name for entry in model.lexicon if entry.origin == "seed")
        # An answer holds for "Turkey" and "turkey" alike, so only the commoner is asked about.
        commonest = {self._keys[row]: row for row in np.argsort(stats.uses, kind="stable").tolist()}
        askable = np.zeros(len(stats.names), bool)
        askable[[row for row in commonest.values() if settled.lookup(stats.names[row]) is None]] = True
        askable &= stats.taught < 0
        self._ranked: list[int] = []
        self._rest = rank_names(stats, askable)

    def ask(self, count: int, closed: Container[str], label: str | None = None) -> list[Question]:
        """The best questions on names whose keys are not `closed`, and that lean to `label` if to any."""
        if not isinstance(count, int) or count < 0:
            raise InputError(f"the count {count!r} must be a whole number, 0 or more")
        keys, ranked = self._keys, chain(self._ranked[:], self._rank_on())
        rows = (row for row in ranked if keys[row] not in closed and keys[row].lower() not in closed)
        if label is not None:
            own = [known.casefold() for known in self._labels[:-1]]
            if label.casefold() not in own:
                raise InputError(f"{label!r:.60} is not a label; the model has {some(self._labels[:-1], 20)}")
            probabilities = self._probabilities[:, :-1]
            leans = probabilities[:, own.index(label.casefold())] == probabilities.max(1)
            rows = (row for row in rows if leans[row])
        return [self._question(row) for row in islice(rows, min(count, len(self._keys)))]

    def _rank_on(self) -> Iterator[int]:
        for row in self._rest:
            self._ranked.append(row)
            yield row

    def _question(self, row: int) -> Question:
        stats, best = self._stats, int(self._probabilities[row].argmax())
        return Question(
            tidy_name(stats.names[row]),
            self._labels[best],
            round(float(self._probabilities[row, best]), 2),
            int(stats.counts[row]),
            tuple(sentences_in(self._texts, stats.places[row].tolist())),
        )


def question_rows(questions: Sequence[Question], shown: int = 3) -> Iterator[Sequence[object]]:
    """A sheet to fill in."""
    yield "name", "answer", "corrected", "guess", "count", *(f"sentence {n + 1}" for n in range(shown))
    for question in questions:
        sentences = [*map(str, question.sentences), *[None] * shown][:shown]
        yield question.name, None, None, question.guess, question.count, *sentences


def _stats_by_lexicon(model: Model, source: TrainingInput) -> CandidateStats:
    """For a method that keeps none: the lexicon's names and the other candidates, with no vectors."""
    corpus, lookup, other = tokenise(source.texts), Lookup(model.lexicon, model.labels), len(model.labels)
    known = lookup.label(*lookup.match(corpus, source.given), keep_unknown=source.given is not None)
    if source.given is None:
        from seedner.nn.mention_detection import find_candidates

        known = add_candidates(known, find_candidates(corpus))
    names = group_names(corpus, known.mentions)
    listed = known.scores > 0
    scores = np.zeros((len(names), other + 1), np.float32)
    scores[names.of_mention, np.where(listed, known.labels, other)] = np.where(
        listed, known.scores, _UNLISTED
    )
    return CandidateStats(
        names.spellings,
        names.counts,
        names.counts.astype(np.float32),
        scores,
        np.zeros(scores.shape, np.int32),
        np.full(len(names), -1),
        np.zeros((len(names), 0), np.float32),
        example_places(corpus, names, np.ones(len(listed), bool)),
    )
