"""Emboot's embeddings of names and patterns: minibatch SGD on J = SG + Attract + Repel (equations 1 to 4).

Each term is a mean of log σ(±x·y) over pairs of vectors, so one kernel serves all three. A batch is a table:
row b pairs `anchors[b]` with each of `partners[b]`, and a pair's weight carries its sign. Attract and Repel
have as many pairs as the square of the pools' size, so each batch estimates them from a sample, without bias.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seedner.arrays import Floats, Indices
from seedner.errors import InputError
from seedner.methods.emboot.simd import LANES, add_scaled, dot, padded_rows
from seedner.methods.grave.jit import kernel

Rows = NDArray[np.int32]

POOL_ANCHORS = 32
"""The pool members that each batch draws, to pair with others of their own pool and of the rest."""


class Batch(NamedTuple):
    """The objective Σ |w| log σ(sign(w) · x·y) over B × m pairs."""

    anchors: Rows
    """(B,)"""
    partners: Rows
    """(B, m)"""
    weights: Floats
    """(B, m)"""


class Unseen(NamedTuple):
    """This table finds a name's negatives, which are the patterns that never match it (equation 2)."""

    names: int
    patterns: int
    bounds: Indices
    """(names + 1,) where each name's `gaps` lie."""
    gaps: Rows
    """For each of a name's own patterns in order, this counts the negatives before it. So negative number r
    is pattern r + the number of gaps that are at most r."""


def unseen_patterns(pairs: Rows, names: int, rows: int) -> Unseen:
    """It takes (n, 2) rows of a name and a pattern. Rows from `names` to `rows` are the patterns."""
    owners, patterns = np.unique(pairs, axis=0).T
    bounds = np.searchsorted(owners, np.arange(names + 1))
    gaps = patterns - names - (np.arange(len(owners)) - bounds[owners])
    return Unseen(names, rows - names, bounds, gaps.astype(np.int32))


class Embeddings:
    """A vector for each of E names, then of P patterns. Training carries on from call to call."""

    def __init__(
        self,
        pairs: NDArray[np.integer],
        name_count: int,
        pattern_count: int,
        *,
        dimensions: int,
        negatives: int,
        batch_size: int,
        rate: float,
        random_state: int,
    ) -> None:
        """`pairs` is (n, 2): a name and a pattern that matches it, each counted from zero."""
        self._rng = np.random.default_rng(random_state)
        self._pairs = np.ascontiguousarray(pairs + np.array([0, name_count]), np.int32)
        self._unseen = unseen_patterns(self._pairs, name_count, name_count + pattern_count)
        self._negatives, self._batch_size = negatives, batch_size
        # In a small corpus one vector can take most of a batch's weight, and full steps would diverge.
        busiest = np.bincount(self._pairs[:, 0]).max(initial=0) / max(len(pairs), batch_size)
        load = (negatives + 1) * max(busiest, min(1, len(pairs) / batch_size) / max(pattern_count, 1))
        self._rate = float(rate / max(1, load))
        self._padded = padded_rows(name_count + pattern_count, dimensions)
        self.vectors = self._padded[:, :dimensions]
        self.vectors[:] = self._rng.uniform(-1, 1, self.vectors.shape) * np.sqrt(6 / dimensions)

    def train(self, epochs: int, pools: Sequence[NDArray[np.integer]] = ()) -> None:
        """Pass over every pair `epochs` times. A pool holds one label's rows of `vectors`."""
        members = np.concatenate([np.zeros(0, np.int32), *pools]).astype(np.int32)
        bounds = np.cumsum([0, *map(len, pools)])
        for _ in range(epochs):
            _epoch(
                self._padded,
                self._pairs.take(self._rng.permutation(len(self._pairs)), axis=0),
                self._unseen,
                members,
                bounds,
                self._negatives,
                self._batch_size,
                self._rate,
                self._rng.integers(1 << 32, size=len(self._pairs) // self._batch_size + 1),
            )
        if not np.all(np.abs(self.vectors) < 1e6):
            raise InputError("the embeddings diverged; lower the setting rate")


@kernel(nogil=True)
def _epoch(
    vectors: Floats,
    pairs: Rows,
    unseen: Unseen,
    members: Rows,
    bounds: Indices,
    negatives: int,
    batch_size: int,
    rate: float,
    keys: Indices,
) -> None:
    for start in range(0, len(pairs), batch_size):
        some, key = pairs[start : start + batch_size], keys[start // batch_size]
        batch = draw_batch(some, unseen, members, bounds, negatives, key)
        ascend(vectors, batch, rate * len(some) / batch_size)


@kernel(inline="always")
def _below(limit: int, counter: int) -> int:
    """A hash of the counter, uniform below the limit. Unlike a generator's stream, it vectorises."""
    bits = np.uint32(np.uint32(counter) * np.uint32(0x9E3779B1))
    bits = np.uint32(np.uint32(bits ^ (bits >> np.uint32(16))) * np.uint32(0x85EBCA6B))
    bits = np.uint32(np.uint32(bits ^ (bits >> np.uint32(13))) * np.uint32(0xC2B2AE35))
    return np.int64(np.uint64(bits) * np.uint64(np.uint32(limit)) >> np.uint64(32))  # type: ignore[return-value]


@kernel(inline="always")
def _count_up_to(ascending: Rows, limits: Rows, counts: Rows) -> None:
    """It runs a binary search for each limit. They go in step and never branch, unlike `searchsorted`."""
    counts[:], left = 0, len(ascending)
    while left:
        half = (left + 1) // 2
        for at in range(len(limits)):
            counts[at] += half * (ascending[np.uint64(counts[at] + half - 1)] <= limits[at])
        left -= half


@kernel(error_model="numpy")
def draw_batch(
    pairs: Rows, unseen: Unseen, members: Rows, bounds: Indices, negatives: int, key: int
) -> Batch:
    """A batch whose expected objective is SG on these pairs, plus Attract and Repel on the whole pools.

    Pool c is `members[bounds[c] : bounds[c + 1]]`.
    """
    size, width, pooled = len(pairs), negatives + 1, len(members)
    height = size + (POOL_ANCHORS if pooled else 0)
    anchors, partners = np.empty(height, np.int32), np.empty((height, width), np.int32)
    weights = np.full((height, width), -1 / size, np.float32)
    ranks = np.empty(width, np.int32)
    for row in range(size):
        gaps = unseen.gaps[unseen.bounds[pairs[row, 0]] : unseen.bounds[pairs[row, 0] + 1]]
        if len(gaps) == unseen.patterns:  # A name that every pattern matches has no negatives.
            partners[row], weights[row] = unseen.names, 0
        else:
            for column in range(width):
                ranks[column] = _below(unseen.patterns - len(gaps), key + row * width + column)
            _count_up_to(gaps, ranks, partners[row])
            for column in range(width):
                partners[row, column] += unseen.names + ranks[column]
        anchors[row], partners[row, 0], weights[row, 0] = pairs[row, 0], pairs[row, 1], 1 / size

    sizes = np.diff(bounds)
    attracting, repelling = max(1, (sizes * (sizes - 1)).sum()), max(1, (sizes * (pooled - sizes)).sum())
    half = width // 2
    for row in range(size, height):
        anchor = _below(pooled, key - row)
        pool = np.searchsorted(bounds, anchor, side="right") - 1
        first, mates, strangers = bounds[pool], sizes[pool] - 1, pooled - sizes[pool]
        anchors[row] = members[anchor]
        for column in range(half):
            mate = first + _below(mates, key + row * width + column)
            partners[row, column] = members[mate + (mates > 0 and mate >= anchor)]
        for column in range(half, width):
            stranger = _below(strangers, key + row * width + column)
            partners[row, column] = members[stranger + (strangers > 0 and stranger >= first) * sizes[pool]]
        weights[row, :half] = pooled * mates / (attracting * POOL_ANCHORS * half)
        weights[row, half:] = -pooled * strangers / (repelling * POOL_ANCHORS * (width - half))
    return Batch(anchors, partners, weights)


@kernel(inline="always")
def _sigmoid(x: np.float32) -> np.float32:
    """σ(x) to within 1e-6, in a way that vectorises: e^t is a series at t / 32, squared five times."""
    one = np.float32(1)
    t = min(max(-x, np.float32(-16)), np.float32(16)) * np.float32(1 / 32)
    series = np.float32(1 / 6) + t * (np.float32(1 / 24) + t * np.float32(1 / 120))
    power = one + t * (one + t * (np.float32(1 / 2) + t * series))
    for _ in range(5):
        power *= power
    return one / (one + power)


@kernel(fastmath=True, error_model="numpy")
def ascend(vectors: Floats, batch: Batch, rate: float) -> None:
    """Add `rate` times the batch's gradient to `vectors`, whose width is a multiple of LANES."""
    anchors, partners, weights = batch
    (height, width), stride = partners.shape, vectors.shape[1]
    flat, places, signed = vectors.reshape(-1), partners.reshape(-1), weights.reshape(-1)
    before = np.zeros(height * stride, np.float32)
    slopes = np.zeros(height * width, np.float32)
    for lane in range(0, stride, LANES):
        for row in range(height):
            add_scaled(before, row * stride + lane, np.float32(1), flat, anchors[row] * stride + lane)
            for at in range(np.uint64(row * width), np.uint64((row + 1) * width)):
                slopes[at] += dot(before, row * stride + lane, flat, places[at] * stride + lane)
    for at in range(len(slopes)):
        slopes[at] = np.float32(rate) * signed[at] * _sigmoid(-slopes[at] if signed[at] > 0 else slopes[at])

    # Every gradient is taken at the old vectors, as in a true minibatch: read them all, then write.
    pull = np.zeros(height * stride, np.float32)
    for lane in range(0, stride, LANES):
        for column in range(width):
            for row in range(height):
                pair = np.uint64(row * width + column)
                add_scaled(pull, row * stride + lane, slopes[pair], flat, places[pair] * stride + lane)
        for row in range(height):
            add_scaled(flat, anchors[row] * stride + lane, np.float32(1), pull, row * stride + lane)
            for at in range(np.uint64(row * width), np.uint64((row + 1) * width)):
                add_scaled(flat, places[at] * stride + lane, slopes[at], before, row * stride + lane)
