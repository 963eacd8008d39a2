"""This module limits the threads of every numerical library."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

_SIZES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def limiting_variables(cores: int) -> dict[str, str]:
    """A library reads these as it loads. The pool of tokenizers cannot be resized, only left unused."""
    return dict.fromkeys(_SIZES, str(cores)) | {"TOKENIZERS_PARALLELISM": "false"}


@contextmanager
def limited_to(cores: int) -> Iterator[None]:
    """It limits the libraries that are loaded, and those that load within the block, until that ends."""
    from loky import cpu_count

    earlier = {name: os.environ.get(name) for name in limiting_variables(cores)}
    usual = earlier["OMP_NUM_THREADS"] or ""
    os.environ.update(limiting_variables(cores))
    sizes = _resize_pools({}, cores)
    try:
        yield
    finally:
        for name, value in earlier.items():
            os.environ.pop(name, None)
            os.environ.update({} if value is None else {name: value})
        _resize_pools(sizes, max(1, int(usual)) if usual.isdecimal() else cpu_count())


def _resize_pools(sizes: Mapping[str, int], otherwise: int) -> dict[str, int]:
    """It gives the size that each pool had."""
    from threadpoolctl import ThreadpoolController

    pools = {p.filepath: (p.num_threads, p.set_num_threads) for p in ThreadpoolController().lib_controllers}
    if torch := sys.modules.get("torch"):  # threadpoolctl cannot see the MKL that is built into it.
        pools["torch"] = torch.get_num_threads(), torch.set_num_threads
    for name, (_, resize) in pools.items():
        resize(sizes.get(name, otherwise))
    return {name: size for name, (size, _) in pools.items()}
