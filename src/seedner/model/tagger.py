"""What a model asks of whatever its method learned."""

from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray

from seedner.text.tokens import Corpus, Indices


@dataclass(frozen=True)
class Tagging:
    """M mentions with a label each."""

    mentions: Indices
    """(M, 2) token ranges."""
    labels: Indices
    """(M,) positions in the model's K labels; K itself stands for OTHER."""
    scores: NDArray[np.floating]
    """(M,) between 0 and 1."""

    @classmethod
    def empty(cls) -> "Tagging":
        return cls(np.zeros((0, 2), np.int64), np.zeros(0, np.int64), np.zeros(0))

    def __getitem__(self, rows: Indices | NDArray[np.bool_]) -> "Tagging":
        return Tagging(self.mentions[rows], self.labels[rows], self.scores[rows])

    def __add__(self, other: "Tagging") -> "Tagging":
        return Tagging(
            *(np.concatenate(pair) for pair in zip(vars(self).values(), vars(other).values(), strict=True))
        )


@dataclass(frozen=True)
class TaggerState:
    """All of a tagger, as data that loads without running code."""

    config: dict[str, Any]
    """Anything that JSON holds."""
    arrays: dict[str, NDArray[Any]]


class Tagger(Protocol):
    """Labels mentions in context. Its class also has `from_state(state)`, which undoes `state()`."""

    kind: ClassVar[str]

    def tag(self, corpus: Corpus, known: Tagging) -> Tagging:
        """Find and label mentions, in text order and without overlaps. `known` are the lexicon's matches."""

    def classify(self, corpus: Corpus, known: Tagging) -> Tagging:
        """Label exactly the mentions of `known`, whose scores are 0 where the lexicon lacks the name."""

    def state(self) -> TaggerState: ...
