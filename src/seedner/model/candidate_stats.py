"""What is kept of every candidate name, for questions and explanations."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from seedner.arrays import Indices, Mask
from seedner.model.folder import CANDIDATE_STATS
from seedner.model.label_mapping import label_numbers
from seedner.model.parts import Parts
from seedner.model.working_cache import as_array, opened, pack
from seedner.text.names import Names
from seedner.text.tokens import Corpus

_PLACES = 5


@dataclass(frozen=True)
class CandidateStats:
    """K candidate names, labelled or not, as the model saw them. The last column is always OTHER."""

    names: list[str]
    counts: Indices
    """(K,) mentions."""
    uses: NDArray[np.float32]
    """(K,) how many of those are likely the whole of a name, rather than a part or a phrase."""
    scores: NDArray[np.float32]
    """(K, labels + 1) near 1 for the likeliest label and near 0 for the others."""
    tagged: NDArray[np.int32]
    """(K, labels + 1) how many mentions the tagger gave each label, without the lexicon."""
    taught: Indices
    """(K,) the label of a seed or an answer, and otherwise -1."""
    vectors: NDArray[np.float32]
    """(K, d) of unit length. A method that has none leaves d at 0."""
    places: NDArray[np.int32]
    """(K, few, 3) the document, start and end of a few mentions, and then -1."""


def write_candidate_stats(stats: CandidateStats) -> bytes:
    return pack(vars(stats) | {"names": as_array(stats.names), "vectors": stats.vectors.astype(np.float16)})


def read_candidate_stats(parts: Parts) -> CandidateStats | None:
    """Read them with a column for each label that the model has now."""
    if CANDIDATE_STATS not in parts.cache:
        return None
    with opened(parts.cache, CANDIDATE_STATS) as data:
        arrays: dict[str, Any] = safetensors.numpy.load(data)
        names, vectors = json.loads(arrays["names"].tobytes()), arrays["vectors"].astype(np.float32)
        numbers = label_numbers(parts.outputs, parts.labels)
        for name in ("scores", "tagged"):
            arrays[name] = arrays[name] @ np.eye(len(parts.labels) + 1, dtype=arrays[name].dtype)[numbers]
        arrays["taught"] = np.append(numbers, -1)[arrays["taught"]]
        return CandidateStats(**arrays | {"names": names, "vectors": vectors})


def example_places(corpus: Corpus, names: Names, whole: Mask) -> NDArray[np.int32]:
    """`CandidateStats.places`. The (M,) `whole` mentions go first, and the documents take turns."""
    located, of_mention = corpus.locate(names.mentions), names.of_mention
    turns = _ranks((of_mention * len(corpus.texts) + located[:, 0]) * 2 + whole)
    order = np.lexsort((np.random.default_rng(0).random(len(turns)), turns, ~whole))
    ranks = _ranks(of_mention[order])
    shown = order[ranks < _PLACES]
    places = np.full((len(names), _PLACES, 3), -1, np.int32)
    places[of_mention[shown], ranks[ranks < _PLACES]] = located[shown]
    return places


def _ranks(groups: Indices) -> Indices:
    """How many earlier rows each row's group has."""
    order = np.argsort(groups, kind="stable")
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranks
