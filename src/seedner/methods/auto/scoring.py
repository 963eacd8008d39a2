"""The learned scorer: for every candidate and label, the probability that it is exactly such a name.

It was trained on simulated tasks from other corpora, and serves ten seeds, long lists and answers alike.
"""

from collections.abc import Mapping
from functools import cache

import numpy as np
from safetensors.numpy import load_file

from seedner.arrays import Floats, sigmoid
from seedner.methods.auto.bootstrap_features import bootstrap_features
from seedner.methods.auto.candidates import Candidates
from seedner.methods.auto.seed_clusters import split_kinds
from seedner.methods.auto.seed_features import FeatureTable, KnownNames, seed_features
from seedner.methods.auto.type_transfer import BorrowedTypes, TypeInventory, borrow_types
from seedner.nn.perceptron import Perceptron
from seedner.nn.subwords import WEIGHTS

_HOPELESS = 0.004
"""A name whose mentions all score below this for a label is not scored for it again."""


class Bootstrap:
    """One task on its way through the rounds. `table` is what the next round scores."""

    def __init__(self, candidates: Candidates, known: KnownNames, borrowed: BorrowedTypes) -> None:
        self.candidates, self.known, self._borrowed = candidates, known, borrowed
        self._names = seed_features(candidates, known, borrowed)
        self.probabilities: Floats | None = None
        """(M, L) after the first round."""

    def table(self) -> FeatureTable:
        """Describe names for the first round, and mentions for each later one."""
        if self.probabilities is None:
            return self._names
        return bootstrap_features(
            self.candidates, self.known, self._borrowed, self._names, self.probabilities
        )

    def advance(self, score: Perceptron) -> Floats:
        candidates, table = self.candidates, self.table()
        of_mention, first = candidates.names.of_mention, self.probabilities is None
        found = np.zeros((len(candidates.names if first else of_mention), self.known.label_count), np.float32)
        found[table.rows, table.labels] = scores = sigmoid(score(table.features)[:, 0])
        best = found
        if first:
            # A name's probability is shared among its mentions by how well their edges fit.
            usual = candidates.mass / candidates.names.counts
            found = (found[of_mention] * (candidates.spans.exact / usual[of_mention])[:, None]).clip(max=1)
        else:
            best = np.zeros((len(candidates.names), found.shape[1]), np.float32)
            np.maximum.at(best, (of_mention[table.rows], table.labels), scores)
        names = self._names
        listed = self.known.labels[names.rows] == names.labels
        self._names = names[(best[names.rows, names.labels] > _HOPELESS) | listed]
        self.probabilities = found / np.maximum(found.sum(1, keepdims=True), 1)
        return self.probabilities


def score_candidates(
    candidates: Candidates, known: KnownNames, label_vectors: Floats, types: TypeInventory
) -> list[Floats]:
    """Give the (M, L) probabilities after each round. A label without any seed scores zero."""
    kinds, owners = split_kinds(candidates.embeddings.joint, known)
    task = Bootstrap(candidates, kinds, borrow_types(candidates, kinds.labels, label_vectors[owners], types))
    columns = np.eye(known.label_count, dtype=np.float32)[owners]
    # The scorer may doubt a seed, but a name that the user answered or blocked takes no other label.
    settled = known.answered | (known.labels == known.label_count)
    allowed = np.where(settled[:, None], known.one_hot, 1)[candidates.names.of_mention]
    return [task.advance(score) @ columns * allowed for score in shipped_rounds()]


def rounds_from(arrays: Mapping[str, Floats]) -> list[Perceptron]:
    """Read arrays whose names start with their round's number and a slash."""
    rounds: dict[str, dict[str, Floats]] = {}
    for name, array in sorted(arrays.items()):
        rounds.setdefault(name.partition("/")[0], {})[name.partition("/")[2]] = array
    return list(map(Perceptron.from_arrays, rounds.values()))


@cache
def shipped_rounds() -> list[Perceptron]:
    return rounds_from(load_file(WEIGHTS / "scorer.safetensors"))
