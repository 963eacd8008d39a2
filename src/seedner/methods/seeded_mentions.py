"""The mentions that the papers' methods classify."""

import numpy as np

from seedner.arrays import Indices
from seedner.methods.task import Task
from seedner.model.mention_classifier import add_candidates
from seedner.text.spans import Spans


def seeded_mentions(task: Task, candidates: Indices | None = None) -> tuple[Indices, Indices]:
    """(M, 2) mentions, and (M,) the labels of those that spell a seed; -1 for the rest.

    They are the given ones if there are any. Otherwise they are the seeds' matches and the candidates
    that overlap none, by default those of the boundary model.
    """
    if task.given is not None:
        seeded = dict(zip(map(tuple, task.seed_mentions.tolist()), task.seed_labels.tolist(), strict=True))
        return task.given, np.array([seeded.get(tuple(mention), -1) for mention in task.given.tolist()])
    if candidates is None:
        from seedner.nn.mention_detection import find_candidates

        candidates = find_candidates(task.corpus, task.progress)
    seeds = Spans(task.seed_mentions, task.seed_labels, np.ones(len(task.seed_labels)))
    merged = add_candidates(seeds, candidates)
    return merged.mentions, merged.labels
