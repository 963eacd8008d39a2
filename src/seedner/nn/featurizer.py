"""From text to the span encoder's view of its tokens and its candidate spans, with no labels."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from seedner.arrays import Floats, Indices, sigmoid
from seedner.encoder.encoder import load_encoder
from seedner.encoder.hub import ENGLISH, MULTILINGUAL, PINNED
from seedner.nn.outputs import CERTAIN, CONTINUES, NAMED, constrain, enumerate_spans
from seedner.nn.span_encoder import EXACT, SpanEncoder
from seedner.nn.subwords import WEIGHTS
from seedner.progress import Progress, silent
from seedner.text.ranges import means, overlapping, rows_of
from seedner.text.shapes import (
    DIGITS,
    GLUED,
    HAS_DIGIT,
    IN_LOWER_CASE,
    LOWER,
    MIXED,
    OPENS_SENTENCE,
    SINGLE,
    SYMBOL,
    TITLE,
    UPPER,
    token_features,
)
from seedner.text.tokens import BLANK_LINE, Corpus

ENCODERS = {"english": (ENGLISH, PINNED[ENGLISH][0]), "multilingual": (MULTILINGUAL, PINNED[MULTILINGUAL][0])}
"""The encoder and the revision that each shipped span encoder was trained on."""

_LEAST_EXACT = -5.0
_GIVEN = 4.0
"""The logit that the edges of a mention given by the user are right."""


@dataclass(frozen=True)
class TokenFeatures:
    """N tokens."""

    corpus: Corpus
    vectors: Floats
    """(N, d) from the encoder that the user chose."""
    shapes: Floats
    states: Floats
    logits: Floats
    """(N, TOKEN_OUTPUTS)"""


@dataclass(frozen=True)
class SpanFeatures:
    """M distinct spans, sorted, which may overlap."""

    mentions: Indices
    states: Floats
    form: Floats
    """(M, F) how each is written and bounded. The first columns are the span encoder's logits, over 4."""

    @property
    def exact(self) -> Floats:
        """(M,) the probability that its edges are those of a name, if it is one."""
        return sigmoid(4 * self.form[:, EXACT].astype(np.float32))


@dataclass(frozen=True)
class Featurizer:
    """A span encoder, the encoder that it was trained on, and the one whose vectors describe names."""

    network: SpanEncoder
    own_encoder: tuple[str, str | None]
    encoder: tuple[str, str | None]

    @classmethod
    def shipped(cls, language: str, encoder: str | None = None) -> "Featurizer":
        """Use the language's own encoder throughout, unless the user names another."""
        own = ENCODERS[language]
        chosen = own if encoder is None else ((loaded := load_encoder(encoder)).name, loaded.revision)
        return cls(_shipped_network(language), own, chosen)

    def encode(self, corpus: Corpus, progress: Progress = silent) -> list[Floats]:
        """Give (N, d) vectors from the span encoder's own encoder, and from the user's if that is another."""
        encoders = dict.fromkeys([self.own_encoder, self.encoder])
        return [load_encoder(*encoder).encode(corpus, progress) for encoder in encoders]

    def tokens(self, corpus: Corpus, encoded: list[Floats]) -> TokenFeatures:
        shapes = token_features(corpus)
        states, logits = self.network.read_tokens(encoded[0], shapes, corpus.gaps != BLANK_LINE)
        constrain(logits[:, CONTINUES], corpus)
        return TokenFeatures(corpus, encoded[-1], shapes, states, logits)

    def spans(self, tokens: TokenFeatures, listed: Indices, given: Indices | None = None) -> SpanFeatures:
        """Propose candidates. The (S, 2) `listed` are among them, and `given` ones displace others."""
        proposed = np.concatenate([enumerate_spans(tokens.logits), listed])
        if given is not None:
            proposed, listed = np.concatenate([proposed[~overlapping(proposed, given)], given]), given
        mentions = np.column_stack(np.divmod(np.unique(proposed @ [1 << 32, 1]), 1 << 32))
        states, logits = self.network.read_spans(tokens.states, mentions)
        sure = np.isin(np.arange(len(mentions)), rows_of(listed, mentions))
        if given is not None:
            logits[sure] = np.maximum(logits[sure], _GIVEN)
        kept = sure | (logits[:, EXACT] > _LEAST_EXACT)
        return SpanFeatures(mentions[kept], states[kept], _form(tokens, mentions[kept], logits[kept]))

    def state(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        """Give JSON and arrays. A model carries its span encoder, so no release can change its tags."""
        return {"own_encoder": self.own_encoder, "encoder": self.encoder}, self.network.arrays()

    @classmethod
    def from_state(cls, config: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> "Featurizer":
        own, chosen = ((name, revision) for name, revision in (config["own_encoder"], config["encoder"]))
        return cls(SpanEncoder.from_arrays(arrays), own, chosen)


@cache
def _shipped_network(language: str) -> SpanEncoder:
    return SpanEncoder.from_arrays(load_file(WEIGHTS / f"{language}-spans.safetensors"))


def _form(tokens: TokenFeatures, mentions: Indices, logits: Floats) -> Floats:
    """Describe each span by its edges, its words' parts of speech and case, and its neighbours."""
    first, after = mentions.T
    last, sizes = after - 1, after - first
    continuations = np.append(tokens.logits[:, CONTINUES], -CERTAIN).clip(-8, 8)
    inner = (
        np.minimum.reduceat(continuations, (mentions + np.array([1, 0])).ravel())[::2] if len(first) else 8
    )
    words = np.column_stack([sigmoid(tokens.logits[:, CONTINUES + 1 :]), tokens.shapes]).astype(np.float32)
    shape = tokens.logits.shape[1] - 1
    joined = np.append(tokens.corpus.gaps != BLANK_LINE, False)
    outside = [*range(NAMED + 2), shape + TITLE, shape + SYMBOL, shape + GLUED]
    within = [0, NAMED - 1, *(shape + n for n in (LOWER, TITLE, UPPER, MIXED, HAS_DIGIT, DIGITS, SYMBOL))]
    columns = [
        logits.clip(-8, 8) / 4,
        np.log(sizes),
        means(words[:, within], mentions),
        words[last][:, [*range(1, shape), shape + LOWER, shape + SINGLE]],
        words[first][:, [*range(1, shape), shape + LOWER, shape + OPENS_SENTENCE, shape + IN_LOWER_CASE]],
        np.column_stack([continuations[first], continuations[after], np.where(sizes > 1, inner, 8)]) / 4,
        words[first - 1][:, outside] * joined[first, None],
        words[after % len(words)][:, outside] * joined[after, None],
    ]
    return np.column_stack(columns).astype(np.float16)
