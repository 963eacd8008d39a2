"""Vectors for spans: the encoder's own, reduced to this corpus's principal axes, and the typed ones."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse

from seedner.arrays import Floats, Indices, principal_axes, unit_rows
from seedner.encoder.encoder import average_ranges
from seedner.nn.featurizer import SpanFeatures, TokenFeatures
from seedner.nn.span_encoder import SpanEncoder
from seedner.text.tokens import BLANK_LINE

_TOKEN_AXES, _HEAD_AXES, _CONTEXT_AXES, _JOINT_AXES = 192, 128, 48, 160
_FITTED_ROWS, _BLOCK = 20_000, 8192
_FULL_NAME_SHARE = 0.7
"""To an encoder all abbreviations look alike, so most of one's vector comes from its full name."""


@dataclass(frozen=True)
class Projection:
    """From the encoder's d dimensions to the corpus's own principal axes."""

    centre: Floats
    axes: Floats

    @classmethod
    def fit(cls, vectors: Floats) -> "Projection":
        centre, spread = vectors.mean(0, dtype=np.float32), vectors.std(0, dtype=np.float32) + 0.01
        axes, variances = principal_axes((vectors - centre) / spread, _TOKEN_AXES)
        return cls(centre, axes / spread[:, None] / np.sqrt(variances.mean() + 1e-6))

    def __call__(self, vectors: Floats) -> Floats:
        blocks = torch.from_numpy(vectors).split(_BLOCK)
        return np.concatenate([(block.float().numpy() - self.centre) @ self.axes for block in blocks])


def fit_projection(tokens: TokenFeatures, spans: SpanFeatures) -> Projection:
    """Fit on the last words of the likelier candidates, so that grammar does not take the axes."""
    likely = spans.mentions[spans.exact >= np.median(spans.exact)]
    return Projection.fit(tokens.vectors[likely[:: len(likely) // _FITTED_ROWS + 1, 1] - 1])


def mention_vectors(reduced: Floats, spans: SpanFeatures) -> Floats:
    """Give each span's mean token and last token from (N, d) reduced vectors, side by side."""
    parts = [average_ranges(reduced, spans.mentions), reduced[spans.mentions[:, 1] - 1, :_HEAD_AXES]]
    return np.hstack(parts, dtype=np.float16)


@dataclass(frozen=True)
class NameEmbeddings:
    """K names as unit vectors in several spaces, each centred on the corpus's average name."""

    spaces: list[Floats]
    """All its words; its last word; its type; its type and edges; the words beside it."""
    joint: Floats
    """(K, d) the first three together."""
    whitened: Floats
    """(K, d) `joint`, with the axes that every name varies along damped."""


def embed_names(
    network: SpanEncoder,
    reduced: Floats,
    tokens: TokenFeatures,
    spans: SpanFeatures,
    pooling: sparse.csr_array,
    weights: Floats,
    full_names: sparse.csr_array,
) -> NameEmbeddings:
    """Average each name's mentions by (K, M) `pooling`. Names shape the spaces by their (K,) `weights`."""
    first, after = spans.mentions.T
    joined = np.append(tokens.corpus.gaps != BLANK_LINE, False)

    def at(places: Indices, present: Floats | float = 1.0) -> sparse.csr_array:
        ones = np.full(len(places), present, np.float32), (np.arange(len(places)), places % len(reduced))
        return pooling @ sparse.csr_array(ones, (len(places), len(reduced)))

    def centred(vectors: Floats) -> Floats:
        vectors = unit_rows(vectors)
        vectors += _FULL_NAME_SHARE * (full_names @ vectors - full_names.sum(1)[:, None] * vectors)
        return unit_rows(vectors - weights @ vectors / weights.sum())

    states = pooling @ spans.states.astype(np.float32)
    typed = [layer(torch.from_numpy(states)).numpy() for layer in (network.type_space, network.entity_space)]
    near = np.ascontiguousarray(reduced[:, :_CONTEXT_AXES])
    context = np.hstack([at(first - 1, joined[first]) @ near, at(after, joined[after]) @ near])
    words = [
        pooling @ average_ranges(reduced, spans.mentions),
        at(after - 1) @ reduced[:, :_HEAD_AXES].copy(),
    ]
    spaces = list(map(centred, [*words, *typed, context]))

    together = np.hstack(spaces[:3])
    typical = np.argsort(-weights, kind="stable")[:_FITTED_ROWS]
    axes, variances = principal_axes(together[typical] * np.sqrt(weights[typical, None]), _JOINT_AXES)
    joint = unit_rows(together @ axes)
    return NameEmbeddings(spaces, joint, unit_rows(joint / np.sqrt(variances + variances.mean() + 1e-9)))
