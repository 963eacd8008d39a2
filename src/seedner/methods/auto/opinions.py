"""Second opinions on a name's label, from the words around it and from its form."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from seedner.learners.linear import Floats
from seedner.methods.auto.evidence import Evidence
from seedner.text.short_forms import is_acronym
from seedner.text.tokens import Indices

SHARPNESS = 8.0
"""Turns scores into log odds."""
_CENTRE = 0.25
_GENERIC, _COMMON, _UNEXPLAINED, _DATE = 3.5, 0.5, 0.8, 2.0
_CALENDAR = frozenset(
    "january february march april may june july august september october november december "  # noqa: SIM905
    "monday tuesday wednesday thursday friday saturday sunday".split()
)


def pattern_odds(evidence: Evidence, scores: Floats) -> Floats:
    """(K, labels + 1) what its patterns say of each name, given the other names' scores."""
    chances = softmax(SHARPNESS * scores, axis=1)
    odds = evidence.votes.odds(chances)
    weights = np.sqrt(evidence.mass) @ chances
    usual = np.sqrt(evidence.mass) @ (chances * (odds - odds[:, -1:])) / weights
    return odds - _CENTRE * usual * (evidence.mass / (evidence.mass + 1))[:, None]


def form_penalties(
    evidence: Evidence, seeds: Indices, proper: NDArray[np.bool_], without_acronyms: Floats
) -> Floats:
    """(K, labels + 1) for being written as a label's (K,) seeds are not. The rest describe each label."""
    common = ~evidence.proper[:, None]
    # "The disease" and "this drug" only refer to a name, if the seeds take no such word.
    usual = np.array([evidence.determined[seeds == label].mean() for label in range(len(proper))])
    generic = (evidence.determined[:, None] - usual - 0.15).clip(0) * common * (1 - usual / 0.4).clip(0)
    # An acronym that the text spells out speaks for itself.
    bare = np.array(list(map(is_acronym, evidence.names.spellings)))
    bare[evidence.definitions[:, 0]] = False
    penalties = (
        _GENERIC * generic + _COMMON * common * proper + _UNEXPLAINED * bare[:, None] * without_acronyms
    )
    dates = np.array([name.lower() in _CALENDAR for name in evidence.names.spellings])
    penalties += _DATE * dates[:, None] * ~np.isin(np.arange(len(proper)), seeds[dates])
    return np.pad(penalties, ((0, 0), (0, 1)))
