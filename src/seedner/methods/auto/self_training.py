"""Training the accurate tagger on the scorer's probabilities."""

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from seedner.arrays import Floats, Indices
from seedner.methods.auto.accurate_tagger import lexicon_hints
from seedner.methods.auto.candidates import Candidates
from seedner.nn.perceptron import Perceptron, fit_perceptron
from seedner.progress import Progress
from seedner.text.spans import Spans

_HIDDEN, _BATCH = 192, 256
_LEAST_STEPS, _MOST_STEPS, _CANDIDATES_PER_STEP = 200, 1200, 50
_NOISE, _DECAY = 0.2, 0.1
_HINTED = 0.7
"""The share of listed mentions that keep their hint, so that the tagger also works without the lexicon."""


def train_classifier(
    candidates: Candidates, probabilities: Floats, listed: Spans, random_state: int, progress: Progress
) -> Perceptron:
    """Fit the (M, L) `probabilities` themselves, so that the tagger's scores keep their meaning."""
    generator, spans = np.random.default_rng(random_state), candidates.spans
    counts = candidates.names.counts[candidates.names.of_mention]
    # A name that occurs once stands for those of new text, which the lexicon will lack.
    hinted = (counts > 1) & (generator.random(len(counts)) < _HINTED)
    hints = lexicon_hints(spans.mentions, listed, probabilities.shape[1]) * hinted[:, None]
    targets = torch.from_numpy(np.column_stack([probabilities, 1 - probabilities.sum(1)]).clip(0, 1))
    # Likely names are drawn more often and weighted less. Rare names count for more than their mentions.
    interest = np.sqrt(probabilities.sum(1, dtype=np.float64) + 0.003)
    chances = interest * counts**-0.4
    steps = int(np.clip(len(counts) // _CANDIDATES_PER_STEP, _LEAST_STEPS, _MOST_STEPS))
    batches = generator.choice(len(counts), (steps, _BATCH), p=chances / chances.sum())
    weights = torch.from_numpy(1 / interest / (1 / interest[batches]).mean()).float()

    def loss(logits: torch.Tensor, rows: Indices) -> torch.Tensor:
        return (cross_entropy(logits, targets[rows], reduction="none") * weights[rows]).mean()

    return fit_perceptron(
        [candidates.vectors, spans.states, spans.form, hints],
        batches,
        loss,
        widths=(_HIDDEN, targets.shape[1]),
        noise=_NOISE,
        decay=_DECAY,
        random_state=random_state,
        on_step=lambda step: progress("Training the tagger", step, steps),
    )
