"""Training the span encoder on the typed corpora."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from corpora import Labelled
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, normalize

from seedner.nn.outputs import CERTAIN, CONTINUES, enumerate_spans
from seedner.nn.span_encoder import TYPE_WIDTH, SpanEncoder
from seedner.nn.trainer import minimise, own_randomness
from seedner.text.names import group_names
from seedner.text.ranges import overlapping, rows_of
from seedner.text.shapes import token_features
from seedner.text.tokens import BLANK_LINE

_RUN, _RUNS_PER_STEP, _NEGATIVES = 36, 28, 400
_SCALE, _NO_TYPE = 12.0, 0.3
"""Cosines are multiplied by the first. A span whose cosine to every type is below the second has none."""
_NO_TYPE_WEIGHT = 0.15
"""Low, since much of what one corpus leaves unmarked is a type in another."""


@dataclass(frozen=True)
class Encoded:
    """A labelled corpus of N tokens, with its (N, d) vectors and its `token_targets`."""

    labelled: Labelled
    vectors: np.ndarray
    targets: np.ndarray
    weights: np.ndarray


class _Batches:
    """Several corpora end to end, and runs of their tokens drawn at random."""

    def __init__(self, parts: Sequence[Encoded], steps: int) -> None:
        corpora = [part.labelled.corpus for part in parts]
        self.parts, self.offsets = parts, np.cumsum([0, *map(len, corpora)])
        self.shapes = np.concatenate(list(map(token_features, corpora)))
        self.joined = np.concatenate([corpus.gaps != BLANK_LINE for corpus in corpora])
        self.targets = np.concatenate([part.targets for part in parts])
        self.weights = np.concatenate([part.weights for part in parts])
        count = self.offsets[-1]
        self.ends, self.types = np.zeros((2, count), np.int64)
        """(N,) the end and the type of the gold span that starts at each token, or zeros."""
        self.corpus_of_type, interest = [], []
        for number, (part, offset) in enumerate(zip(parts, self.offsets, strict=False)):
            gold = part.labelled
            names, types, counts = np.unique(gold.types, return_inverse=True, return_counts=True)
            self.ends[gold.mentions[:, 0] + offset] = gold.mentions[:, 1] + offset
            self.types[gold.mentions[:, 0] + offset] = types + len(self.corpus_of_type)
            self.corpus_of_type += [number] * len(names)
            # Rare types and rare names are drawn more often than they occur, and large corpora less.
            grouped = group_names(gold.corpus, gold.mentions)
            own = np.zeros(len(gold.corpus))
            own[gold.mentions[:, 0]] = (counts[types].clip(50) * grouped.counts[grouped.of_mention]) ** -0.35
            own += 0.2 * own.mean()
            interest.append(own / own.sum() * len(own) ** 0.7)
        generator, shares = np.random.default_rng(0), np.concatenate(interest)
        centres = generator.choice(count, (steps, _RUNS_PER_STEP), p=shares / shares.sum())
        self.corpora = np.searchsorted(self.offsets, centres, side="right") - 1
        starts = centres - generator.integers(_RUN // 4, 3 * _RUN // 4, size=centres.shape)
        self.starts = starts.clip(self.offsets[self.corpora], self.offsets[self.corpora + 1] - _RUN)

    def vectors(self, step: int) -> np.ndarray:
        places = zip(self.corpora[step], self.starts[step] - self.offsets[self.corpora[step]], strict=True)
        return np.concatenate([self.parts[number].vectors[start : start + _RUN] for number, start in places])


def train_span_encoder(parts: Sequence[Encoded], steps: int) -> dict[str, np.ndarray]:
    """Each corpus has its own types, so a span is only ever told from the others of its corpus."""
    batches, generator = _Batches(parts, steps), np.random.default_rng(0)
    corpus_of_type = torch.tensor(batches.corpus_of_type)
    place = np.tile(np.arange(_RUN), _RUNS_PER_STEP)
    with own_randomness(0):
        network = SpanEncoder(parts[0].vectors.shape[1], batches.shapes.shape[1])
        sample = torch.from_numpy(np.concatenate([part.vectors[::60] for part in parts])).float()
        network.centre, network.spread = sample.mean(0), sample.std(0) + 0.01
        prototypes = nn.Parameter(0.1 * torch.randn(2, len(corpus_of_type), TYPE_WIDTH))
        biases = nn.Parameter(torch.zeros(len(corpus_of_type)))

        def type_losses(
            space: Tensor, number: int, corpora: Tensor, types: Tensor, bias: Tensor | float
        ) -> Tensor:
            logits = _SCALE * (normalize(space) @ normalize(prototypes[number]).T - _NO_TYPE) + bias
            logits = logits.masked_fill(corpora[:, None] != corpus_of_type, -1e4)
            return cross_entropy(nn.functional.pad(logits, (1, 0)), types + 1, reduction="none")

        def loss_at(step: int) -> Tensor:
            rows = np.repeat(batches.starts[step], _RUN) + place
            states = network.token_states(
                batches.vectors(step), batches.shapes[rows], batches.joined[rows] & (place > 0)
            )
            logits = network.token_output(states)
            inner = ((place > 0) & (place < _RUN - 1))[:, None]
            of_tokens = binary_cross_entropy_with_logits(
                logits, *map(torch.from_numpy, (batches.targets[rows], batches.weights[rows] * inner))
            )

            first = np.flatnonzero(batches.ends[rows])
            marked = np.column_stack([first, first + batches.ends[rows[first]] - rows[first]])
            gold = marked[place[first] + np.diff(marked)[:, 0] <= _RUN]
            proposed = logits.detach().numpy().copy()
            proposed[~batches.joined[rows] | (place == 0), CONTINUES] = -CERTAIN
            others = enumerate_spans(proposed)
            others = others[(rows_of(others, gold) < 0) & inner[others[:, 0], 0] & inner[others[:, 1] - 1, 0]]
            spans = np.concatenate([gold, generator.permutation(others)[:_NEGATIVES]])
            is_gold = torch.arange(len(spans)) < len(gold)
            near = torch.from_numpy(overlapping(spans, marked))
            types = torch.where(is_gold, torch.from_numpy(batches.types[rows[spans[:, 0]]]), -1)
            corpora = torch.from_numpy(batches.corpora[step][spans[:, 0] // _RUN])

            hidden = network.span_states(states, spans)
            of_spans = binary_cross_entropy_with_logits(
                network.span_output(hidden),
                is_gold[:, None].expand(-1, 2).float(),
                torch.stack([1.5 * near, torch.full(near.shape, 0.3)], 1),
                reduction="sum",
            )
            of_types = type_losses(network.type_space(hidden), 0, corpora, types, 0.0)
            of_entities = type_losses(network.entity_space(hidden), 1, corpora, types, biases)
            of_spans += of_types @ torch.where(is_gold, 1, _NO_TYPE_WEIGHT * ~near)
            of_spans += of_entities @ torch.where(near, 0.5, _NO_TYPE_WEIGHT)
            return 8 * of_tokens + of_spans / (4 * _RUNS_PER_STEP)

        minimise(
            loss_at, [(network.parameters(), 2.5e-3), ([prototypes, biases], 6e-3)], steps=steps, decay=0.1
        )
    return network.arrays()
