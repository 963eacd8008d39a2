"""A classifier for each type of each corpus, on a trained span encoder's states."""

from collections.abc import Iterable

import numpy as np
import torch
from span_encoders import Encoded
from taxonomy import coarse_types
from torch.nn.functional import binary_cross_entropy_with_logits

from seedner.methods.auto.type_transfer import TypeInventory, embed_labels
from seedner.nn.featurizer import Featurizer
from seedner.nn.outputs import enumerate_spans
from seedner.nn.perceptron import fit_perceptron
from seedner.text.names import group_names
from seedner.text.ranges import overlapping

_LEAST_NAMES, _NEGATIVES = 40, 15_000
_PRIOR = -4.0
"""The logit that training starts from, since most spans are not of any one type."""


def fit_types(featurizer: Featurizer, parts: Iterable[Encoded]) -> dict[str, np.ndarray]:
    """Spans that overlap a name are left out, so that a classifier judges the type and not the edges."""
    generator, layers, names = np.random.default_rng(0), [], []
    for part in parts:
        labelled, vectors = part.labelled, part.vectors
        tokens, gold = featurizer.tokens(labelled.corpus, [vectors]), labelled.mentions
        others = enumerate_spans(tokens.logits)
        others = generator.permutation(others[~overlapping(others, gold)])[: min(_NEGATIVES, 3 * len(gold))]
        states = featurizer.network.read_spans(tokens.states, np.concatenate([gold, others]))[0]
        grouped, coarse = group_names(labelled.corpus, gold), coarse_types(labelled.types)
        members = {kind.split("-")[-1]: labelled.types == kind for kind in np.unique(labelled.types)}
        members |= {
            kind: coarse == kind
            for kind in np.unique(coarse)
            if kind not in labelled.types or kind in members
        }
        members = {
            kind: own
            for kind, own in members.items()
            if len(np.unique(grouped.of_mention[own])) >= _LEAST_NAMES
            and not kind[-1].isdigit()
            and kind != "other"
        }
        if members:
            counts = np.append(grouped.counts[grouped.of_mention], np.ones(len(others)))
            layers.append(_fit(states, np.column_stack(list(members.values())), counts**-0.5, generator))
            names += members
    weights, biases = (np.concatenate(parts, -1) for parts in zip(*layers, strict=True))
    return vars(TypeInventory(weights, biases + _PRIOR, embed_labels(featurizer, names).astype(np.float16)))


def _fit(
    states: np.ndarray, members: np.ndarray, interest: np.ndarray, generator: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    targets = torch.zeros(len(states), members.shape[1])
    targets[: len(members)] = torch.from_numpy(members)
    return fit_perceptron(
        [states],
        generator.choice(len(states), (900, 256), p=interest / interest.sum()),
        lambda logits, rows: binary_cross_entropy_with_logits(logits + _PRIOR, targets[rows]),
        widths=[members.shape[1]],
        noise=0.1,
        decay=0.01,
        random_state=0,
    ).layers[0]
