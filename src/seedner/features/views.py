"""Several views of each name, joined into one vector: the whole name, its head word and its shape."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from seedner.features.description import Description
from seedner.features.encoder import average_ranges
from seedner.features.shapes import HAS_DIGIT, LOWER, MIXED, TITLE, UPPER
from seedner.learners.linear import Floats, principal_axes, unit_rows
from seedner.text.tokens import Indices

_TOKEN_AXES = 256
_AXES = 200
_WHOLE, _HEAD, _SHAPE = 0.7, 1.0, 0.4
"""The length of each view."""


def describe_names(
    description: Description, mentions: Indices, pooling: sparse.csr_array, weights: Floats
) -> tuple[Floats, Floats]:
    """(K, d) unit vectors of names and (M, d) of their mentions, in one space centred on the average name.

    Args:
        mentions: (M, 2) token ranges.
        pooling: (K, M) each mention's share of its name; rows sum to one.
        weights: (K,) how much each name counts in the average and in the choice of axes.
    """
    shares = weights / weights.sum()
    of_names, of_mentions = [], []
    for view, length in _encoder_views(description, mentions):
        view -= shares @ (pooling @ view)
        of_names.append(unit_rows(pooling @ view) * length)
        of_mentions.append((unit_rows(view) * length).astype(np.float16))
    shapes = _SHAPE * average_ranges(_shapes(description), mentions)
    joined = np.hstack([*of_names, pooling @ shapes])
    centre = shares @ joined
    axes = principal_axes(joined - centre, _AXES, weights)[0]
    projected = [
        (np.hstack([view[start : start + 8192] for view in [*of_mentions, shapes]]) - centre) @ axes
        for start in range(0, len(mentions), 8192)
    ]
    return unit_rows((joined - centre) @ axes), unit_rows(np.concatenate(projected))


def _encoder_views(description: Description, mentions: Indices) -> Iterator[tuple[Floats, float]]:
    heads = mentions[:, 1] - 1
    reduced = _reduce(description.tokens.vectors, heads)
    yield average_ranges(reduced, mentions), _WHOLE
    yield reduced[heads], _HEAD


def _reduce(vectors: np.ndarray, typical: Indices) -> Floats:
    """Standardise (N, width) vectors, and keep the axes along which the `typical` rows differ most."""
    sample = vectors[typical[:: len(typical) // 30_000 + 1]].astype(np.float32)
    centre, spread = sample.mean(0), sample.std(0) + 0.01
    axes = principal_axes((sample - centre) / spread, _TOKEN_AXES)[0] / spread[:, None]
    return np.concatenate(
        [(block - centre) @ axes for block in np.array_split(vectors, len(vectors) // 8192 + 1)]
    )


def _shapes(description: Description) -> Floats:
    boundaries = description.boundaries
    cases = description.tokens.extras[:, [LOWER, TITLE, UPPER, MIXED, HAS_DIGIT]]
    return np.column_stack([boundaries.named, boundaries.parts[:, :2], cases]).astype(np.float32)
