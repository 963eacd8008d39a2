"""The tagger of `pu` and `svm`: a linear classifier of mentions, on Grave's features."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from seedner.arrays import Floats, Indices
from seedner.methods.grave.hmm import HiddenMarkovModel
from seedner.methods.grave.sparse_features import feature_matrix, mention_features
from seedner.methods.grave.syntax import Parse, parse, proper_noun_runs
from seedner.methods.grave.word_classes import WordClasses
from seedner.model.lexicon import Entry, Lookup
from seedner.model.mention_classifier import MentionClassifier, add_candidates, fill_in
from seedner.model.tagger import TaggerState
from seedner.text.legal_forms import without_legal_suffix
from seedner.text.matching import name_key
from seedner.text.names import names_by_document
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus

_CONFIG = ("labels", "pipeline", "window", "ancestors", "cues", "names", "stems")
_ARRAYS = ("cue_weights", "class_weights", "intercept", "name_scores")


class Stems:
    """Seeds that match a whole mention once both have lost their legal suffixes."""

    def __init__(self, seeds: list[list[str]], labels: list[str]) -> None:
        """`seeds` are pairs of a name and a label. A stem that two labels share matches nothing."""
        self._lookup = Lookup(
            [Entry(without_legal_suffix(name), label, 1.0, 0) for name, label in seeds], labels
        )

    def labels(self, corpus: Corpus, mentions: Indices) -> Indices:
        """(M,) the label of each mention's seed, or -1."""
        spelled = corpus.spell(mentions)
        found = {text: self._lookup.matcher.lookup(without_legal_suffix(text)) for text in set(spelled)}
        rows = np.array([-1 if found[text] is None else found[text] for text in spelled], np.int64)
        known = self._lookup.label(mentions, rows, keep_unknown=True)
        return np.where(known.scores > 0, known.labels, -1)


@dataclass(frozen=True)
class LinearTagger(MentionClassifier):
    """Scores K labels and OTHER, on a scale where 1 is a seed's match and 0 a sure miss."""

    kind: ClassVar[str] = "linear"

    labels: list[str]
    pipeline: str | None
    """The spaCy pipeline that it was learned with, if any."""
    window: int
    ancestors: int
    cues: list[str]
    cue_weights: Floats
    """(cues, K + 1)"""
    classes: WordClasses
    class_weights: Floats
    """(RC, K + 1)"""
    intercept: Floats
    names: list[str]
    """The keys of the corpus's names."""
    name_scores: Floats
    """(names, K + 1) the scores of their classes over the whole corpus, which says more than one text."""
    stems: list[list[str]]
    """The seeds, as `Stems` takes them, if their matches are fixed."""

    def tag(self, corpus: Corpus, known: Spans) -> Spans:
        if not self.pipeline:
            return super().tag(corpus, known)
        parsed = parse(corpus, self.pipeline)
        merged = add_candidates(known, proper_noun_runs(corpus, parsed))
        return fill_in(merged, lambda: self._guess(corpus, merged.mentions, parsed))

    def guess(self, corpus: Corpus, mentions: Indices) -> Spans:
        return self._guess(corpus, mentions, parse(corpus, self.pipeline) if self.pipeline else None)

    def _guess(self, corpus: Corpus, mentions: Indices, parsed: Parse | None) -> Spans:
        first, groups = names_by_document(corpus, mentions)
        of_classes = self.classes.describe(corpus, parsed, mentions, groups) @ self.class_weights
        rows = np.array([self._rows.get(name_key(text), -1) for text in corpus.spell(mentions[first])])
        of_classes[rows >= 0] = self.name_scores[rows[rows >= 0]]
        cues = feature_matrix(
            mention_features(corpus, mentions, parsed, self.window, self.ancestors), self.cues
        )
        scores = cues @ self.cue_weights + of_classes[groups] + self.intercept
        seeded = self._stems.labels(corpus, mentions)
        labels = np.where(seeded >= 0, seeded, scores.argmax(axis=1))
        return Spans(mentions, labels, np.where(seeded >= 0, 1, scores.max(axis=1)))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.names)}

    @cached_property
    def _stems(self) -> Stems:
        return Stems(self.stems, self.labels)

    def state(self) -> TaggerState:
        config: dict[str, Any] = {name: getattr(self, name) for name in _CONFIG}
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        for number, model in enumerate(self.classes.models):
            arrays[f"transitions.{number}"], arrays[f"emissions.{number}"] = (
                model.transitions,
                model.emissions,
            )
        return TaggerState(
            {**config, "words": self.classes.vocabulary, "models": len(self.classes.models)}, arrays
        )


def from_state(state: TaggerState) -> LinearTagger:
    """Undo `LinearTagger.state`."""
    config, arrays = state.config, state.arrays
    models = [
        HiddenMarkovModel(arrays[f"transitions.{n}"], arrays[f"emissions.{n}"])
        for n in range(config["models"])
    ]
    parts: dict[str, Any] = {name: config[name] for name in _CONFIG}
    parts.update((name, arrays[name]) for name in _ARRAYS)
    return LinearTagger(classes=WordClasses(config["words"], models), **parts)
