"""What the default method made of each candidate name, kept for questions and explanations."""

import numpy as np

from seedner.arrays import Indices
from seedner.methods.auto.candidates import Candidates
from seedner.methods.auto.scoring import NameScores
from seedner.model.candidate_stats import CandidateStats, example_places
from seedner.text.ranges import overlapping, rows_of
from seedner.text.spans import Spans

_OVERLAPPED = 0.3
"""What a mention counts for where the tagger cut the text differently."""


def candidate_stats(
    candidate_names: Candidates, name_scores: NameScores, taught: Indices, tagged: Spans
) -> CandidateStats:
    """Names that are only ever fragments are left out. `taught` are the (K,) labels of seeds and answers."""
    names, spans = candidate_names.names, candidate_names.spans
    other = name_scores.of_names.shape[1] - 1
    tagged = tagged[tagged.labels < other]
    rows = rows_of(tagged.mentions, spans.mentions)
    labels = np.full(len(spans.mentions), other)
    labels[rows[rows >= 0]] = tagged.labels[rows >= 0]
    tallies = np.zeros((len(names), other + 1), np.int32)
    np.add.at(tallies, (names.of_mention, labels), 1)

    fits = spans.opens * spans.closes * np.where(overlapping(spans.mentions, tagged.mentions), _OVERLAPPED, 1)
    whole = np.where(labels < other, 1, fits)
    kept = np.flatnonzero((candidate_names.weights > 0) | (taught >= 0) | tallies[:, :other].any(1))
    return CandidateStats(
        [names.spellings[row] for row in kept],
        names.counts[kept],
        np.bincount(names.of_mention, whole)[kept].astype(np.float32),
        name_scores.of_names[kept].astype(np.float32),
        tallies[kept],
        taught[kept],
        candidate_names.vectors[kept],
        example_places(candidate_names.description.corpus, names, whole > 0.5)[kept],
    )
