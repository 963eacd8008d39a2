"""This module reads an encoder's safetensors file, a tensor or a row at a time.

The safetensors library maps the whole file to open it, and reads a whole tensor to slice it. A multilingual
table of subwords takes 770 MB, of which a batch needs a few hundred rows.
"""

import json
from collections.abc import Iterable
from pathlib import Path

import torch
from torch import Tensor

from seedner.errors import EncoderError

_TYPES = {"F64": torch.float64, "F32": torch.float32, "F16": torch.float16, "BF16": torch.bfloat16}


class Weights:
    """It gives a file's tensors as float32 on a device, and holds none of them."""

    def __init__(self, path: Path, device: torch.device) -> None:
        self._path, self._device = path, device
        with path.open("rb") as file:
            self._start = 8 + int.from_bytes(file.read(8), "little")
            if self._start > path.stat().st_size:
                raise ValueError(f"{path.name} is cut short, or is not a safetensors file")
            header = json.loads(file.read(self._start - 8))
        header.pop("__metadata__", None)
        if self._start + max(entry["data_offsets"][1] for entry in header.values()) > path.stat().st_size:
            raise ValueError(f"{path.name} is cut short")
        # A model with a head has a prefix before each name, and an old one has other names in its norms.
        named = {
            name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias"): entry
            for name, entry in header.items()
        }
        self._entries = {name.partition(".")[2]: entry for name, entry in named.items()} | named

    def __call__(self, name: str) -> Tensor:
        return self._read(name, [0], self.shape(name)[0])

    def shape(self, name: str) -> list[int]:
        if name not in self._entries:
            raise ValueError(f"its weights lack {name}")
        return list(self._entries[name]["shape"])

    def rows(self, name: str, numbers: Tensor) -> Tensor:
        """It gives `self(name)[numbers]`, and reads only those rows."""
        distinct, places = numbers.unique(return_inverse=True)
        if distinct[-1] >= self.shape(name)[0]:
            raise EncoderError(f"{self._path} lacks a subword that its tokenizer has; copy the whole encoder")
        return self._read(name, distinct.tolist(), 1)[places.to(self._device)]

    def _read(self, name: str, firsts: Iterable[int], count: int) -> Tensor:
        (height, *rest), entry = self.shape(name), self._entries[name]
        start, end = entry["data_offsets"]
        stride, data = (end - start) // height, bytearray()
        with self._path.open("rb") as file:
            for first in firsts:
                file.seek(self._start + start + first * stride)
                data += file.read(count * stride)
        tensor = torch.frombuffer(data, dtype=_TYPES[entry["dtype"]]).view(-1, *rest)
        return tensor.to(self._device, torch.float32)
