"""The array types and the few operations on them that several packages share."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]


def unit_rows(rows: Floats) -> Floats:
    """Each row at length one; a zero row stays zero."""
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)


def softmax(logits: Floats) -> Floats:
    """Apply the softmax to each row. SciPy's takes longer to import than a page takes to tag."""
    columns = np.ascontiguousarray(logits.T)
    weights = np.exp(columns - columns.max(0))
    return (weights / sum(weights)).T


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * logits))


def principal_axes(rows: Floats, count: int) -> tuple[Floats, Floats]:
    """Give the (d, count) directions in which (N, d) rows have most mean square, and those squares."""
    squares, axes = np.linalg.eigh(rows.T @ rows / len(rows))
    return np.ascontiguousarray(axes[:, ::-1][:, :count]), np.maximum(squares[::-1][:count], 0)
