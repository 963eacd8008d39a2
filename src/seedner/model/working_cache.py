"""The working cache: what questions and updates need, and tagging does not. It holds the documents' text."""

import gzip
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import SafetensorError

from seedner.arrays import Indices
from seedner.errors import ModelError
from seedner.formats.json_values import dumps
from seedner.model.folder import INPUT
from seedner.model.listing import Listing
from seedner.records import Seed
from seedner.text.tokens import Corpus, tokenise

Cache = Mapping[str, bytes]
"""The content of the files in `CACHED`. Every method writes INPUT."""

MALFORMED = (IndexError, KeyError, TypeError, ValueError, SafetensorError)
"""What reading a file raises if its checksum fits and its content does not."""


@dataclass(frozen=True)
class TrainingInput:
    """What the model was learned from."""

    texts: Sequence[str]
    seeds: list[Seed]
    given: Indices | None
    """(M, 2) the documents' own spans as token ranges, or `None` for raw text."""
    remembered: Listing = field(default_factory=Listing)
    """Names that an update kept from the earlier model, and that learning again would not find."""
    ids: Sequence[str] | None = None
    """Each text's ID, if the texts are the whole of the user's documents."""


def pack(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    # safetensors copies an array's memory as it lies, whatever its strides.
    return safetensors.numpy.save({name: np.asarray(array, order="C") for name, array in arrays.items()})


def as_array(value: Any) -> NDArray[np.uint8]:
    """Anything that JSON holds, in the one form that safetensors takes."""
    return np.frombuffer(dumps(value).encode(), np.uint8)


def write_input(given: TrainingInput) -> bytes:
    seeds = [(seed.name, seed.label, seed.id, seed.alias_of) for seed in given.seeds]
    spans = None if given.given is None else given.given.tolist()
    text = dumps(
        {
            "texts": list(given.texts),
            "seeds": seeds,
            "given": spans,
            "remembered": given.remembered.to_json(),
            "ids": given.ids,
        }
    )
    return gzip.compress(text.encode(), 1, mtime=0)


def read_input(cache: Cache) -> TrainingInput:
    with opened(cache, INPUT) as data:
        saved = json.loads(gzip.decompress(data))
        given = None if saved["given"] is None else np.array(saved["given"], np.int64)
        remembered = Listing.from_json(saved["remembered"], ()) if "remembered" in saved else Listing()
        return TrainingInput(
            saved["texts"], [Seed(*seed) for seed in saved["seeds"]], given, remembered, saved.get("ids")
        )


def read_corpus(cache: Cache) -> Corpus:
    return tokenise(read_input(cache).texts)


@contextmanager
def opened(cache: Cache, name: str) -> Iterator[bytes]:
    """One file's content, and a `ModelError` for whatever is wrong with it."""
    advice = "run `seedner learn` into the same folder, which keeps your edits and answers"
    if name not in cache:
        raise ModelError(f"the model's working cache is gone, so it can tag but not learn; {advice}")
    try:
        yield cache[name]
    except (*MALFORMED, gzip.BadGzipFile, EOFError) as error:
        raise ModelError(f"the model's {name} cannot be read ({error!r:.200}); {advice}") from None
