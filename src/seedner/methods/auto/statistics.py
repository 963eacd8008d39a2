"""What the default method made of each candidate name, kept for questions and explanations."""

import numpy as np

from seedner.arrays import Floats
from seedner.methods.auto.candidates import Candidates
from seedner.methods.auto.seed_features import KnownNames
from seedner.model.candidate_stats import CandidateStats, example_places
from seedner.text.ranges import overlapping, rows_of
from seedner.text.spans import Spans

_OVERLAPPED = 0.3
"""What a mention counts for where the tagger cut the text differently."""
_LEAST_USES = 0.3


def candidate_stats(
    candidates: Candidates, known: KnownNames, beliefs: Floats, tagged: Spans
) -> CandidateStats:
    """Leave out the names that are only ever fragments. `beliefs` are the (K, L) names' probabilities."""
    names, mentions, other = candidates.names, candidates.spans.mentions, known.label_count
    tagged = tagged[tagged.labels < other]
    rows = rows_of(tagged.mentions, mentions)
    labels = np.full(len(mentions), other)
    labels[rows[rows >= 0]] = tagged.labels[rows >= 0]
    tallies = np.zeros((len(names), other + 1), np.int32)
    np.add.at(tallies, (names.of_mention, labels), 1)

    fits = candidates.spans.exact * np.where(overlapping(mentions, tagged.mentions), _OVERLAPPED, 1)
    whole = np.where(labels < other, 1, fits)
    uses = np.bincount(names.of_mention, whole).astype(np.float32)
    kept = np.flatnonzero((uses >= _LEAST_USES) | (known.labels >= 0))
    return CandidateStats(
        [names.spellings[row] for row in kept],
        names.counts[kept],
        uses[kept],
        np.column_stack([beliefs, 1 - beliefs.sum(1)])[kept].clip(0, 1).astype(np.float32),
        tallies[kept],
        known.labels[kept],
        candidates.embeddings.joint[kept].astype(np.float32),
        example_places(candidates.corpus, names, whole > 0.5)[kept],
    )
