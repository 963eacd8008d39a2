"""What the default method made of each candidate name, kept for questions and explanations."""

import numpy as np

from seedner.methods.auto.evidence import Evidence
from seedner.methods.auto.labelling import Labelling
from seedner.methods.surveying import example_places
from seedner.model.cache import Survey
from seedner.model.tagger import Tagging
from seedner.text.ranges import overlapping, rows_of
from seedner.text.tokens import Indices

_OVERLAPPED = 0.3
"""What a mention counts for where the tagger cut the text differently."""


def survey_names(evidence: Evidence, labelling: Labelling, taught: Indices, tagged: Tagging) -> Survey:
    """Names that are only ever fragments are left out. `taught` are the (K,) labels of seeds and answers."""
    names, spans = evidence.names, evidence.spans
    other = labelling.of_names.shape[1] - 1
    tagged = tagged[tagged.labels < other]
    rows = rows_of(tagged.mentions, spans.mentions)
    labels = np.full(len(spans.mentions), other)
    labels[rows[rows >= 0]] = tagged.labels[rows >= 0]
    tallies = np.zeros((len(names), other + 1), np.int32)
    np.add.at(tallies, (names.of_mention, labels), 1)

    fits = spans.opens * spans.closes * np.where(overlapping(spans.mentions, tagged.mentions), _OVERLAPPED, 1)
    whole = np.where(labels < other, 1, fits)
    kept = np.flatnonzero((evidence.weights > 0) | (taught >= 0) | tallies[:, :other].any(1))
    return Survey(
        [names.spellings[row] for row in kept],
        names.counts[kept],
        np.bincount(names.of_mention, whole)[kept].astype(np.float32),
        labelling.of_names[kept].astype(np.float32),
        tallies[kept],
        taught[kept],
        evidence.vectors[kept],
        example_places(evidence.description.corpus, names, whole > 0.5)[kept],
    )
