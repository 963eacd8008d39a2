"""The scorer's first view: each name beside each label's seeds. No feature depends on which label it is."""

from dataclasses import dataclass

import numpy as np

from seedner.arrays import Floats, Indices, Mask
from seedner.methods.auto.candidates import Candidates
from seedner.methods.auto.type_transfer import BorrowedTypes

_KEPT_SHARE, _LEAST_KEPT = 0.3, 1500
"""A label is scored on the names most like its seeds: this share of all names' weight, or so many."""
_MOST_COMPARED = 150
"""Of a longer list, so many seeds are compared one by one. All count in the other features."""
_FORM = slice(19)
"""The statistics on which a name is set against the seeds: its edges, length, case and parts of speech."""


@dataclass(frozen=True)
class KnownNames:
    """What the user said of K names."""

    labels: Indices
    """(K,) a label's number, `label_count` for OTHER, or -1."""
    answered: Mask
    """(K,) whether it is an answer. One was asked for being doubtful, so it is not typical of its label."""
    label_count: int

    @property
    def one_hot(self) -> Floats:
        return (self.labels[:, None] == np.arange(self.label_count)).astype(np.float32)


@dataclass(frozen=True)
class FeatureTable:
    """R pairs of a name or mention and a label."""

    rows: Indices
    labels: Indices
    features: Floats
    """(R, F)"""

    def __getitem__(self, keep: Mask) -> "FeatureTable":
        return FeatureTable(self.rows[keep], self.labels[keep], self.features[keep])


def best_rival(scores: Floats, floor: float) -> Floats:
    """Give each cell of (..., L) scores the highest of the other labels', or `floor` if that is higher."""
    ranked = np.sort(np.concatenate([scores, np.full_like(scores[..., :1], floor)], -1), -1)
    return np.where(scores >= ranked[..., -1:], ranked[..., -2:-1], ranked[..., -1:])


def group_shares(groups: Indices, values: Floats, weights: Floats, rows: Indices, prior: float) -> Floats:
    """Give the weighted mean of (K,) values over the others in each row's group, shrunk towards zero."""
    sums, total = np.bincount(groups, values * weights), np.bincount(groups, weights)
    own = groups[rows]
    return np.asarray((sums[own] - (values * weights)[rows]) / (total[own] - weights[rows] + prior))


def seed_features(candidates: Candidates, known: KnownNames, borrowed: BorrowedTypes) -> FeatureTable:
    """Describe the likelier names for each label. Every label must have a seed.

    A seed is only ever compared with the others, so the seeds show how alike a label's names are.
    """
    embeddings, weights, listed = candidates.embeddings, candidates.weights, known.one_hot
    seeds = [_compared(candidates, known, label) for label in range(known.label_count)]
    screening = np.stack([_similarities(embeddings.joint, slice(None), own).mean(0) for own in seeds], 1)
    order = np.argsort(-screening, axis=0)
    closer = np.empty_like(screening)
    np.put_along_axis(closer, order, np.cumsum(weights[order], 0) / weights.sum(), 0)
    kept = (closer < _KEPT_SHARE) | (listed > 0)
    np.put_along_axis(kept, order[:_LEAST_KEPT], True, 0)
    names = np.flatnonzero(kept.any(1))

    spaces = [*embeddings.spaces, embeddings.joint, embeddings.whitened]
    # (spaces and statistics, names, labels)
    similar = np.concatenate([np.stack([_similarities(s, names, own) for own in seeds], -1) for s in spaces])
    spread = _diffusion(candidates, listed)
    similar = np.concatenate([similar, spread[:, names]])
    leads = (similar - best_rival(similar, -1)).clip(-0.5, 0.5)
    others = np.flatnonzero(known.labels == known.label_count)[-_MOST_COMPARED:]
    blocked = [_similarities(s, names, others)[1] for s in (embeddings.joint, embeddings.whitened)]
    marked = listed[candidates.names.of_mention]
    related = [candidates.pooling @ (own @ marked).clip(max=1) for own in candidates.overlaps[:4]]
    related += [own @ listed for own in (*candidates.aliases, *candidates.neighbours)]
    listed_nearby = related[-1]
    typed = np.array([candidates.pooling @ own.astype(np.float32) for own in borrowed.probabilities])
    related += [*typed, *np.sqrt(typed), *best_rival(typed, 0), typed[1] * borrowed.fit[2]]

    tables = []
    for label, own in enumerate(seeds):
        at = np.flatnonzero(kept[names, label])
        rows, of_seeds = names[at], similar[:, np.searchsorted(names, own), label]
        usual, form = of_seeds.mean(1), candidates.statistics[own, _FORM].astype(np.float32)
        shared = [
            group_shares(groups, listed[:, label], np.ones_like(weights), np.append(own, rows), 1)
            for groups in candidates.spelling_groups
        ]
        of_label = [
            *usual[::3],
            of_seeds[-8].std(),
            *np.log(np.quantile(closer[own, label], [0.5, 0.8]) + 1e-4) / 4,
            np.log(listed[:, label].sum()) / 4,
            np.log(candidates.mass @ listed[:, label] / candidates.mass.sum() + 1e-5) / 4,
            np.log(candidates.names.counts[own]).mean() / 4,
            listed_nearby[own, label].mean(),
            *borrowed.fit[:, label],
            *(np.mean(shares[: len(own)] > 0) for shares in shared),
            known.label_count > 1,
            *form.mean(0),
        ]
        columns = [
            (similar[:, at, label] - usual[:, None]).T,
            leads[:, at, label].T,
            np.log(closer[rows, label] + 1e-4) / 4,
            *(cosines[at] for cosines in blocked),
            *(own_related[rows, label] for own_related in related),
            *(np.sqrt(shares[len(own) :].clip(0)) for shares in shared),
            listed[rows, label],
            (known.labels[rows] >= 0) - listed[rows, label],
            known.answered[rows],
            np.abs(candidates.statistics[rows, _FORM] - form.mean(0)) / (form.std(0) + 0.3),
            candidates.statistics[rows],
            np.broadcast_to(np.array(of_label, np.float32), (len(rows), len(of_label))),
        ]
        tables.append((rows, np.full(len(rows), label), np.column_stack(columns).astype(np.float16)))
    return FeatureTable(*map(np.concatenate, zip(*tables, strict=True)))


def _compared(candidates: Candidates, known: KnownNames, label: int) -> Indices:
    own = np.flatnonzero(known.labels == label)
    return own[np.argsort(-candidates.mass[own], kind="stable")[:_MOST_COMPARED]]


def _similarities(space: Floats, names: Indices | slice, seeds: Indices) -> Floats:
    """Give (3, names) cosines with the seeds: the mean, the highest, and a soft maximum between the two."""
    cosines = space[seeds] @ space[names].T
    others = seeds[:, None] != np.arange(len(space))[names]
    cosines *= others
    count, positive = np.maximum(others.sum(0, dtype=np.float32), 1), cosines.clip(0)
    soft = np.cbrt((positive * positive * positive).sum(0) / count)
    return np.array([cosines.sum(0) / count, positive.max(0, initial=0), soft])


def _diffusion(candidates: Candidates, listed: Floats) -> Floats:
    """Give (2, K, L) how much of the seeds reaches each name over the graph of neighbours, near and far."""
    reached, found = listed, []
    for step in range(1, 7):
        reached = candidates.neighbours[1] @ reached
        if step % 3 == 0:
            found.append(
                np.log(reached / (candidates.weights @ reached / candidates.weights.sum() + 1e-9) + 0.05)
            )
    return np.array(found, np.float32) / 8
