"""Every span that might be a name, and how well its edges fit."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from seedner.arrays import Floats, Indices
from seedner.methods.auto.continuations import HONORIFICS
from seedner.nn.boundary_model import NEVER
from seedner.nn.featurizer import TokenFeatures
from seedner.text.ranges import totals
from seedner.text.shapes import SYMBOL

_MOST_TOKENS = 24
_SOFTNESS = 1.5
"""Divides the logits of links: the boundary model is too sure of itself outside its own data."""
_LEAST_CHANCE = 0.03


@dataclass(frozen=True)
class CandidateSpans:
    """M distinct spans, sorted, which may overlap."""

    mentions: Indices
    """(M, 2) token ranges."""
    opens: Floats
    """(M,) the chance that the span holds together and starts where a name would."""
    closes: Floats
    """(M,) the chance that no name runs on past its end."""


def propose_spans(description: TokenFeatures, links: Floats, sure: Indices) -> CandidateSpans:
    """Runs of linked tokens that end in a noun or look like a name, and the (S, 2) `sure` ones."""
    boundaries, count = description.boundaries, len(links)
    probabilities = expit(np.append(links, NEVER) / _SOFTNESS)
    symbol = description.tokens.extras[:, SYMBOL] > 0

    found = []
    first = np.flatnonzero(~symbol & ~description.corpus.where(HONORIFICS.__contains__))
    weakest = np.full(len(first), 1.01)
    for size in range(1, _MOST_TOKENS + 1):
        going = (weakest - probabilities[first] > _LEAST_CHANCE) & (first + size <= count)
        first, weakest = first[going], weakest[going]
        found.append(np.column_stack([first, first + size]))
        weakest = np.minimum(weakest, probabilities[first + size])
    spans = np.concatenate(found)

    heads = spans[:, 1] - 1
    nominal = boundaries.parts[heads, 0] + boundaries.parts[heads, 1] / 2
    named = totals(boundaries.named, spans) / (spans[:, 1] - spans[:, 0])
    lettered = totals(~description.corpus.where(str.isdigit) & ~symbol, spans) > 0
    keep = (np.maximum(nominal, named) > 0.3) & lettered & ~(symbol[heads] & (probabilities[heads + 1] > 0.5))

    mentions = np.unique(np.concatenate([sure, spans[keep]]), axis=0)
    inner = np.minimum.reduceat(probabilities, (mentions + np.array([1, 0])).ravel())[::2]
    holds = np.where(mentions[:, 1] - mentions[:, 0] > 1, inner, 1)
    return CandidateSpans(
        mentions, np.maximum(holds - probabilities[mentions[:, 0]], 0.01), 1 - probabilities[mentions[:, 1]]
    )
