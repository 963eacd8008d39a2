"""Simulated tasks: a corpus, a few of its types as labels, and seeds. Every other type must stay out."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from taxonomy import coarse_types

from seedner.arrays import unit_rows
from seedner.methods.auto.candidates import Candidates
from seedner.methods.auto.seed_features import KnownNames
from seedner.methods.auto.type_transfer import BorrowedTypes, TypeInventory, borrow_types

_LEAST_MENTIONS, _LEAST_NAMES = 40, 14
_PURITY = 0.6
"""A user gives names that mostly mean the label."""
_LABEL_COUNTS = (1, 1, 1, 2, 2, 3, 4, 4, 5, 6, 8)
_GRAINS = {"fine": 0.22, "coarse": 0.5, "merged": 0.28}
_STYLES = {"commonest": 0.2, "common": 0.4, "any": 0.1, "few": 0.05, "list": 0.12, "answers": 0.13}
"""How the known names are chosen."""
_SKEWED = 0.35
"""The share of broad labels whose seeds are all of one kind, as ten countries are for a place."""
_ANONYMOUS = 0.2
"""The share of tasks whose labels' names say nothing, as codes and foreign words do not."""


@dataclass(frozen=True)
class Arena:
    """Part of a labelled corpus, ready for tasks."""

    name: str
    candidates: Candidates
    rows: np.ndarray
    """(G,) each gold span's row among the candidates, or -1."""
    types: np.ndarray
    inventory: TypeInventory
    embed_label: Callable[[str], np.ndarray]


@dataclass(frozen=True)
class Episode:
    arena: Arena
    known: KnownNames
    borrowed: BorrowedTypes
    truth: np.ndarray
    """(M,) each candidate's label, or -1."""
    sizes: np.ndarray
    """(L,) each label's gold spans, candidates or not."""


def draw_episode(arena: Arena, generator: np.random.Generator) -> Episode | None:
    """Draw a task, or none if the types that were drawn are too rare."""
    grain, style = (generator.choice(list(shares), p=list(shares.values())) for shares in (_GRAINS, _STYLES))
    kinds, of_span = np.unique(_regrouped(arena, grain, generator), return_inverse=True)
    candidates, found, sizes = arena.candidates, arena.rows >= 0, np.bincount(of_span)
    counts = np.zeros((len(candidates.names), len(kinds)))
    np.add.at(counts, (candidates.names.of_mention[arena.rows[found]], of_span[found]), 1)
    purity = counts / np.maximum(candidates.mass, counts.sum(1))[:, None].clip(0.5)
    usable = np.flatnonzero(((purity >= _PURITY).sum(0) >= _LEAST_NAMES) & (sizes >= _LEAST_MENTIONS))
    if not len(usable):
        return None
    # A type whose names do not even lie together is seldom a user's label.
    coherence = (np.sqrt(counts) * (candidates.neighbours[0] @ purity)).sum(0) / np.sqrt(counts).sum(0).clip(
        1
    )
    shares = (sizes**0.7 * coherence)[usable]
    count = min(len(usable), generator.choice(_LABEL_COUNTS))
    chosen = generator.choice(usable, count, replace=False, p=shares / shares.sum())

    labels, truth = np.full(len(counts), -1), np.full(len(candidates.spans.mentions), -1)
    for label, kind in enumerate(chosen):
        truth[arena.rows[found & (of_span == kind)]] = label
        own = np.flatnonzero(counts[:, kind] if style == "list" else purity[:, kind] >= _PURITY)
        own = own[np.argsort(-counts[own, kind] - generator.random(len(own)))]
        if style != "list" and grain != "fine" and generator.random() < _SKEWED:
            own, joint = own[:100], candidates.embeddings.joint
            own = own[np.argsort(-joint[own] @ joint[own[generator.integers(10)]])[: max(13, len(own) // 4)]]
        labels[_seeds(own, style, generator)] = label
        if generator.random() < (0.7 if style == "list" else 0.15):
            wrong = np.flatnonzero((counts[:, kind] == 0) & (candidates.mass > 1.5))
            mistakes, named = (
                1 + generator.binomial((labels == label).sum(), 0.03),
                counts[wrong].sum(1) + 0.2,
            )
            labels[generator.choice(wrong, mistakes, p=named / named.sum())] = label
    answered = np.zeros(len(labels), bool)
    if style == "answers":
        asked = _questions(candidates, labels, counts[:, chosen], generator)
        votes = purity[asked][:, chosen]
        labels[asked], answered[asked] = np.column_stack([votes, 1 - votes.sum(1)]).argmax(1), True
    if len(np.intersect1d(labels, np.arange(count))) < count:
        return None
    words = [kind.split("-")[-1] for kind in kinds[chosen]]
    if generator.random() < _ANONYMOUS:
        words = generator.choice(["a", "tag", "x1", "ent"], count)
    borrowed = borrow_types(
        candidates, labels, np.array(list(map(arena.embed_label, words))), arena.inventory
    )
    return Episode(arena, KnownNames(labels, answered, count), borrowed, truth, sizes[chosen])


def _seeds(ranked: np.ndarray, style: str, generator: np.random.Generator) -> np.ndarray:
    """Choose among a label's names, commonest first."""
    if style == "list":
        share = np.exp(generator.uniform(np.log(0.08), np.log(0.8)))
        chances = share * (np.arange(1, len(ranked) + 1) / len(ranked)) ** -generator.uniform(0, 0.5)
        return np.append(ranked[:3], ranked[generator.random(len(ranked)) < chances.clip(max=0.9)])
    among = {"commonest": 13, "any": 400}.get(style, 50)
    return generator.permutation(ranked[:among])[: generator.integers(2, 7) if style == "few" else 10]


def _questions(
    candidates: Candidates, labels: np.ndarray, counts: np.ndarray, generator: np.random.Generator
) -> np.ndarray:
    """Choose names as active learning would: common ones, near the edge of a label."""
    joint = candidates.embeddings.joint
    closeness = (joint @ joint[labels >= 0].T).max(1)
    edge = np.quantile(closeness[counts.any(1)], 0.3)
    chances = candidates.weights**2 * np.exp(-(((closeness - edge) / 0.12) ** 2)) * (labels < 0) + 1e-12
    return generator.choice(
        len(labels), generator.integers(10, 100), replace=False, p=chances / chances.sum()
    )


def _regrouped(arena: Arena, grain: str, generator: np.random.Generator) -> np.ndarray:
    """Give the gold spans their own types or coarser ones. "merged" joins a few of those that are alike."""
    types = arena.types if grain == "fine" else coarse_types(arena.types)
    kinds, of_span = np.unique(types, return_inverse=True)
    if grain != "merged" or len(kinds) < 4:
        return types
    found, joint = arena.rows >= 0, arena.candidates.embeddings.joint
    centres = np.zeros((len(kinds), joint.shape[1]))
    np.add.at(centres, of_span[found], joint[arena.candidates.names.of_mention[arena.rows[found]]])
    centres = unit_rows(centres)
    alike = np.argsort(-centres @ centres[generator.choice(of_span)] - 0.2 * generator.random(len(kinds)))
    return np.where(np.isin(of_span, alike[: generator.integers(2, max(5, len(kinds) // 2))]), "item", types)
