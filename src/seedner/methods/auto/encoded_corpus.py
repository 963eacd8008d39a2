"""The encoder's one pass over the corpus, kept so that answers are learned without a second."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, get_type_hints

import numpy as np
import safetensors.numpy
import torch
from numpy.typing import NDArray

from seedner.arrays import Floats
from seedner.model.folder import ENCODED
from seedner.model.working_cache import Cache, as_array, opened, pack
from seedner.nn.featurizer import Featurizer, TokenFeatures
from seedner.text.subsample import Subsample
from seedner.text.tokens import Corpus

_WIDE = 128
"""A matrix of floats with this many columns is the encoder's, and is kept in a byte a number."""
_BLOCK = 4096


@dataclass(frozen=True)
class Encoded:
    """All that the default method makes of a corpus before it looks at a label."""

    describer: Featurizer
    sample: Subsample
    description: TokenFeatures


def write_encoded(encoded: Encoded) -> bytes:
    parts = dict(_flatten(encoded, ""))
    arrays = {name: part for name, part in parts.items() if isinstance(part, np.ndarray)}
    plain = {name: part for name, part in parts.items() if name not in arrays}
    for name, array in list(arrays.items()):
        if array.ndim == 2 and array.shape[1] >= _WIDE and array.dtype.kind == "f":
            arrays[name], arrays[f"{name}:scale"] = _to_bytes(array)
    return pack(arrays | {"plain": as_array(plain)})


def read_encoded(cache: Cache, texts: Sequence[str]) -> Encoded:
    with opened(cache, ENCODED) as data:
        arrays = safetensors.numpy.load(data)
        for name in [name for name in arrays if f"{name}:scale" in arrays]:
            arrays[name] = _from_bytes(arrays[name], arrays[f"{name}:scale"])
        encoded: Encoded = _rebuild(Encoded, "", arrays | json.loads(arrays["plain"].tobytes()), texts)
        return encoded


def _flatten(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    """Each array and plain value in nested dataclasses. A corpus's texts are in the cache already."""
    if not is_dataclass(value):
        yield path, value
        return
    for field in fields(value):
        if not (isinstance(value, Corpus) and field.name == "texts"):
            yield from _flatten(getattr(value, field.name), f"{path}/{field.name}")


def _rebuild(kind: Any, path: str, parts: Mapping[str, Any], texts: Sequence[str]) -> Any:
    """Undo `_flatten`. The classes come from the type hints, never from the file."""
    if not (isinstance(kind, type) and is_dataclass(kind)):
        return texts if path.endswith("corpus/texts") else parts[path]
    hints = get_type_hints(kind)
    return kind(**{f.name: _rebuild(hints[f.name], f"{path}/{f.name}", parts, texts) for f in fields(kind)})


def _to_bytes(vectors: Floats) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """(N, d) steps from each column's least value to its greatest, and (2, d) least values and steps."""
    rows = torch.from_numpy(vectors)
    low, high = rows.amin(0).float(), rows.amax(0).float()
    step = ((high - low) / 255).clamp(min=1e-9)
    codes = torch.empty(rows.shape, dtype=torch.uint8)
    for block, out in zip(rows.split(_BLOCK), codes.split(_BLOCK), strict=True):
        out.copy_(((block - low) / step).round_())
    return codes.numpy(), torch.stack([low, step]).numpy()


def _from_bytes(codes: NDArray[np.uint8], scale: NDArray[np.float32]) -> NDArray[np.float16]:
    low, step = torch.from_numpy(scale)
    rows = torch.empty(codes.shape, dtype=torch.float16)
    for block, out in zip(torch.from_numpy(codes).split(_BLOCK), rows.split(_BLOCK), strict=True):
        out.copy_(block * step + low)
    return rows.numpy()
