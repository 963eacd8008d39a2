"""Explicit pattern-based bootstrapping: Emboot without its custom embeddings."""

from dataclasses import dataclass, field, replace

import numpy as np

from seedner.arrays import Floats, unit_rows
from seedner.encoder.references import WORD_VECTORS
from seedner.methods.emboot.bootstrap_loop import Bootstrapper, bootstrap
from seedner.methods.emboot.pool_similarity import NameSimilarity
from seedner.methods.emboot.pools import PoolOptions, Pools
from seedner.methods.emboot.promotion import (
    UNPOOLED,
    Classifier,
    centroid_softmax,
    fit_classifier,
    pmi_features,
)
from seedner.methods.emboot.promotion_tagger import BootstrapTagger
from seedner.methods.emboot.word_vectors import WordVectors, embed_phrases, encoder_vectors, read_vectors
from seedner.methods.options import within
from seedner.methods.task import Learned, Task


@dataclass(frozen=True, kw_only=True)
class EpbOptions(PoolOptions):
    """The settings of `epb`."""

    vectors: str | None = None
    """A word2vec or GloVe text file. Without one, word vectors come from the encoder."""
    penalty: float = field(default=10.0, metadata=within(1e-6))
    """The weight of the promotion classifier's L2 penalty."""


class Epb(Bootstrapper):
    """Promotes names with a classifier on edit distance, pattern PMI and pretrained vectors."""

    def __init__(self, pools: Pools, options: EpbOptions) -> None:
        super().__init__(pools)
        task, spellings = pools.task, pools.names.spellings
        self._penalty = options.penalty
        self._rng = np.random.default_rng(task.settings.random_state)
        task.progress("Looking up word vectors", 0, 1)
        self._source: WordVectors
        if options.vectors:
            self._source = read_vectors(WORD_VECTORS.locate(options.vectors), task.corpus.words)
        else:
            self._source = encoder_vectors(task.settings.encoder, spellings)
        self._pretrained = embed_phrases(self._source, spellings)
        task.progress("Looking up word vectors", 1, 1)
        self._similarity = NameSimilarity(spellings, unit_rows(self._pretrained), len(pools))
        self._compared = np.zeros(len(spellings), bool)

    def grow(self) -> None:
        self.pools.promote_patterns()
        features = self.features()
        probabilities = self._fit(features).probabilities(features)[:, : len(self.pools)]
        self.pools.promote_names(probabilities)

    def features(self) -> Floats:
        """(E, features) the promotion classifier's view of every name."""
        return self._portable_features()

    def rule_weights(self) -> Floats:
        pools = self.pools
        rows = np.flatnonzero(pools.of_pattern != UNPOOLED)
        vectors = np.zeros((len(pools.patterns), self._pretrained.shape[1]), np.float32)
        if len(rows):
            phrases = [" ".join(pools.patterns[row].left + pools.patterns[row].right) for row in rows]
            vectors[rows] = embed_phrases(self._source, phrases)
        return self._weigh(vectors, self._pretrained)

    def learned(self) -> Learned:
        pools = self.pools
        rows = np.flatnonzero(pools.of_pattern != UNPOOLED)
        tagger = BootstrapTagger(
            [[pools.names.spellings[row] for row in members] for members in pools.members()],
            unit_rows(self._pretrained[np.concatenate(pools.members())]),
            [pools.patterns[row] for row in rows],
            pools.pooled_pmi()[rows],
            self._source,
            self._fit(self._portable_features()),
        )
        return replace(super().learned(), tagger=tagger)

    def _portable_features(self) -> Floats:
        """Those that a name in new text has too."""
        pools = self.pools
        for pool, members in enumerate(pools.members()):
            new = members[~self._compared[members]]
            self._similarity.add(
                pool, [pools.names.spellings[row] for row in new], unit_rows(self._pretrained[new]), new
            )
            self._compared[new] = True
        return np.hstack([self._similarity.features(), pmi_features(pools.links, pools.pooled_pmi())])

    def _fit(self, features: Floats) -> Classifier:
        pools = self.pools
        classes, other = pools.of_name.copy(), len(pools.task.labels)
        filled = [len(members) for members in pools.members() if len(members)]
        # The paper's mentions all have a label. Candidates from raw text need not, and a lone label has
        # nothing to be told from, so there a sample of the unpooled names stands for OTHER.
        if pools.task.given is None or len(filled) == 1:
            free = self._rng.permutation(np.flatnonzero(classes == UNPOOLED))
            classes[free[: round(np.mean(filled))]] = other
        taught = classes != UNPOOLED
        return fit_classifier(features[taught], classes[taught], other + 1, self._penalty)

    def _weigh(self, patterns: Floats, names: Floats) -> Floats:
        """(P, C) the decision list's weights, from (P, d) and (E, d) vectors."""
        centroids = [names[members].sum(axis=0) for members in self.pools.members()]
        # A softmax over one label would weigh every rule alike.
        rest = [names.sum(axis=0)] if len(centroids) == 1 else []
        return centroid_softmax(patterns, np.array(centroids + rest))[:, : len(centroids)]


def learn(task: Task) -> Learned:
    """Grow the pools with the promotion classifier."""
    return bootstrap(task, EpbOptions, Epb)
