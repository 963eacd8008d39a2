"""What is kept of every candidate name, for questions and explanations."""

import numpy as np
from numpy.typing import NDArray

from seedner.text.names import Names
from seedner.text.tokens import Corpus

_PLACES = 5


def example_places(corpus: Corpus, names: Names, whole: NDArray[np.bool_]) -> NDArray[np.int32]:
    """`Survey.places`. The (M,) `whole` mentions go first, and the documents take turns."""
    located, of_mention = corpus.locate(names.mentions), names.of_mention
    turns = _ranks((of_mention * len(corpus.texts) + located[:, 0]) * 2 + whole)
    order = np.lexsort((np.random.default_rng(0).random(len(turns)), turns, ~whole))
    ranks = _ranks(of_mention[order])
    shown = order[ranks < _PLACES]
    places = np.full((len(names), _PLACES, 3), -1, np.int32)
    places[of_mention[shown], ranks[ranks < _PLACES]] = located[shown]
    return places


def _ranks(groups: NDArray[np.int64]) -> NDArray[np.int64]:
    """How many earlier rows each row's group has."""
    order = np.argsort(groups, kind="stable")
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranks
