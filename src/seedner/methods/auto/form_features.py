"""Second opinions on a name's label, from the words around it and from its form."""

import numpy as np
from scipy.special import softmax

from seedner.arrays import Floats, Indices, Mask
from seedner.methods.auto.candidates import Candidates
from seedner.text.aliases import looks_like_acronym

INVERSE_TEMPERATURE = 8.0
"""Turns scores into logits."""
_CENTRE = 0.25
_GENERIC, _COMMON, _UNEXPLAINED, _DATE = 3.5, 0.5, 0.8, 2.0
_CALENDAR = frozenset(
    "january february march april may june july august september october november december "  # noqa: SIM905
    "monday tuesday wednesday thursday friday saturday sunday".split()
)


def pattern_odds(candidate_names: Candidates, scores: Floats) -> Floats:
    """(K, labels + 1) what its patterns say of each name, given the other names' scores."""
    probabilities = softmax(INVERSE_TEMPERATURE * scores, axis=1)
    logits = candidate_names.votes.logits(probabilities)
    weights = np.sqrt(candidate_names.mass) @ probabilities
    usual = np.sqrt(candidate_names.mass) @ (probabilities * (logits - logits[:, -1:])) / weights
    return logits - _CENTRE * usual * (candidate_names.mass / (candidate_names.mass + 1))[:, None]


def form_penalties(
    candidate_names: Candidates, seeds: Indices, proper: Mask, without_acronyms: Floats
) -> Floats:
    """(K, labels + 1) for being written as a label's (K,) seeds are not. The rest describe each label."""
    common = ~candidate_names.proper[:, None]
    # "The disease" and "this drug" only refer to a name, if the seeds take no such word.
    usual = np.array([candidate_names.determined[seeds == label].mean() for label in range(len(proper))])
    generic = (
        (candidate_names.determined[:, None] - usual - 0.15).clip(0) * common * (1 - usual / 0.4).clip(0)
    )
    # An acronym that the text spells out speaks for itself.
    bare = np.array(list(map(looks_like_acronym, candidate_names.names.spellings)))
    bare[candidate_names.definitions[:, 0]] = False
    penalties = (
        _GENERIC * generic + _COMMON * common * proper + _UNEXPLAINED * bare[:, None] * without_acronyms
    )
    dates = np.array([name.lower() in _CALENDAR for name in candidate_names.names.spellings])
    penalties += _DATE * dates[:, None] * ~np.isin(np.arange(len(proper)), seeds[dates])
    return np.pad(penalties, ((0, 0), (0, 1)))
