"""The commonest names as dots on a plane, with as many of them spelled out as there is room for."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
from threadpoolctl import threadpool_limits

from seedner.arrays import Floats, unit_rows
from seedner.model.lexicon import Entry
from seedner.model.parts import Parts
from seedner.report.contents import Section
from seedner.text.matching import name_key

WIDTH, HEIGHT = 1000, 560
_MARGIN, _DOTS, _SPELLED, _LONGEST = 24, 360, 70, 26
_PERPLEXITY = 25
_LETTER_WIDTH, _LINE_HEIGHT, _HASHES = 6.4, 14, 512


@dataclass(frozen=True)
class Dot:
    """A name's place. Its `caption`, if it has one, runs away from it from `caption_x`."""

    entry: Entry
    colour: str
    x: float
    y: float
    radius: float
    caption: str
    caption_x: float


def map_names(model: Parts, sections: Sequence[Section]) -> tuple[list[Dot], bool]:
    """The dots, and whether they are placed by the model's embeddings or, for want of any, by spelling."""
    colours = {section.label: section.colour for section in sections}
    # The labels take turns, so that a small one is not crowded out.
    entries = [entry for turn in zip_longest(*(s.commonest for s in sections)) for entry in turn if entry]
    keys, table = model.embeddings() if model.embeddings else ([], np.zeros((0, 1)))
    rows = {name_key(key): row for row, key in enumerate(keys)}
    embedded = [entry for entry in entries if name_key(entry.name) in rows]
    entries = (embedded if len(embedded) > 2 else entries)[:_DOTS]
    if len(entries) < 3:
        return [], False
    by_meaning = len(embedded) > 2
    points = _project(table[[rows[name_key(e.name)] for e in entries]] if by_meaning else _spellings(entries))
    points = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
    points = _MARGIN + points * np.array([WIDTH - 2 * _MARGIN, HEIGHT - 2 * _MARGIN])
    largest = max(entry.count for entry in entries)
    radii = [round(3 + 7 * (entry.count / largest) ** 0.5, 1) for entry in entries]
    placed = list(zip(entries, points.round(1).tolist(), radii, strict=True))
    # No caption covers another, or a dot that stands out.
    taken = [(x - r, x + r, y) for entry, (x, y), r in placed if entry.origin != "learned" or r > 7]
    dots, spelled = [], 0
    for entry, (x, y), radius in placed:
        caption = entry.name if len(entry.name) <= _LONGEST else f"{entry.name[: _LONGEST - 1]}…"
        width = _LETTER_WIDTH * sum(1.25 if c.isupper() else 1 if c < "\u2e80" else 2 for c in caption)
        sides = [(x + radius + 3, x + radius + 3 + width), (x - radius - 3, x - radius - 3 - width)]
        free = [side for side in sides if spelled < _SPELLED and _is_free(min(side), max(side), y, taken)]
        if free:
            taken += [(min(free[0]), max(free[0]), y), (x - radius, x + radius, y)]
            spelled += 1
        dots.append(
            Dot(entry, colours[entry.label], x, y, radius, caption if free else "", free[0][0] if free else x)
        )
    return dots, by_meaning


def _project(vectors: Floats) -> Floats:
    """Place (N, d) vectors on a plane by t-SNE, after their directions from their mean. N is at least 3."""
    from sklearn.manifold import TSNE

    centred = np.nan_to_num(vectors.astype(np.float64))
    directions = unit_rows(centred - centred.mean(axis=0))
    perplexity = min(_PERPLEXITY, max(1.5, len(vectors) / 4))
    tsne = TSNE(perplexity=perplexity, max_iter=300, init="random", random_state=0)
    with threadpool_limits(1):
        return np.asarray(tsne.fit_transform(directions), np.float64)


def _is_free(left: float, right: float, y: float, taken: list[tuple[float, float, float]]) -> bool:
    clashes = (
        left < end + 2 and start < right + 2 and abs(y - at) < _LINE_HEIGHT for start, end, at in taken
    )
    return left >= 0 and right <= WIDTH and not any(clashes)


def _spellings(entries: Sequence[Entry]) -> Floats:
    """(N, _HASHES) which runs of three characters each name holds."""
    vectors = np.zeros((len(entries), _HASHES))
    for row, entry in enumerate(entries):
        padded = f" {entry.name.casefold()} "
        for at in range(len(padded) - 2):
            vectors[row, zlib.crc32(padded[at : at + 3].encode("utf_8", "replace")) % _HASHES] = 1
    return vectors
