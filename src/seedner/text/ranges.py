"""Arithmetic on (M, 2) arrays of token ranges."""

import numpy as np
from numpy.typing import NDArray

from seedner.arrays import Floats, Indices, Mask


def members(ranges: Indices) -> Indices:
    """The tokens of each range, end to end."""
    sizes = ranges[:, 1] - ranges[:, 0]
    return np.arange(sizes.sum()) + np.repeat(ranges[:, 0] - (np.cumsum(sizes) - sizes), sizes)


def spread(ranges: Indices, values: NDArray[np.generic] | float, onto: NDArray[np.generic]) -> None:
    """Write each range's value on its tokens."""
    onto[members(ranges)] = np.repeat(np.broadcast_to(values, len(ranges)), ranges[:, 1] - ranges[:, 0])


def totals(values: NDArray[np.generic], ranges: Indices) -> NDArray[np.float64]:
    """(M,) the sum of (N,) values over each range."""
    running = np.concatenate([[0], np.cumsum(values, dtype=np.float64)])
    return running[ranges[:, 1]] - running[ranges[:, 0]]


def overlapping(ranges: Indices, others: Indices) -> Mask:
    """(M,) whether each range shares a token with any of the others."""
    opened = np.searchsorted(np.sort(others[:, 0]), ranges[:, 1])
    return opened > np.searchsorted(np.sort(others[:, 1]), ranges[:, 0], side="right")


def rows_of(ranges: Indices, among: Indices) -> Indices:
    """(M,) each range's row in `among`, which is sorted; -1 where it is absent."""
    if not len(among):
        return np.full(len(ranges), -1)
    rows = np.searchsorted(among @ [1 << 32, 1], ranges @ [1 << 32, 1]).clip(max=len(among) - 1)
    return np.where((among[rows] == ranges).all(1), rows, -1)


def first_fit(ranges: Indices) -> Indices:
    """The rows that remain, in text order, when each range gives way to earlier rows that overlap it."""
    taken = bytearray(int(ranges[:, 1].max(initial=0)))
    kept = []
    for row, (first, last) in enumerate(zip(*ranges.T.tolist(), strict=True)):
        if 1 not in taken[first:last]:
            taken[first:last] = b"\1" * (last - first)
            kept.append(row)
    return np.array(kept, np.int64)[np.argsort(ranges[kept, 0])]


def runs(linked: Mask) -> Indices:
    """Cut N tokens into ranges, given (N,) whether each token stays with the one before it."""
    starts = np.flatnonzero(~linked)
    return np.column_stack([starts, np.append(starts, len(linked))[1:]])


def means(rows: Floats, ranges: Indices) -> Floats:
    """Give the (M, d) mean of (N, d) rows over each of (M, 2) ranges, none of them empty."""
    sizes = ranges[:, 1] - ranges[:, 0]
    return np.add.reduceat(rows[members(ranges)], np.cumsum(sizes) - sizes) / sizes[:, None]
