"""What a model asks of the tagger that its method learned."""

from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

from numpy.typing import NDArray

from seedner.text.spans import Spans
from seedner.text.tokens import Corpus


@dataclass(frozen=True)
class TaggerState:
    """All of a tagger, as data that loads without running code."""

    config: dict[str, Any]
    """Anything that JSON holds."""
    arrays: dict[str, NDArray[Any]]


class Tagger(Protocol):
    """Labels mentions in context. `methods.catalogue` rebuilds one from its `kind` and its `state()`."""

    kind: ClassVar[str]

    def tag(self, corpus: Corpus, known: Spans) -> Spans:
        """Find and label mentions, in text order and without overlaps. `known` are the lexicon's matches."""

    def classify(self, corpus: Corpus, known: Spans) -> Spans:
        """Label exactly the mentions of `known`, whose scores are 0 where the lexicon lacks the name."""

    def state(self) -> TaggerState: ...
