"""Vectors to points on a plane by exact t-SNE (van der Maaten and Hinton 2008).

For a few hundred points this is done before scikit-learn would have been imported.
"""

import numpy as np
from numpy.typing import NDArray

_PERPLEXITY, _STEPS, _EARLY_STEPS, _EXAGGERATION = 25, 300, 80, 6

Floats = NDArray[np.floating]


def project(vectors: Floats) -> Floats:
    """(N, 2) points, near where the (N, d) vectors' directions from their mean are. N is at least 3."""
    centred = np.nan_to_num(vectors.astype(np.float64))
    centred -= centred.mean(axis=0)
    centred /= np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-12)
    # Rounded, since the descent would magnify the last bits, in which processors differ.
    likeness = (centred @ centred.T).round(6)
    wanted = _affinities(2 - 2 * likeness).astype(np.float32)
    axes = np.linalg.eigh(likeness)[1][:, :-3:-1]
    points = (axes * np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]])).round(4).astype(np.float32) / 100
    speed = np.zeros_like(points)
    for step in range(_STEPS):
        early = step < _EARLY_STEPS
        x, y = (axis[:, None] - axis for axis in points.T)
        near = 1 / (1 + x * x + y * y)
        pull = (wanted * (_EXAGGERATION if early else 1) - near / (near.sum() - len(near))) * near
        gradient = np.column_stack([(pull * x).sum(axis=1), (pull * y).sum(axis=1)])
        speed = (0.5 if early else 0.85) * speed - len(points) / (_EXAGGERATION if early else 1) * gradient
        points += speed
    return points


def _affinities(distances: Floats) -> Floats:
    """(N, N) joint probabilities, with each point's Gaussian as wide as the perplexity asks."""
    np.fill_diagonal(distances, 1e6)
    distances -= distances.min(axis=1, keepdims=True)
    entropy = np.log(min(_PERPLEXITY, max(1.5, len(distances) / 4)))
    log_precision = np.zeros((len(distances), 1))
    for halving in range(16):
        energy = np.minimum(distances * np.exp(log_precision), 60)
        weights = np.exp(-energy)
        total = weights.sum(axis=1, keepdims=True)
        too_wide = np.log(total) + (energy * weights).sum(axis=1, keepdims=True) / total > entropy
        log_precision += np.where(too_wide, 4, -4) / 2**halving
    chances: Floats = (weights / total).round(9)
    return (chances + chances.T) / (2 * len(distances))
