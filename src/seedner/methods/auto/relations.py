"""How candidates stand to each other: overlaps, nearest neighbours, aliases, and shared words."""

from collections.abc import Iterable

import numpy as np
import torch
from scipy import sparse

from seedner.arrays import Floats, Indices, Mask
from seedner.text.aliases import find_shortenings
from seedner.text.names import Names
from seedner.text.ranges import members
from seedner.text.shapes import shape
from seedner.text.tokens import BLANK_LINE, Corpus

NEIGHBOURS = 24
_MOST_ANCHORS = 8000
_BLOCK = 2048


def pair_matrix(pairs: Indices, size: int, weights: Floats | None = None) -> sparse.csr_array:
    """Make a (size, size) matrix from (P, 2) pairs of a row and a column."""
    values = np.ones(len(pairs), np.float32) if weights is None else weights.astype(np.float32)
    return sparse.csr_array((values, tuple(pairs.astype(np.int32).T)), (size, size))


def averaging(matrix: sparse.csr_array) -> sparse.csr_array:
    """Scale each row that is not empty to sum to one."""
    return sparse.csr_array(sparse.diags_array(1 / np.maximum(matrix.sum(1), np.float32(1e-9))) @ matrix)


def overlaps(mentions: Indices) -> list[sparse.csr_array]:
    """Link each of (M, 2) sorted spans to those that are longer on the left or on the right, shorter on the
    left or on the right, and that overlap it otherwise."""
    later = np.column_stack([np.arange(len(mentions)) + 1, np.searchsorted(mentions[:, 0], mentions[:, 1])])
    pairs = np.column_stack([np.repeat(np.arange(len(mentions)), np.diff(later)[:, 0]), members(later)])
    same_start, same_end = (mentions[pairs[:, 0]] == mentions[pairs[:, 1]]).T
    to_right, from_left, rest = (
        pair_matrix(pairs[own], len(mentions)) for own in (same_start, same_end, ~same_start & ~same_end)
    )
    return list(map(sparse.csr_array, (from_left.T, to_right, from_left, to_right.T, rest + rest.T)))


def nearest_names(vectors: Floats, weights: Floats) -> tuple[Indices, Floats]:
    """Find each name's (K, NEIGHBOURS) nearest others and their cosines, among the names of most weight."""
    anchors = np.argsort(-weights, kind="stable")[
        : min(_MOST_ANCHORS, max(len(weights) // 2, NEIGHBOURS + 1))
    ]
    among, count = torch.from_numpy(vectors[anchors]).T, min(NEIGHBOURS + 1, len(anchors))
    found = [(block @ among).topk(count) for block in torch.from_numpy(vectors).split(_BLOCK)]
    cosines, places = (torch.cat(parts).numpy() for parts in zip(*found, strict=True))
    rows = anchors[places]
    return rows, np.where(rows == np.arange(len(rows))[:, None], -1, cosines)


def neighbour_graph(rows: Indices, strengths: Floats) -> sparse.csr_array:
    """Make the (K, K) matrix that averages over each name's (K, k) neighbours."""
    pairs = np.column_stack([np.repeat(np.arange(len(rows)), rows.shape[1]), rows.ravel()])
    return averaging(pair_matrix(pairs, len(rows), strengths.ravel()))


def shortenings(corpus: Corpus, names: Names, whole: Mask) -> sparse.csr_array:
    """Give each word's (K, K) share of uses that follow a longer name, as "Acme" does "Acme Foods"."""
    rows = np.flatnonzero(whole)
    pairs = names.of_mention[rows[find_shortenings(corpus, names.mentions[rows])]]
    uses = np.bincount(names.of_mention[rows], minlength=len(names))
    return pair_matrix(pairs, len(names), 1 / uses[pairs[:, 0]])


def spelling_groups(corpus: Corpus, names: Names) -> Indices:
    """Number the (5, K) last word, first word, ending, opening and shape of each name."""
    shown = np.empty((len(names), 2), np.int64)
    shown[names.of_mention] = names.mentions - np.array([0, 1])
    words = corpus.word_numbers[shown]
    folded = [name.lower() for name in names.spellings]
    letters = [_numbered(name[-3:] for name in folded), _numbered(name[:4] for name in folded)]
    return np.array([words[:, 1], words[:, 0], *letters, _numbered(map(shape, names.spellings))])


def context_groups(corpus: Corpus, mentions: Indices) -> Indices:
    """Number the (4, M) word before each mention, the word after, the two together, and its document."""
    words = np.append(np.where(corpus.where(str.isdigit), 1, corpus.word_numbers + 2), 0)
    joined = np.append(corpus.gaps != BLANK_LINE, False)
    before, after = (
        words[mentions[:, 0] - 1] * joined[mentions[:, 0]],
        words[mentions[:, 1]] * joined[mentions[:, 1]],
    )
    both = np.unique(before << 32 | after, return_inverse=True)[1]
    return np.array([before, after, both, corpus.document_numbers[mentions[:, 0]]])


def _numbered(keys: Iterable[str]) -> Indices:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
