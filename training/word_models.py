"""The weights of the fast and rules modes: vectors of subwords, and a boundary model over them."""

from collections.abc import Sequence

import numpy as np
import torch
from corpora import Labelled
from span_encoders import Encoded
from taxonomy import coarse_types
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from seedner.arrays import principal_axes
from seedner.encoder.hub import MULTILINGUAL_BERT, fetch
from seedner.nn.featurizer import ENCODERS, Featurizer
from seedner.nn.outputs import WORD_OUTPUTS
from seedner.nn.subwords import UNIT, load_subwords, token_layout
from seedner.nn.word_network import WordNetwork
from seedner.nn.word_training import first_weights, train_word_network, with_more_outputs
from seedner.text.ranges import spread
from seedner.text.tokens import tokenise

SUBWORD_ENCODERS = {
    "english": ENCODERS["english"],
    "multilingual": (MULTILINGUAL_BERT, None),
}
DIMENSIONS = {"english": 96, "multilingual": 40}
LAYERS = 4
_LEAST_MENTIONS = 1000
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
    """Distil the span encoder's first token outputs, then add the corpora's types."""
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
    distilled = train_word_network(
        first_weights(words, WORD_OUTPUTS, random_state=0),
        words,
        token_layout(corpus, of_token),
        lambda own, rows: binary_cross_entropy_with_logits(own, targets[rows], weights),
        steps=steps,
        interest=np.ones(len(corpus)),
        random_state=0,
    )
    return add_types(language, distilled, [part.labelled for part in parts], steps)


def add_types(
    language: str, network: WordNetwork, corpora: Sequence[Labelled], steps: int
) -> dict[str, np.ndarray]:
    """Learn each name's coarse type too, while keeping the outputs as they are.

    The types' own outputs are then dropped. They leave their trace in the states, from which a user's fast
    tagger starts, so that it can tell a person from a firm that it has never seen.
    """
    corpus = tokenise([text for labelled in corpora for text in labelled.corpus.texts])
    vocabulary, of_token = corpus.types
    words, layout = load_subwords(language).describe(vocabulary), token_layout(corpus, of_token)
    targets = torch.from_numpy(network.predict(network.states(words), layout)).sigmoid()
    offsets = np.cumsum([0, *(len(labelled.corpus) for labelled in corpora)])
    mentions = np.concatenate([own.mentions + offset for own, offset in zip(corpora, offsets, strict=False)])
    # By their first letters, PER and person are one type, as are ORG and organisation.
    names = np.char.lower(np.concatenate([coarse_types(own.types) for own in corpora])).astype("<U3")
    kinds, of_span, counts = np.unique(names, return_inverse=True, return_counts=True)
    types = np.full(len(corpus), -1)
    spread(mentions, np.where(counts[of_span] >= _LEAST_MENTIONS, of_span, -1), types)
    wanted = torch.from_numpy(types)

    def loss(logits: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
        of_types = cross_entropy(logits[:, WORD_OUTPUTS:], wanted[rows], ignore_index=-1, reduction="sum")
        return 2 * binary_cross_entropy_with_logits(logits[:, :WORD_OUTPUTS], targets[rows]) + of_types / len(
            rows
        )

    start = with_more_outputs(network.arrays, len(kinds))
    interest = (types >= 0) + 0.2
    arrays = train_word_network(
        start, words, layout, loss, steps=steps, interest=interest, random_state=0
    ).arrays
    return arrays | {name: arrays[name][..., :WORD_OUTPUTS].copy() for name in ("output", "output_bias")}
