"""The boundary model that needs no encoder: where names lie, whatever their labels."""

from dataclasses import dataclass
from functools import cache
from itertools import count, filterfalse
from threading import Lock

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from seedner.arrays import Indices
from seedner.nn.outputs import CONTINUES, PROPER, WORD_OUTPUTS, constrain, likeliest_spans
from seedner.nn.subwords import WEIGHTS, load_subwords, token_layout
from seedner.nn.word_network import WordNetwork
from seedner.text.ranges import runs
from seedner.text.tokens import Corpus

_MIGHT = -2.0
_MOST_WORDS = 200_000
"""How many words' states are remembered."""


class WordModel:
    """A network over words, applied to text."""

    def __init__(self, language: str, network: WordNetwork) -> None:
        self.language, self.network = language, network
        self._rows: dict[str, int] = {}
        self._states = np.empty((_MOST_WORDS, network.arrays["gaps"].shape[1]), np.float32)
        self._lock = Lock()

    def __reduce__(self) -> tuple[type, tuple[str, WordNetwork]]:
        return WordModel, (self.language, self.network)

    def logits(self, corpus: Corpus) -> NDArray[np.float32]:
        """(N, outputs) for at least one token."""
        types, of_token = corpus.types
        states = [self._recall(types[start : start + 10_000]) for start in range(0, len(types), 10_000)]
        logits = self.network.predict(np.concatenate(states), token_layout(corpus, of_token))
        constrain(logits[:, CONTINUES], corpus)
        return logits

    def proposals(self, corpus: Corpus) -> "SpanProposals":
        return SpanProposals(corpus, self.logits(corpus)[:, :WORD_OUTPUTS])

    def _recall(self, words: list[str]) -> NDArray[np.float32]:
        with self._lock:
            if len(self._rows) + len(words) > _MOST_WORDS:
                self._rows.clear()
            if new := list(filterfalse(self._rows.__contains__, words)):
                used = len(self._rows)
                self._states[used : used + len(new)] = self.network.states(
                    load_subwords(self.language).describe(new)
                )
                self._rows.update(zip(new, count(used)))
            return self._states[list(map(self._rows.__getitem__, words))]


@dataclass(frozen=True)
class SpanProposals:
    """What the boundary model says of N tokens."""

    corpus: Corpus
    logits: NDArray[np.float32]
    """(N, 3)"""

    def candidates(self, *, nouns: bool) -> Indices:
        """(M, 2) linked runs that look like proper names or, with `nouns`, end in a noun. In text order."""
        return likeliest_spans(self.logits, self.corpus.lettered, nouns=nouns)

    def words(self, *, nouns: bool) -> Indices:
        """(M, 2) single words, with any hyphens inside them. With `nouns`, only those that might be one."""
        corpus = self.corpus
        words = runs(corpus.glued | np.roll(corpus.glued, 1))
        keep = corpus.lettered[words[:, 0]]
        return words[keep & (self.logits[words[:, 1] - 1, PROPER:].max(1) > _MIGHT)] if nouns else words[keep]


@cache
def shipped_word_model(language: str) -> WordModel:
    """Load the model as it ships, before it has seen the user's corpus."""
    return WordModel(language, WordNetwork(load_file(WEIGHTS / f"{language}-words.safetensors")))
