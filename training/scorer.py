"""Training the scorer's rounds on simulated tasks, each on the output of the rounds before it."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

import numpy as np
import torch
from corpora import Labelled
from episodes import Arena, Episode, draw_episode
from scipy.linalg import block_diag
from torch.nn.functional import binary_cross_entropy_with_logits

from seedner.methods.auto.candidates import find_candidates
from seedner.methods.auto.scoring import Bootstrap
from seedner.methods.auto.type_transfer import BorrowedTypes, TypeInventory, embed_labels
from seedner.nn.featurizer import Featurizer
from seedner.nn.perceptron import Perceptron, fit_perceptron
from seedner.text.ranges import rows_of
from seedner.text.subsample import subsample_of

ROUNDS = 3
_MOST_TOKENS = 75_000
"""A larger corpus is cut into several arenas."""
_POSITIVES, _NEGATIVES = 150, 500
"""Rows kept for each label of a task."""
_HIDDEN, _BATCH, _STEPS = (128, 48), 512, 4500


def make_arenas(
    featurizer: Featurizer, inventory: TypeInventory, labelled: Labelled, vectors: np.ndarray
) -> Iterator[Arena]:
    embed_label = cache(lambda label: embed_labels(featurizer, [label])[0])
    bounds = labelled.corpus.document_bounds
    marks = np.linspace(0, bounds[-1], bounds[-1] // _MOST_TOKENS + 2)
    cuts = bounds[np.searchsorted(bounds, marks)]
    for low, high in pairwise(cuts):
        part = subsample_of(labelled.corpus, np.arange(low, high))
        kept, gold = part.keep(labelled.mentions)
        tokens = featurizer.tokens(part.corpus, [vectors[low:high]])
        candidates = find_candidates(featurizer, tokens, gold[:0])
        yield Arena(
            labelled.name,
            candidates,
            rows_of(gold, candidates.spans.mentions),
            labelled.types[kept],
            inventory,
            embed_label,
        )


def draw_episodes(arenas: Sequence[Arena], count: int, generator: np.random.Generator) -> list[Episode]:
    """A corpus with more types has more to teach, and the arenas of one corpus share its turns."""
    names = [arena.name for arena in arenas]
    shares = np.array([min(len(set(a.types)), 30) ** 0.6 / names.count(a.name) ** 0.5 for a in arenas])
    drawn = (
        draw_episode(arenas[n], generator)
        for n in generator.choice(len(arenas), count, p=shares / shares.sum())
    )
    return [episode for episode in drawn if episode is not None]


def train_scorer(episodes: Sequence[Episode]) -> dict[str, np.ndarray]:
    generator, arrays = np.random.default_rng(0), {}
    tasks = [Bootstrap(episode.arena.candidates, episode.known, episode.borrowed) for episode in episodes]
    rounds: list[Perceptron] = []
    for number in range(ROUNDS):
        rows = gather_rows(episodes, tasks, generator)
        # In training, nearly every label has a near relative in another corpus. A user's may have none, so
        # half of each round never sees the borrowed types.
        borrowed = _borrowed_columns(episodes[0], rounds)
        rounds.append(_mean_of(fit_round(*rows, np.zeros_like(borrowed)), fit_round(*rows, borrowed)))
        arrays |= {f"{number}/{name}": array for name, array in rounds[-1].arrays().items()}
        for task in tasks if number + 1 < ROUNDS else ():
            task.advance(rounds[-1])
    return arrays


def _borrowed_columns(episode: Episode, rounds: Sequence[Perceptron]) -> np.ndarray:
    """Find the next round's features that come from the borrowed types, by making those not a number."""
    blank = BorrowedTypes(*(np.full_like(part, np.nan) for part in vars(episode.borrowed).values()))
    task = Bootstrap(episode.arena.candidates, episode.known, blank)
    if rounds:
        task.probabilities = (episode.truth[:, None] == np.arange(len(episode.sizes))).astype(np.float32)
    return np.isnan(task.table().features).any(0)


def _mean_of(one: Perceptron, other: Perceptron) -> Perceptron:
    """Make one perceptron whose logit is the mean of two."""
    (w0, b0), *middle, (w2, b2) = (
        zip(*pair, strict=True) for pair in zip(one.layers, other.layers, strict=True)
    )
    inner = [(block_diag(*weights), np.concatenate(biases)) for weights, biases in middle]
    return Perceptron([(np.hstack(w0), np.concatenate(b0)), *inner, (np.vstack(w2) / 2, np.mean(b2, 0))])


def gather_rows(
    episodes: Sequence[Episode], tasks: Sequence[Bootstrap], generator: np.random.Generator
) -> list[np.ndarray]:
    """Sample features, targets and weights. A large label counts for more, but not in proportion."""
    parts = []
    for episode, task in zip(episodes, tasks, strict=True):
        table, names = task.table(), episode.arena.candidates.names
        for label, size in enumerate(episode.sizes):
            at = np.flatnonzero(table.labels == label)
            rows, right = table.rows[at], episode.truth == label
            if task.probabilities is None:
                targets = (np.bincount(names.of_mention, right) / names.counts)[rows]
                weights, doubt = np.sqrt(names.counts[rows]), np.ones(len(rows))
            else:
                targets, weights = right[rows], names.counts[names.of_mention[rows]] ** -0.3
                doubt = task.probabilities[rows, label] + 0.03
            chances = np.empty(len(rows))
            for own, most in ((targets > 0, _POSITIVES), (targets == 0, _NEGATIVES)):
                interest = (weights * np.where(targets > 0, 1, np.sqrt(doubt)))[own]
                chances[own] = np.minimum(most * interest / (interest.sum() + 1e-9), 1)
            kept = generator.random(len(rows)) < chances
            parts.append(
                (table.features[at[kept]], targets[kept], (weights / chances)[kept] / (size + 50) ** 0.6)
            )
    return [np.concatenate(own) for own in zip(*parts, strict=True)]


def fit_round(
    features: np.ndarray, targets: np.ndarray, weights: np.ndarray, hidden: np.ndarray
) -> Perceptron:
    """Fit without the `hidden` columns. Inputs drop out at random, or it would learn the types by heart."""
    chances = np.sqrt(weights) / np.sqrt(weights).sum()
    batches = np.random.default_rng(hidden.sum()).choice(len(features), (_STEPS, _BATCH), p=chances)
    wanted = torch.from_numpy(
        np.array([targets, np.sqrt(weights) / (chances @ np.sqrt(weights))], np.float32)
    )

    def loss(logits: torch.Tensor, rows: np.ndarray) -> torch.Tensor:
        return binary_cross_entropy_with_logits(logits[:, 0], *wanted[:, rows])

    shown = features * ~hidden
    fitted = fit_perceptron(
        [shown], batches, loss, widths=(*_HIDDEN, 1), noise=0.25, decay=0.3, random_state=0
    )
    fitted.layers[0][0][hidden] = 0
    return fitted
