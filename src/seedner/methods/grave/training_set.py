"""What `pu` and `svm` share: positive and unlabelled examples, and the model that a fit on them gives."""

from dataclasses import dataclass, field

import numpy as np

from seedner.arrays import Floats
from seedner.encoder.references import PIPELINE
from seedner.methods.grave.linear_tagger import LinearTagger, Stems
from seedner.methods.grave.sparse_features import feature_matrix, mention_features, repeated_features
from seedner.methods.grave.syntax import is_installed, parse, proper_noun_runs
from seedner.methods.grave.word_classes import learn_word_classes
from seedner.methods.options import within
from seedner.methods.seeded_mentions import seeded_mentions
from seedner.methods.task import Learned, Task
from seedner.model.lexicon import Entry, learned_score
from seedner.rules.pattern_matrix import sum_rows
from seedner.text.matching import name_key
from seedner.text.names import group_names

_ENGLISH = "en_core_web_sm"


@dataclass(frozen=True, kw_only=True)
class FeatureOptions:
    """The settings of Grave's features."""

    pipeline: str | None = _ENGLISH
    """A spaCy pipeline with a parser, by package or folder; `None` for no syntax."""
    window: int = field(default=3, metadata=within(0))
    ancestors: int = field(default=3, metadata=within(0))
    classes: int = field(default=100, metadata=within(2))
    class_models: int = field(default=5, metadata=within(0))
    """Hidden Markov models from different starts, side by side: on a small corpus one alone is erratic."""
    class_epochs: int = field(default=3, metadata=within(0))
    class_scale: float = field(default=2.0, metadata=within(0))
    """The length of a name's vector of classes, where each sparse feature has length 1."""


class TrainingSet:
    """M mentions, their features, and the labels of those that a seed matches."""

    def __init__(self, task: Task, options: FeatureOptions) -> None:
        self._task, self._options, corpus = task, options, task.corpus
        self._pipeline, self._notes = _choose_pipeline(options.pipeline)
        parsed = parse(corpus, self._pipeline, task.progress) if self._pipeline else None
        mentions, exact = seeded_mentions(task, proper_noun_runs(corpus, parsed) if parsed else None)
        self._seeds = [[seed.name, seed.label] for seed in task.seeds]
        self.labels = np.where(exact >= 0, exact, Stems(self._seeds, task.labels).labels(corpus, mentions))
        """(M,) -1 where no seed matches."""
        self.names = group_names(corpus, mentions)
        reach = options.window, options.ancestors
        self._cues = repeated_features(mention_features(corpus, mentions, parsed, *reach))
        self.cues = feature_matrix(mention_features(corpus, mentions, parsed, *reach), self._cues)
        """(M, V) the sparse features."""
        self._classes = learn_word_classes(
            corpus,
            parsed,
            classes=options.classes,
            models=options.class_models,
            epochs=options.class_epochs,
            random_state=task.settings.random_state,
            progress=task.progress,
        )
        self.classes = options.class_scale * self._classes.describe(
            corpus, parsed, mentions, self.names.of_mention
        )
        """(names, RC) the dense features, which all mentions of a name share."""

    def learned(self, weights: Floats, intercept: Floats, *, fixed: bool = True) -> Learned:
        """The model of (V + RC, K + 1) weights. `fixed` says whether seed matches keep their labels."""
        names, options, labels = self.names, self._options, self._task.labels
        cue_weights, class_weights = np.split(weights.astype(np.float32), [len(self._cues)])
        tagger = LinearTagger(
            labels=labels,
            pipeline=self._pipeline,
            window=options.window,
            ancestors=options.ancestors,
            cues=self._cues,
            cue_weights=cue_weights,
            classes=self._classes,
            class_weights=options.class_scale * class_weights,
            intercept=intercept,
            names=list(map(name_key, names.spellings)),
            name_scores=self.classes @ class_weights,
            stems=self._seeds if fixed else [],
        )
        scores = self.cues @ cue_weights + tagger.name_scores[names.of_mention] + intercept
        if fixed:
            scores[self.labels >= 0] = np.eye(len(labels) + 1)[self.labels[self.labels >= 0]]
        means = sum_rows(scores, names.of_mention, len(names)) / names.counts[:, None]
        best, chosen = means.max(axis=1), means.argmax(axis=1)
        entries = [
            Entry(names.spellings[row], labels[chosen[row]], learned_score(best[row]), int(names.counts[row]))
            for row in np.argsort(-best, kind="stable")
            if chosen[row] < len(labels)
        ]
        return Learned(entries, tagger, list(self._notes))


def _choose_pipeline(named: str | None) -> tuple[str | None, list[str]]:
    if named != _ENGLISH:
        return named and PIPELINE.refer_to(named), []
    if is_installed(named):
        return named, [
            f"parsed as English with {named}; for another language, set pipeline to a spaCy pipeline for it"
        ]
    return None, [
        "no spaCy pipeline is installed, so this used the default method's candidates and no syntax; "
        f"for syntax, run: pip install spacy && python -m spacy download {named}"
    ]
