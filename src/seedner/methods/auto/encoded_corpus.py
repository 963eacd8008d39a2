"""The encoder's one pass over the corpus, kept so that answers are learned without a second."""

import json
from dataclasses import dataclass

import numpy as np
import safetensors.numpy
import torch
from numpy.typing import NDArray

from seedner.arrays import Floats
from seedner.methods.task import Task
from seedner.model.folder import ENCODED
from seedner.model.working_cache import as_array, opened, pack
from seedner.nn.featurizer import Featurizer
from seedner.nn.language import choose_language
from seedner.text.subsample import Subsample, sample_sentences, subsample_of

_BLOCK = 4096


@dataclass(frozen=True)
class EncodedCorpus:
    """All that takes the encoder."""

    language: str
    featurizer: Featurizer
    sample: Subsample
    vectors: list[Floats]
    """As `Featurizer.encode` gives them, but at the precision of the cache, so that learning again agrees."""
    saved: bytes


def encode_corpus(task: Task, most_tokens: int) -> EncodedCorpus:
    """Encode the sentences worth encoding, unless the working cache has them from the same encoders."""
    language = choose_language(task.corpus, task.settings.language)
    featurizer = Featurizer.shipped(language, task.settings.encoder)
    encoders = json.loads(json.dumps(featurizer.state()[0]))
    if task.cache is not None:
        with opened(task.cache, ENCODED) as saved:
            arrays = safetensors.numpy.load(saved)
            if "encoders" in arrays and json.loads(arrays["encoders"].tobytes()) == encoders:
                sample = subsample_of(task.corpus, arrays["tokens"])
                return EncodedCorpus(language, featurizer, sample, _vectors(arrays), saved)
    sample = sample_sentences(
        task.corpus, task.seed_mentions if task.given is None else task.given, most_tokens
    )
    arrays = {"encoders": as_array(encoders), "tokens": sample.tokens}
    for number, vectors in enumerate(featurizer.encode(sample.corpus, task.progress)):
        arrays[f"codes.{number}"], arrays[f"scale.{number}"] = _quantize(vectors)
    return EncodedCorpus(language, featurizer, sample, _vectors(arrays), pack(arrays))


def _quantize(vectors: Floats) -> tuple[NDArray[np.uint8], Floats]:
    """Give (N, d) steps from each column's least value to its greatest, and (2, d) least values and steps."""
    rows = torch.from_numpy(vectors)
    low, high = rows.amin(0).float(), rows.amax(0).float()
    step = ((high - low) / 255).clamp(min=1e-9)
    codes = torch.empty(rows.shape, dtype=torch.uint8)
    for block, out in zip(rows.split(_BLOCK), codes.split(_BLOCK), strict=True):
        out.copy_(((block - low) / step).round_())
    return codes.numpy(), torch.stack([low, step]).numpy()


def _vectors(arrays: dict[str, NDArray[np.generic]]) -> list[Floats]:
    found = []
    for name in sorted(name for name in arrays if name.startswith("codes.")):
        low, step = torch.from_numpy(arrays[name.replace("codes", "scale")])
        rows = torch.empty(arrays[name].shape, dtype=torch.float16)
        for block, out in zip(torch.from_numpy(arrays[name]).split(_BLOCK), rows.split(_BLOCK), strict=True):
            out.copy_(block * step + low)
        found.append(rows.numpy())
    return found
