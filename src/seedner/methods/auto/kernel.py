"""Kernel ridge regression from a few examples, which is the mean of a Gaussian process."""

from dataclasses import dataclass

import numpy as np

from seedner.arrays import Floats

_MOST_EXAMPLES = 1500
"""Solving takes their number cubed. Of more, an even sample is used."""
_BLOCK = 8192


@dataclass(frozen=True)
class KernelFit:
    """Unit vectors u and v have the kernel exp(sharpness (u·v - 1)) + level."""

    examples: Floats
    """(n, d)"""
    weights: Floats
    """(n, K)"""
    sharpness: float
    level: float

    def predict(self, vectors: Floats) -> Floats:
        """(N, K) for (N, d) unit vectors."""
        blocks = np.array_split(vectors, len(vectors) // _BLOCK + 1)
        return np.concatenate(
            [_kernel(block, self.examples, self.sharpness, self.level) @ self.weights for block in blocks]
        )


def fit_kernel(
    examples: Floats, targets: Floats, *, sharpness: float, noise: float, level: float = 0
) -> KernelFit:
    """(n, d) examples and their (n, K) targets. `noise` is a target's variance, and `level` a constant's."""
    step = -(-len(examples) // _MOST_EXAMPLES)
    examples, targets = examples[::step], targets[::step]
    gram = _kernel(examples, examples, sharpness, level) + noise * np.eye(len(examples))
    return KernelFit(examples, np.linalg.solve(gram, targets).astype(np.float32), sharpness, level)


def _kernel(rows: Floats, columns: Floats, sharpness: float, level: float) -> Floats:
    return np.asarray(np.exp(sharpness * (rows @ columns.T - 1)) + level, np.float32)
