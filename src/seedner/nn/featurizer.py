"""One pass of the encoder over a corpus, and all that follows from it without labels."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from seedner.encoder.encoder import load_encoder
from seedner.nn.boundary_model import (
    Boundaries,
    Language,
    boundary_encoder,
    find_boundaries,
    network_input,
)
from seedner.nn.token_network import Tokens
from seedner.progress import Progress, silent
from seedner.text.tokens import Corpus


@dataclass(frozen=True)
class TokenFeatures:
    """N tokens, described."""

    corpus: Corpus
    tokens: Tokens
    """The tagger's input. Its extras are `token_shapes`, then the boundary model's outputs."""
    boundaries: Boundaries


@dataclass(frozen=True)
class Featurizer:
    """Which boundary weights and which encoder describe a model's text."""

    language: Language
    encoder: str
    revision: str | None

    @classmethod
    def for_language(cls, language: Language, encoder: str | None = None) -> "Featurizer":
        """With the language's own encoder, unless the user names another."""
        chosen = boundary_encoder(language) if encoder is None else load_encoder(encoder)
        return cls(language, chosen.name, chosen.revision)

    def describe(self, corpus: Corpus, progress: Progress = silent) -> TokenFeatures:
        """The boundary weights fit their own encoder only, so any other takes a second pass."""
        encoder, own = load_encoder(self.encoder, self.revision), boundary_encoder(self.language)
        tokens = network_input(corpus, own.encode(corpus, progress))
        boundaries = find_boundaries(tokens, self.language)
        if (encoder.name, encoder.revision) != (own.name, own.revision):
            tokens = replace(tokens, vectors=encoder.encode(corpus, progress))
        links = 2 * expit(boundaries.links / 2)
        extras = [tokens.extras, links, np.roll(links, -1), 2 * boundaries.named, boundaries.parts]
        extras += [4 * boundaries.kinship, 4 * np.roll(boundaries.kinship, -1)]
        return TokenFeatures(
            corpus, replace(tokens, extras=np.column_stack(extras).astype(np.float16)), boundaries
        )
