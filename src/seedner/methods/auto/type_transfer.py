"""What the training corpora's own types say, where a label is like one of them.

Ten countries do not show whether a label is COUNTRY or LOCATION. Its name does, so each label borrows the
classifiers of the training types that fit its seeds, once with regard to its name and once without.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import torch
from safetensors.numpy import load_file

from seedner.arrays import Floats, Indices, sigmoid, softmax, unit_rows
from seedner.encoder.encoder import average_ranges, load_encoder
from seedner.methods.auto.candidates import Candidates
from seedner.nn.featurizer import Featurizer
from seedner.nn.subwords import WEIGHTS
from seedner.text.tokens import tokenise

_BY_SEEDS, _BY_NAME = 12.0, 14.0
"""Inverse temperatures of the attention over types: for the seeds' probability, and the names' cosine."""
_MOST_SEEDS = 300


@dataclass(frozen=True)
class TypeInventory:
    """T types of the training corpora, fine and coarse."""

    weights: Floats
    """(WIDTH, T) logistic regressions on the span encoder's states."""
    biases: Floats
    names: Floats
    """(T, d) as `embed_labels` gives them."""


@dataclass(frozen=True)
class BorrowedTypes:
    """Two opinions for each of L labels: by its seeds alone, and by its name too."""

    probabilities: Floats
    """(2, M, L) for each candidate."""
    fit: Floats
    """(3, L) each opinion's mean probability for the seeds, and how like its types' names the label's is."""


def embed_labels(featurizer: Featurizer, labels: Sequence[str]) -> Floats:
    """Give (L, d) vectors of labels read as plain words: "FileType" and "FILE_TYPE" are "file type"."""
    spaced = (re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", label).strip().lower() for label in labels)
    corpus = tokenise([words or "-" for words in spaced])
    bounds = np.column_stack([corpus.document_bounds[:-1], corpus.document_bounds[1:]])
    vectors = average_ranges(load_encoder(*featurizer.own_encoder).encode(corpus), bounds)
    return np.asarray((vectors - featurizer.network.centre.numpy()) / featurizer.network.spread.numpy())


def borrow_types(
    candidates: Candidates, labels: Indices, names: Floats, types: TypeInventory
) -> BorrowedTypes:
    """`labels` are the (K,) names' known labels, and `names` the (L, d) labels' own vectors."""
    states, fits = candidates.spans.states, []
    for label in range(len(names)):
        pooling = candidates.pooling[np.flatnonzero(labels == label)[:_MOST_SEEDS]]
        own = sigmoid(states[pooling.indices].astype(np.float32) @ types.weights + types.biases)
        fits.append(pooling.data @ own / max(pooling.shape[0], 1))
    fit, centre = np.array(fits), types.names.mean(0, dtype=np.float32)
    alike = unit_rows(names - centre) @ unit_rows(types.names - centre).T
    attention = np.concatenate([softmax(_BY_SEEDS * fit), softmax(_BY_NAME * alike + _BY_SEEDS / 2 * fit)])
    slopes = torch.from_numpy(types.weights @ attention.T).float()
    logits = torch.cat([block.float() @ slopes for block in torch.from_numpy(states).split(8192)]).numpy()
    probabilities = sigmoid(logits + attention @ types.biases).reshape(len(states), 2, -1).transpose(1, 0, 2)
    measures = (
        attention[np.r_[: len(attention), len(names) : len(attention)]] * np.vstack([fit, fit, alike])
    ).sum(1)
    return BorrowedTypes(probabilities.astype(np.float16), measures.reshape(3, -1))


@cache
def shipped_types(language: str) -> TypeInventory:
    return TypeInventory(**load_file(WEIGHTS / f"{language}-types.safetensors"))
