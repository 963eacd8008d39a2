"""Mark the corpus with the scored names: among overlapping spans, the one whose edges and label fit best."""

import numpy as np
from scipy.special import softmax

from seedner.arrays import Floats, Indices, Mask
from seedner.methods.auto.candidates import Candidates
from seedner.methods.auto.form_features import INVERSE_TEMPERATURE
from seedner.methods.auto.scoring import NameScores
from seedner.methods.auto.seed_matching import SeedNames
from seedner.text.ranges import first_fit
from seedner.text.shapes import GLUED, TITLE
from seedner.text.spans import Spans

_RIGHT_EDGE = 0.6
"""Below 1, since a name is often the first part of a longer term, as in "insulin dose"."""
_LEAST_FIT = -3.5
_LEAST_JOINING_LINK = -3.0
_SEED, _FREQUENCY, _MEANING, _LENGTH, _HYPHEN, _LETTER, _PLAIN_EDGE = 0.7, 0.25, 4.0, 2.0, 1.0, 3.0, 12.0
"""The weight of each thing that makes one span fit better or worse than another."""


def pseudo_label(candidate_names: Candidates, name_scores: NameScores, examples: SeedNames) -> Spans:
    """Labelled mentions, in text order and without overlaps."""
    mentions, description = candidate_names.spans.mentions, candidate_names.description
    scores = name_scores.of_mentions
    probabilities = softmax(scores * INVERSE_TEMPERATURE, axis=1)
    labels, other = probabilities.argmax(1), probabilities.shape[1] - 1
    fit = _edge_fit(candidate_names, examples.labels >= 0) + _form_fit(
        candidate_names, examples, labels, other
    )
    # A word that dilutes the meaning, as "serum" does in "serum creatinine", is not part of the name.
    fit += np.log1p(1e-6 - probabilities[:, other]) + _MEANING * (
        np.minimum(scores.max(1) - scores[:, other], 1) - 0.7
    )

    in_name = np.append(
        (description.tokens.extras[:, TITLE] > 0) & (description.boundaries.named > 0.7), False
    )
    cuts_a_name = ((candidate_names.links[mentions] > 1) & in_name[mentions - 1] & in_name[mentions]).any(1)
    rows = np.flatnonzero((labels < other) & (fit > _LEAST_FIT) & ~cuts_a_name)
    rows = rows[np.argsort(-fit[rows], kind="stable")]
    rows = rows[first_fit(mentions[rows])]
    chosen = Spans(mentions[rows], labels[rows], probabilities[rows, labels[rows]])
    return _join_neighbours(chosen, (candidate_names.links > _LEAST_JOINING_LINK) & ~in_name)


def _edge_fit(candidate_names: Candidates, seeded: Mask) -> Floats:
    """(M,) a name's edges are judged on all its mentions, and are certain for a seed or a defined term."""
    spans, names = candidate_names.spans, candidate_names.names
    of_mention, (first, last) = names.of_mention, spans.mentions.T
    usually = (np.bincount(of_mention, spans.opens) / names.counts)[of_mention]
    fit = np.log(spans.opens * usually) / 2
    fit[
        (seeded[of_mention] | np.isin(of_mention, candidate_names.definitions[:, 1])) & (last - first > 1)
    ] = 0
    fit += _RIGHT_EDGE * np.log(spans.closes + 1e-3)
    fit += (_SEED * seeded + _FREQUENCY * np.log(np.minimum(names.counts, 8)))[of_mention]
    return np.asarray(fit - _HYPHEN * candidate_names.description.tokens.extras[first - 1, GLUED])


def _form_fit(candidate_names: Candidates, examples: SeedNames, labels: Indices, other: int) -> Floats:
    """(M,) the seeds show how long a label's names are, and whether they start and end with capitals."""
    names, seeds = candidate_names.names, examples.labels
    sizes = np.bincount(seeds + 1, minlength=other + 2)[1:]
    long = (np.bincount(seeds + 1, candidate_names.lengths > 1, other + 2)[1:] + 0.5) / (sizes + 1)
    fit = _LENGTH * (long[labels] - 0.3) * np.minimum(candidate_names.lengths[names.of_mention] - 1, 3)

    cased = candidate_names.description.corpus.where(lambda word: word.upper() != word.lower())
    plain = (
        (cased * (0.6 - candidate_names.capitals))[candidate_names.spans.mentions - np.array([0, 1])]
        .max(1)
        .clip(0)
    )
    letter = np.array([len(spelling) == 1 for spelling in names.spellings])[names.of_mention]
    odd = _PLAIN_EDGE * plain * np.isin(labels, examples.proper_labels) + _LETTER * letter
    return np.asarray(fit - odd * (seeds[names.of_mention] < 0))


def _join_neighbours(chosen: Spans, joinable: Mask) -> Spans:
    """Two halves with one label are one term, as "heart" and "failure" are."""
    first, last = chosen.mentions.T
    continues = (first == np.roll(last, 1)) & (chosen.labels == np.roll(chosen.labels, 1)) & joinable[first]
    ends = ~np.roll(continues, -1)
    return Spans(np.column_stack([first[~continues], last[ends]]), chosen.labels[ends], chosen.scores[ends])
