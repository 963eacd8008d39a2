"""Train the tagger on the marked corpus."""

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from seedner.arrays import Indices
from seedner.nn.token_network import TokenNetwork, Tokens, train_network
from seedner.progress import Progress
from seedner.text.ranges import spread
from seedner.text.spans import Spans

_STEPS = 500
_PLAIN_INTEREST = 0.1
"""How often training looks at a token outside names, beside one inside."""


def train_tagger(
    tokens: Tokens, pseudo_labels: Spans, label_count: int, random_state: int, progress: Progress
) -> TokenNetwork:
    """Its outputs are each label, OTHER, and whether a token continues the name before it."""
    count = len(tokens.joined)
    labels, probabilities = np.full(count, label_count), np.ones(count, np.float32)
    spread(pseudo_labels.mentions, pseudo_labels.labels, labels)
    spread(pseudo_labels.mentions, pseudo_labels.scores, probabilities)
    links, near = np.zeros(count, np.float32), np.zeros(count + 1, np.float32)
    spread(pseudo_labels.mentions + np.array([1, 0]), 1, links)
    spread(pseudo_labels.mentions + np.array([0, 1]), 1, near)

    def loss(logits: torch.Tensor, rows: Indices) -> torch.Tensor:
        # A mark is taught only as firmly as it is believed, so that the tagger's scores keep that doubt.
        wanted = np.zeros((len(rows), label_count + 1), np.float32)
        wanted[:, -1] = 1 - probabilities[rows]
        wanted[np.arange(len(rows)), labels[rows]] = probabilities[rows]
        of_links = binary_cross_entropy_with_logits(
            logits[:, -1], torch.from_numpy(links[rows]), torch.from_numpy(near[rows])
        )
        return cross_entropy(logits[:, :-1], torch.from_numpy(wanted)) + of_links

    steps = int(np.clip(count // 50, _STEPS // 4, _STEPS))
    return train_network(
        tokens,
        label_count + 2,
        loss,
        steps=steps,
        random_state=random_state,
        interest=(labels < label_count) + _PLAIN_INTEREST,
        on_step=lambda step: progress("Training the tagger", step, steps),
    )
