"""Which names are worth asking about."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from seedner.model.cache import Survey

_SHARPNESS = 4.0
_MOST_NAMES = 3000


def chances_of(survey: Survey) -> NDArray[np.float32]:
    """(K, labels + 1) the chance of each answer."""
    return softmax(survey.scores * _SHARPNESS, axis=1)


def rank_names(survey: Survey, askable: NDArray[np.bool_]) -> Iterator[int]:
    """The (K,) `askable` names, most helpful first."""
    stakes = (1 - chances_of(survey).max(1)) * survey.uses * askable
    order = np.argsort(-stakes, kind="stable")
    order = order[askable[order]]
    rows = order[:_MOST_NAMES]
    likeness = (survey.vectors[rows] @ survey.vectors[rows].T).clip(0, 1) ** 3
    np.fill_diagonal(likeness, 1)
    left, waiting = stakes[rows].astype(np.float32), np.ones(len(rows), bool)
    for _ in rows:
        best = int(np.where(waiting, likeness @ left, -1).argmax())
        yield int(rows[best])
        waiting[best] = False
        left *= 1 - likeness[best]
    yield from order[_MOST_NAMES:].tolist()
