"""Teach a network over words to read the corpus as the accurate tagger does."""

import numpy as np
import torch
from scipy.special import expit
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from seedner.nn.boundary_model import Boundaries
from seedner.nn.span_proposals import BOUNDARY_OUTPUTS, WordModel, shipped_word_model
from seedner.nn.subwords import load_subwords, token_layout
from seedner.nn.word_training import train_word_network
from seedner.text.ranges import spread
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus

_LEAST_STEPS, _MOST_STEPS, _TOKENS_PER_STEP = 40, 800, 100
_PLAIN_INTEREST = 0.15
"""How often training looks at a token outside names, beside one inside."""


def distil(
    corpus: Corpus,
    boundaries: Boundaries,
    tagged: Spans,
    label_count: int,
    language: str,
    random_state: int,
) -> WordModel:
    """Starts from the shipped boundary model. Its outputs stay free of labels, and each label adds one."""
    count = len(corpus)
    labels, inside = np.full(count, label_count), np.zeros(count)
    spread(tagged.mentions, tagged.labels, labels)
    spread(tagged.mentions, 1, inside)
    # The tagger's spans settle the links in them and at their edges. Elsewhere the boundary model does.
    near = np.maximum(inside, np.roll(inside, 1))
    links = expit(boundaries.links) * (1 - near)
    spread(tagged.mentions + np.array([1, 0]), 1, links)
    nouns = boundaries.parts[:, 0].copy()
    nouns[tagged.mentions[:, 1] - 1] = 1
    targets = torch.tensor(np.column_stack([links, boundaries.named, nouns]), dtype=torch.float32)
    weights = torch.tensor(np.column_stack([1 + 3.5 * near, np.full((count, 2), 0.6)]), dtype=torch.float32)
    wanted = torch.from_numpy(labels)

    def loss(logits: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
        of_edges = binary_cross_entropy_with_logits(
            logits[:, :BOUNDARY_OUTPUTS], targets[rows], weights[rows]
        )
        return of_edges + cross_entropy(logits[:, BOUNDARY_OUTPUTS:], wanted[rows])

    start = dict(shipped_word_model(language).network.arrays)
    start["output"] = np.pad(start["output"], [(0, 0), (0, label_count + 1)])
    start["output_bias"] = np.pad(start["output_bias"], (0, label_count + 1))
    types, of_token = corpus.types
    network = train_word_network(
        start,
        load_subwords(language).describe(types),
        token_layout(corpus, of_token),
        loss,
        steps=int(np.clip(count // _TOKENS_PER_STEP, _LEAST_STEPS, _MOST_STEPS)),
        interest=inside + _PLAIN_INTEREST,
        random_state=random_state,
    )
    return WordModel(language, network)
