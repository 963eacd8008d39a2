"""The tagger of `emboot` and `epb`: their promotion classifier, applied to the names of new text."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from seedner.features.closeness import Likeness
from seedner.features.pattern_links import match_patterns, sum_rows
from seedner.features.patterns import Pattern
from seedner.features.word_vectors import EncoderVectors, FileVectors, WordVectors, embed_phrases
from seedner.learners.linear import unit_rows
from seedner.learners.promotion import Classifier, pmi_features
from seedner.model.mentions import MentionClassifier, names_by_document
from seedner.model.tagger import TaggerState, Tagging
from seedner.text.tokens import Corpus, Indices


@dataclass(frozen=True)
class BootstrapTagger(MentionClassifier):
    """Labels a name by its likeness to C pools of names, and by the P pool patterns that match it."""

    kind: ClassVar[str] = "bootstrap"

    pools: list[list[str]]
    pool_vectors: NDArray[np.floating]
    """(names, d) the pools' unit vectors, end to end."""
    patterns: list[Pattern]
    pmi: NDArray[np.floating]
    """(P, C)"""
    source: WordVectors
    classifier: Classifier
    """Over the K labels and OTHER."""

    def guess(self, corpus: Corpus, mentions: Indices) -> Tagging:
        first, groups = names_by_document(corpus, mentions)
        spelled = [" ".join(text.split()) for text in corpus.spell(mentions[first])]
        distinct, of_group = np.unique(np.array(spelled, object), return_inverse=True)
        likeness = Likeness(
            list(distinct), unit_rows(embed_phrases(self.source, list(distinct))), len(self.pools)
        )
        vectors = np.split(self.pool_vectors, np.cumsum([len(names) for names in self.pools]))
        for pool, names in enumerate(self.pools):
            likeness.add(pool, names, vectors[pool])
        links = sum_rows(match_patterns(corpus, mentions, self.patterns), groups, len(first)) > 0
        features = np.hstack([likeness.features()[of_group], pmi_features(links, self.pmi)])
        chances = self.classifier.probabilities(features)[groups]
        return Tagging(mentions, chances.argmax(axis=1), chances.max(axis=1))

    def state(self) -> TaggerState:
        config: dict[str, object] = {"pools": self.pools, "patterns": list(map(str, self.patterns))}
        arrays = {"pool_vectors": self.pool_vectors, "pmi": self.pmi, **vars(self.classifier)}
        if isinstance(self.source, FileVectors):
            config["words"], arrays["word_vectors"] = self.source.words, self.source.table
        else:
            config["encoder"], config["revision"] = self.source.name, self.source.revision
            arrays["centre"] = self.source.centre
        return TaggerState(config, arrays)


def from_state(state: TaggerState) -> BootstrapTagger:
    """Undo `BootstrapTagger.state`."""
    config, arrays = state.config, state.arrays
    source: WordVectors
    if "words" in config:
        source = FileVectors(config["words"], arrays["word_vectors"])
    else:
        source = EncoderVectors(config["encoder"], config["revision"], arrays["centre"])
    patterns = list(map(Pattern.parse, config["patterns"]))
    classifier = Classifier(arrays["weights"], arrays["intercept"])
    return BootstrapTagger(
        config["pools"], arrays["pool_vectors"], patterns, arrays["pmi"], source, classifier
    )
