"""Embeddings in word2vec's text format."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from seedner.arrays import Floats
from seedner.formats.target import Target, encode


def write(names: Sequence[str], vectors: Floats, target: Target) -> None:
    """A key cannot hold a space, so each becomes "_"; keys that then collide are numbered."""
    seen: Counter[str] = Counter()
    with target.open() as stream:
        stream.write(f"{len(names)} {vectors.shape[1]}\n".encode())
        for name, vector in zip(names, vectors.astype(np.float32), strict=True):
            key = "_".join(name.split())
            seen[key] += 1
            key += f"#{seen[key]}" if seen[key] > 1 else ""
            stream.write(encode(f"{key} {' '.join(map(str, vector))}\n"))
