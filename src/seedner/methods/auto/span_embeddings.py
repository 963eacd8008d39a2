"""Several views of each name, joined into one vector: the whole name, its head word and its shape."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from seedner.arrays import Floats, Indices, unit_rows
from seedner.encoder.encoder import average_ranges
from seedner.methods.auto.ridge import principal_axes
from seedner.nn.featurizer import TokenFeatures
from seedner.text.shapes import HAS_DIGIT, LOWER, MIXED, TITLE, UPPER

_TOKEN_AXES = 256
_AXES = 200
_SHAPES = 8
_BLOCK = 4096
_WHOLE, _HEAD, _SHAPE = 0.7, 1.0, 0.4
"""The length of each view."""


def describe_names(
    description: TokenFeatures, mentions: Indices, pooling: sparse.csr_array, weights: Floats
) -> tuple[Floats, Floats]:
    """(K, d) unit vectors of names and (M, d) of their mentions, in one space centred on the average name.

    Args:
        mentions: (M, 2) token ranges.
        pooling: (K, M) each mention's share of its name; rows sum to one.
        weights: (K,) how much each name counts in the average and in the choice of axes.
    """
    reduced, shapes = _reduce(description.tokens.vectors, mentions[:, 1] - 1), _SHAPE * _shapes(description)
    # Each view is made twice, a block at a time, since all of them at once would take gigabytes.
    average = weights / weights.sum() @ pooling
    centre = np.sum(
        [average[rows] @ _views(reduced, shapes, mentions[rows]) for rows in _blocks(len(mentions))], 0
    )

    def of_names(rows: slice | Indices) -> Floats:
        shares = pooling[rows]
        pooled = np.zeros((shares.shape[0], len(centre)), np.float32)
        for own in (shares.indices[some] for some in _blocks(shares.nnz)):
            pooled += shares[:, own] @ _views(reduced, shapes, mentions[own])
        return _at_their_lengths(pooled - centre)

    used = np.flatnonzero(weights)
    typical = np.concatenate([of_names(used[rows]) for rows in _blocks(len(used))])
    middle = np.average(typical, 0, weights[used])
    axes = principal_axes(typical - middle, _AXES, weights[used])[0]
    names, each = (np.empty((count, axes.shape[1]), np.float32) for count in pooling.shape)
    for rows in _blocks(len(names)):
        names[rows] = unit_rows((of_names(rows) - middle) @ axes)
    for rows in _blocks(len(each)):
        views = _at_their_lengths(_views(reduced, shapes, mentions[rows]) - centre)
        each[rows] = unit_rows((views - middle) @ axes)
    return names, each


def _views(reduced: Floats, shapes: Floats, mentions: Indices) -> Floats:
    """Each mention's mean token, its last token and its shape, side by side."""
    return np.hstack(
        [average_ranges(reduced, mentions), reduced[mentions[:, 1] - 1], average_ranges(shapes, mentions)]
    )


def _at_their_lengths(views: Floats) -> Floats:
    width = (views.shape[1] - _SHAPES) // 2
    views[:, :width] = _WHOLE * unit_rows(views[:, :width])
    views[:, width:-_SHAPES] = _HEAD * unit_rows(views[:, width:-_SHAPES])
    return views


def _blocks(count: int) -> Iterator[slice]:
    return (slice(start, start + _BLOCK) for start in range(0, count, _BLOCK))


def _reduce(vectors: np.ndarray, typical: Indices) -> Floats:
    """Standardise (N, width) vectors, and keep the axes along which the `typical` rows differ most."""
    sample = vectors[typical[:: len(typical) // 30_000 + 1]].astype(np.float32)
    centre, spread = sample.mean(0), sample.std(0) + 0.01
    sample -= centre
    sample /= spread
    axes = principal_axes(sample, _TOKEN_AXES)[0] / spread[:, None]
    reduced = np.empty((len(vectors), axes.shape[1]), np.float32)
    for rows in _blocks(len(vectors)):
        reduced[rows] = (vectors[rows] - centre) @ axes
    return reduced


def _shapes(description: TokenFeatures) -> Floats:
    """(N, `_SHAPES`)"""
    boundaries = description.boundaries
    cases = description.tokens.extras[:, [LOWER, TITLE, UPPER, MIXED, HAS_DIGIT]]
    return np.column_stack([boundaries.named, boundaries.parts[:, :2], cases]).astype(np.float32)
