"""Mark the corpus with the scored names, and train the tagger on it."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import softmax
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from seedner.features.shapes import GLUED, TITLE
from seedner.learners.network import TokenNetwork, train_network
from seedner.methods.auto.evidence import Evidence
from seedner.methods.auto.examples import Examples
from seedner.methods.auto.labelling import SHARPNESS, Labelling
from seedner.model.tagger import Tagging
from seedner.progress import Progress
from seedner.text.ranges import first_fit, spread
from seedner.text.tokens import Indices

_RIGHT_EDGE = 0.6
"""Below 1, since a name is often the first part of a longer term, as in "insulin dose"."""
_LEAST_FIT = -3.5
_LEAST_JOINING_LINK = -3.0
_SEED_BONUS, _MEANING, _LENGTH, _FREQUENCY, _HYPHEN = 0.7, 4.0, 2.0, 0.25, 1.0
"""The weight of each thing that makes one span fit better than another."""
_SURE, _DOUBTFUL = 0.7, 0.25
"""The tagger learns nothing from a span whose chance of having a label lies between these."""
_ROBUSTNESS = 0.5
"""q of the generalised cross entropy (Zhang and Sabuncu 2018), which lets wrong marks pull less."""
_STEPS = 400
_EDGE = 12.0
_LETTER = 3.0


@dataclass(frozen=True)
class Marks:
    """The corpus as the labelling reads it."""

    chosen: Tagging
    """Labelled mentions, in text order and without overlaps."""
    doubtful: Indices
    """(D, 2) mentions that may or may not have a label."""


def mark_corpus(evidence: Evidence, labelling: Labelling, examples: Examples) -> Marks:
    """Among overlapping spans, take the one whose edges and label fit best."""
    spans, names, seeds = evidence.spans, evidence.names, examples.labels
    mentions = spans.mentions
    chances = softmax(labelling.of_mentions * SHARPNESS, axis=1)
    labels, other = chances.argmax(1), chances.shape[1] - 1

    # A name's edges are judged on all its mentions, and are certain for a seed or a defined term.
    usually = (np.bincount(names.of_mention, spans.opens) / names.counts)[names.of_mention]
    fit = np.log(spans.opens * usually) / 2
    attested = (seeds[names.of_mention] >= 0) | np.isin(names.of_mention, evidence.definitions[:, 1])
    fit[attested & (mentions[:, 1] - mentions[:, 0] > 1)] = 0
    fit += _RIGHT_EDGE * np.log(spans.closes + 1e-3) + np.log1p(1e-6 - chances[:, other])
    fit += _SEED_BONUS * (seeds[names.of_mention] >= 0)
    fit += _FREQUENCY * np.log(np.minimum(names.counts, 8))[names.of_mention]
    # A word that dilutes the meaning, as "serum" does in "serum creatinine", is not part of the name.
    fit += _MEANING * (np.minimum(labelling.of_mentions.max(1) - labelling.of_mentions[:, other], 1) - 0.7)
    # Labels differ in how long their names are, and the seeds show it.
    sizes = np.bincount(seeds + 1, minlength=other + 2)[1:]
    long = (np.bincount(seeds + 1, evidence.lengths > 1, other + 2)[1:] + 0.5) / (sizes + 1)
    fit += _LENGTH * (long[labels] - 0.3) * np.minimum(evidence.lengths[names.of_mention] - 1, 3)
    fit -= _HYPHEN * evidence.description.tokens.extras[mentions[:, 0] - 1, GLUED]

    fit -= _LETTER * (np.array([len(s) == 1 for s in names.spellings]) & (seeds < 0))[names.of_mention]
    proper = np.isin(np.arange(other + 1), examples.proper_labels)
    plain = np.where(
        evidence.description.corpus.where(lambda w: w.upper() != w.lower()), 1 - evidence.capitals, 0
    )
    fit -= (
        _EDGE
        * proper[labels]
        * (seeds[names.of_mention] < 0)
        * (np.maximum(plain[mentions[:, 0]], plain[mentions[:, 1] - 1]) - 0.4).clip(0)
    )

    in_name = np.append(
        (evidence.description.tokens.extras[:, TITLE] > 0) & (evidence.description.boundaries.named > 0.7),
        False,
    )
    cuts_a_name = ((evidence.links[mentions] > 1) & in_name[mentions - 1] & in_name[mentions]).any(1)
    rows = np.flatnonzero((labels < other) & (fit > _LEAST_FIT) & ~cuts_a_name)
    rows = rows[np.argsort(-fit[rows], kind="stable")]
    rows = rows[first_fit(mentions[rows])]
    chosen = Tagging(mentions[rows], labels[rows], chances[rows, labels[rows]])
    doubtful = (1 - chances[:, other] > _DOUBTFUL) & (spans.opens * spans.closes > 0.3)
    return Marks(
        _join_neighbours(chosen, (evidence.links > _LEAST_JOINING_LINK) & ~in_name), mentions[doubtful]
    )


def _join_neighbours(chosen: Tagging, joinable: NDArray[np.bool_]) -> Tagging:
    """Two halves with one label are one term, as "heart" and "failure" are."""
    first, last = chosen.mentions.T
    continues = (first == np.roll(last, 1)) & (chosen.labels == np.roll(chosen.labels, 1)) & joinable[first]
    ends = ~np.roll(continues, -1)
    return Tagging(np.column_stack([first[~continues], last[ends]]), chosen.labels[ends], chosen.scores[ends])


def train_tagger(
    evidence: Evidence, marks: Marks, label_count: int, random_state: int, progress: Progress
) -> TokenNetwork:
    """Its outputs are each label, OTHER, and whether a token continues the name before it."""
    count = len(evidence.description.corpus)
    chosen = marks.chosen
    labels, weights = np.full(count, label_count), np.ones(count, np.float32)
    spread(marks.doubtful, 0, weights)
    spread(chosen.mentions, chosen.labels, labels)
    spread(chosen.mentions, chosen.scores > _SURE, weights)
    links, near = np.zeros(count, np.float32), np.zeros(count + 1, np.float32)
    spread(chosen.mentions + np.array([1, 0]), 1, links)
    spread(chosen.mentions + np.array([0, 1]), 1, near)

    def loss(logits: torch.Tensor, rows: Indices) -> torch.Tensor:
        surprise = cross_entropy(logits[:, :-1], torch.from_numpy(labels[rows]), reduction="none")
        of_labels = (1 - torch.exp(-_ROBUSTNESS * surprise)) / _ROBUSTNESS * torch.from_numpy(weights[rows])
        of_links = binary_cross_entropy_with_logits(
            logits[:, -1], torch.from_numpy(links[rows]), torch.from_numpy(near[rows])
        )
        return of_labels.mean() + of_links

    steps = int(np.clip(count // 50, _STEPS // 4, _STEPS))
    return train_network(
        evidence.description.tokens,
        label_count + 2,
        loss,
        steps=steps,
        random_state=random_state,
        interest=(labels < label_count) + 0.1,
        on_step=lambda step: progress("Training the tagger", step, steps),
    )
