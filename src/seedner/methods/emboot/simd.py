"""Numba primitives on 16 floats at a time, which LLVM maps to whatever vector unit the processor has.

Numba does not vectorise loops as short as a 15-dimensional dot product, so these say it outright.
Arrays are one-dimensional, contiguous and float32, and offsets are not checked.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

LANES = 16

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_FLOATS = types.float32[::1]


def padded_rows(rows: int, width: int) -> NDArray[np.float32]:
    """Zeros whose rows are a whole number of vectors wide and start on a cache line."""
    size = rows * -(-width // LANES) * LANES
    memory = np.zeros(size + LANES, np.float32)
    skip = -memory.ctypes.data % (4 * LANES) // 4
    return memory[skip : skip + size].reshape(rows, -1)


def _address(context: Any, builder: Any, array: Any, offset: Any) -> Any:
    data = context.make_array(_FLOATS)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [offset]), _VECTOR.as_pointer())


def _dot(typing: Any, a: Any, i: Any, b: Any, j: Any) -> Any:
    """`a[i : i + 16] @ b[j : j + 16]`"""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        x, y = (builder.load(_address(context, builder, *args[at : at + 2]), align=4) for at in (0, 2))
        kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _VECTOR])
        total = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{LANES}f32")
        return builder.call(total, [ir.FloatType()(-0.0), builder.fmul(x, y)], fastmath=("reassoc",))

    return types.float32(_FLOATS, types.int64, _FLOATS, types.int64), build


def _add_scaled(typing: Any, a: Any, i: Any, scale: Any, b: Any, j: Any) -> Any:
    """`a[i : i + 16] += scale * b[j : j + 16]`"""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        target, source = _address(context, builder, *args[:2]), _address(context, builder, *args[3:])
        first = builder.insert_element(_VECTOR(None), args[2], ir.IntType(32)(0))
        spread = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))
        product = builder.fmul(spread, builder.load(source, align=4), flags=("contract",))
        builder.store(
            builder.fadd(builder.load(target, align=4), product, flags=("contract",)), target, align=4
        )
        return context.get_dummy_value()

    return types.void(_FLOATS, types.int64, types.float32, _FLOATS, types.int64), build


# Numba supplies the first argument, so these are called without it.
dot: Any = intrinsic(_dot)
add_scaled: Any = intrinsic(_add_scaled)
