"""Finished parts of an encoding, kept on disk until the run that needs them has succeeded."""

import hashlib
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from seedner.encoder.windows import Windows
from seedner.resources import SCRATCH_SUFFIX


def place_of(folder: Path, encoder: object, windows: Windows) -> Path:
    """Named for all that decides the vectors, so that other text or another encoder never finds them."""
    digest = hashlib.sha256(repr((encoder, len(windows.subwords), len(windows.bounds))).encode())
    for array in (windows.subwords, windows.bounds, windows.of_token):
        digest.update(array.tobytes())
    return folder / f"{digest.hexdigest()[:32]}{SCRATCH_SUFFIX}"


def keep(path: Path, vectors: NDArray[np.float16]) -> None:
    """A checksum at the end shows a write cut short. A full disk costs only the chance to resume."""
    with suppress(OSError):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with path.open("wb") as stream:
            stream.write(vectors.data)
            stream.write(zlib.crc32(vectors.data).to_bytes(4))


def recall(path: Path) -> NDArray[np.float16] | None:
    """What `keep` was given, flattened, if it is all there."""
    with suppress(OSError):
        data = memoryview(path.read_bytes())
        if len(data) > 4 and zlib.crc32(data[:-4]).to_bytes(4) == data[-4:]:
            return np.frombuffer(data[:-4], np.float16)
    return None
