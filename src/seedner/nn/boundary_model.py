"""The boundary model: where names start and end, learned from spans without their labels."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from scipy.special import expit, softmax

from seedner.encoder.encoder import ENGLISH, Encoder, Vectors, load_encoder
from seedner.nn.token_network import TokenNetwork, Tokens
from seedner.text.language import is_english
from seedner.text.shapes import token_shapes
from seedner.text.tokens import BLANK_LINE, Corpus

WEIGHTS = Path(__file__).parent / "weights"

Language = Literal["english", "multilingual"]
ENCODERS: dict[Language, tuple[str, str]] = {
    "english": (ENGLISH, "e8c3b32edf5434bc2275fc9bab85f82640a19130"),
    "multilingual": ("google-bert/bert-base-multilingual-cased", "3f076fdb1ab68d5b2880cb87a0886f315b8146f8"),
}
"""The encoder and the revision that each set of weights was trained on."""

NEVER = -20.0
"""The logits of a link that cannot be."""

LINK, NAMED, NOUN, ADJECTIVE, NUMBER, OTHER_WORD = range(6)
"""The model's outputs: two logits, then a softmax over parts of speech."""


@dataclass(frozen=True)
class Boundaries:
    """What the model says of N tokens."""

    links: NDArray[np.float32]
    """(N,) the logits that a token belongs to the same name as the one before it."""
    named: NDArray[np.float32]
    """(N,) the probability that it lies in a name of any kind."""
    parts: NDArray[np.float32]
    """(N, 4) the probabilities that it is a noun, an adjective, a number or another word."""
    kinship: NDArray[np.float32]
    """(N,) the cosine of its vector with the one before. The encoder draws one name's words together."""


def network_input(corpus: Corpus, vectors: Vectors) -> Tokens:
    """What the boundary model sees."""
    return Tokens(vectors, token_shapes(corpus), corpus.gaps != BLANK_LINE)


def find_boundaries(tokens: Tokens, language: Language) -> Boundaries:
    """Apply the shipped weights to vectors from that language's own encoder."""
    network = _network(language)
    logits = network.predict(tokens)
    links = np.where(tokens.joined, logits[:, LINK], np.float32(NEVER))
    return Boundaries(
        links, expit(logits[:, NAMED]), softmax(logits[:, NOUN:], axis=1), network.cosines(tokens)
    )


def language_of(corpus: Corpus) -> Language:
    return "english" if is_english(corpus) else "multilingual"


def boundary_encoder(language: Language) -> Encoder:
    return load_encoder(*ENCODERS[language])


@cache
def _network(language: Language) -> TokenNetwork:
    return TokenNetwork.from_arrays(load_file(WEIGHTS / f"{language}.safetensors"))
