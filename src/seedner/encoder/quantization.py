"""Linear layers in the fastest arithmetic that a device has."""

import platform
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Literal

import torch
from torch import Tensor

Precision = Literal["int8", "bfloat16", "float32"]
Linear = Callable[[Tensor], Tensor]
"""(R, inputs) to (R, outputs), both float32. Each row's result depends on that row alone."""


def fastest_precision(device: torch.device) -> Precision:
    """Every x86 processor multiplies bytes faster than floats, whether or not it has bfloat16."""
    if device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        return "bfloat16"
    x86 = platform.machine().lower() in ("x86_64", "amd64") and torch.backends.mkldnn.is_available()
    return "int8" if device.type == "cpu" and x86 and _largest_weight() else "float32"


def float_type(device: torch.device) -> torch.dtype:
    """For a model whose layers are not ours to quantise. Emulated bfloat16 is slower than float32."""
    native = device.type == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    return torch.bfloat16 if native or fastest_precision(device) == "bfloat16" else torch.float32


def linear(weight: Tensor, bias: Tensor, precision: Precision) -> Linear:
    """A layer of (outputs, inputs) weights."""
    if precision == "int8":
        return _Quantised(weight, bias, _largest_weight())
    narrow = weight.to(getattr(torch, precision))
    return lambda rows: torch.nn.functional.linear(rows.to(narrow.dtype), narrow).float().add_(bias)


class _Quantised:
    """Whole numbers, with a scale for each output and for each row of input.

    PyTorch's and ONNX Runtime's own layers take one scale for a whole batch, which loses more and makes a
    sentence's vectors depend on its neighbours there.
    """

    def __init__(self, weight: Tensor, bias: Tensor, largest: int) -> None:
        self._steps = weight.abs().amax(1).clamp(min=1e-12) / largest
        codes = (weight / self._steps[:, None]).round_().to(torch.int8)
        self._packed = torch.ops.onednn.qlinear_prepack(codes, None)
        self._zeros = torch.zeros(len(weight), dtype=torch.int64)
        self._bias, self._sums = bias, codes.sum(1) * self._steps

    def __call__(self, rows: Tensor) -> Tensor:
        low = rows.amin(1, keepdim=True)
        step = (rows.amax(1, keepdim=True) - low).clamp_(min=1e-6) / 255
        codes = (rows - (low - step / 2)).mul_(1 / step).to(torch.uint8)
        products: Tensor = torch.ops.onednn.qlinear_pointwise(
            codes, 1.0, 0, self._packed, self._steps, self._zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return products.mul_(step).addcmul_(low, self._sums).add_(self._bias)


@cache
def _largest_weight() -> int:
    """It gives the largest code with which a trial layer comes out right, or 0 if there is none.

    Without VNNI, a processor adds pairs of products in 16 bits, which full bytes overflow. And the operators
    are private to PyTorch, so any release may change or drop them.
    """
    rows = torch.ones(64, 256)
    rows[:, 0] = 0
    for largest in (127, 63):
        with suppress(Exception):
            if (_Quantised(torch.ones(64, 256), torch.zeros(64), largest)(rows) - 255).abs().max() < 1:
                return largest
    return 0
