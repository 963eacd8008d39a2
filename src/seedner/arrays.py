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
