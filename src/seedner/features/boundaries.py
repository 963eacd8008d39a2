"""The boundary model: where names start and end, learned from spans without their labels."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from scipy.special import expit, softmax

from seedner.features.encoder import Vectors
from seedner.features.shapes import token_shapes
from seedner.learners.network import TokenNetwork, Tokens
from seedner.text.tokens import BLANK_LINE, Corpus

WEIGHTS = Path(__file__).parent / "weights"

LINK, NAMED, NOUN, ADJECTIVE, NUMBER, OTHER_WORD = range(6)
"""The model's outputs: two logits, then a softmax over parts of speech."""


@dataclass(frozen=True)
class Boundaries:
    """What the model says of N tokens."""

    links: NDArray[np.float32]
    """(N,) the log odds that a token belongs to the same name as the one before it."""
    named: NDArray[np.float32]
    """(N,) the chance that it lies in a name of any kind."""
    parts: NDArray[np.float32]
    """(N, 4) the chances that it is a noun, an adjective, a number or another word."""


def describe_tokens(corpus: Corpus, vectors: Vectors) -> Tokens:
    """The boundary model's input."""
    return Tokens(vectors, token_shapes(corpus), corpus.gaps != BLANK_LINE)


def find_boundaries(tokens: Tokens) -> Boundaries:
    """Apply the shipped weights."""
    logits = _network().predict(tokens)
    links = np.where(tokens.joined, logits[:, LINK], np.float32(-20))
    return Boundaries(links, expit(logits[:, NAMED]), softmax(logits[:, NOUN:], axis=1))


@cache
def _network() -> TokenNetwork:
    return TokenNetwork.from_arrays(load_file(WEIGHTS / "english.safetensors"))
