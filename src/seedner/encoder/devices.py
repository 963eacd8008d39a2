"""This module chooses the encoder's device, and explains its failures."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch

from seedner.errors import EncoderError, InputError, cause_of


def choose_device(name: str | None) -> torch.device:
    """It gives the named device once that is seen to work, or else a CUDA GPU if one works."""
    if name is None:
        return torch.device("cuda" if torch.cuda.is_available() and not _failure("cuda") else "cpu")
    if cause := _failure(name):
        raise InputError(f"the device {name!r} cannot be used ({cause}); try cpu, cuda, cuda:1 or mps")
    return torch.device(name)


@contextmanager
def within_memory(device: torch.device) -> Iterator[None]:
    """It turns PyTorch's several errors for a lack of memory into those that a command explains."""
    try:
        yield
    except RuntimeError as error:
        if "DefaultCPUAllocator" in str(error):
            raise MemoryError from error
        if "out of memory" not in str(error):
            raise
        raise EncoderError(f"the device {device} ran out of memory; free it, or give --device cpu") from error


@cache
def _failure(name: str) -> str | None:
    """PyTorch calls a GPU available even if it has no kernels for it, so this runs one."""
    try:
        torch.ones(1, device=name).cpu()
    except Exception as error:  # Each kind of device has its own kind of error.
        return cause_of(error).partition(". ")[0]
    return None
