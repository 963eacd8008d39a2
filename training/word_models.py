"""The weights of the fast and rules modes: vectors of subwords, and a boundary model over them."""

from collections.abc import Sequence

import numpy as np
import torch
from span_encoders import Encoded
from torch.nn.functional import binary_cross_entropy_with_logits

from seedner.arrays import principal_axes
from seedner.encoder.hub import MULTILINGUAL_BERT, fetch
from seedner.nn.featurizer import ENCODERS, Featurizer
from seedner.nn.outputs import WORD_OUTPUTS
from seedner.nn.subwords import UNIT, load_subwords, token_layout
from seedner.nn.word_training import first_weights, train_word_network
from seedner.text.tokens import tokenise

SUBWORD_ENCODERS = {
    "english": ENCODERS["english"],
    "multilingual": (MULTILINGUAL_BERT, None),
}
DIMENSIONS = {"english": 96, "multilingual": 40}
LAYERS = 4
_MOST_TOKENS = 30_000
"""Of each corpus."""


def subword_vectors(language: str) -> dict[str, np.ndarray]:
    """Encode each subword alone. Saved models pin these by checksum, so they are made once and for all."""
    checkpoint = fetch(*SUBWORD_ENCODERS[language])
    tokenizer, network = checkpoint.tokenizer(), checkpoint.network(LAYERS, torch.device("cpu"))
    first, last = tokenizer.encode("").ids
    subwords = range(tokenizer.get_vocab_size())
    batches = (
        [(first, subword, last) for subword in subwords[start : start + 1024]] for start in subwords[::1024]
    )
    states = torch.stack([own[1] for batch in batches for own in network(batch)]).float()
    rows = ((states - states.mean(0)) / states.std(0)).numpy()
    axes, squares = principal_axes(rows, DIMENSIONS[language])
    vectors = rows @ axes / squares**0.25  # Half whitened, so that the lesser axes survive rounding.
    vocabulary = "\n".join(map(tokenizer.id_to_token, subwords))
    return {
        "vocabulary": np.frombuffer(vocabulary.encode(), np.uint8),
        "vectors": np.rint(vectors * UNIT / vectors.std()).clip(-127, 127).astype(np.int8),
    }


def train_word_model(
    language: str, featurizer: Featurizer, parts: Sequence[Encoded], steps: int
) -> dict[str, np.ndarray]:
    """Distil the span encoder's first token outputs."""
    texts, logits = [], []
    for part in parts:
        whole = part.labelled.corpus
        own = tokenise(whole.texts[: np.searchsorted(whole.document_bounds, _MOST_TOKENS)])
        texts += own.texts
        logits.append(featurizer.tokens(own, [part.vectors[: len(own)]]).logits)
    corpus = tokenise(texts)
    targets = torch.from_numpy(np.concatenate(logits)[:, :WORD_OUTPUTS]).sigmoid()
    types, of_token = corpus.types
    words, weights = load_subwords(language).describe(types), torch.tensor([2.0, 1.0, 1.0])
    return train_word_network(
        first_weights(words, WORD_OUTPUTS, random_state=0),
        words,
        token_layout(corpus, of_token),
        lambda own, rows: binary_cross_entropy_with_logits(own, targets[rows], weights),
        steps=steps,
        interest=np.ones(len(corpus)),
        random_state=0,
    ).arrays
