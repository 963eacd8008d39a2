"""The tagger of `emboot` and `epb`: their promotion classifier, applied to the names of new text."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from seedner.arrays import Floats, Indices, unit_rows
from seedner.methods.emboot.pool_similarity import NameSimilarity
from seedner.methods.emboot.promotion import Classifier, pmi_features
from seedner.methods.emboot.word_vectors import EncoderVectors, FileVectors, WordVectors, embed_phrases
from seedner.model.mention_classifier import MentionClassifier
from seedner.model.tagger import TaggerState
from seedner.rules.pattern_matrix import match_patterns, sum_rows
from seedner.rules.patterns import Pattern
from seedner.text.names import names_by_document
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus


@dataclass(frozen=True)
class BootstrapTagger(MentionClassifier):
    """Labels a name by its similarity to C pools of names, and by the P pool patterns that match it."""

    kind: ClassVar[str] = "bootstrap"

    pools: list[list[str]]
    pool_vectors: Floats
    """(names, d) the pools' unit vectors, end to end."""
    patterns: list[Pattern]
    pmi: Floats
    """(P, C)"""
    source: WordVectors
    classifier: Classifier
    """Over the K labels and OTHER."""

    def guess(self, corpus: Corpus, mentions: Indices) -> Spans:
        first, groups = names_by_document(corpus, mentions)
        spelled = [" ".join(text.split()) for text in corpus.spell(mentions[first])]
        distinct, of_group = np.unique(np.array(spelled, object), return_inverse=True)
        similarity = NameSimilarity(
            list(distinct), unit_rows(embed_phrases(self.source, list(distinct))), len(self.pools)
        )
        vectors = np.split(self.pool_vectors, np.cumsum([len(names) for names in self.pools]))
        for pool, names in enumerate(self.pools):
            similarity.add(pool, names, vectors[pool])
        links = sum_rows(match_patterns(corpus, mentions, self.patterns), groups, len(first)) > 0
        features = np.hstack([similarity.features()[of_group], pmi_features(links, self.pmi)])
        probabilities = self.classifier.probabilities(features)[groups]
        return Spans(mentions, probabilities.argmax(axis=1), probabilities.max(axis=1))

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
