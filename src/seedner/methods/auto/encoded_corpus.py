"""The encoder's one pass over the corpus, kept so that answers and updates need no second."""

import json
from dataclasses import dataclass

import numpy as np
import safetensors.numpy
import torch
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from seedner.arrays import Floats
from seedner.methods.auto.type_transfer import embed_labels
from seedner.methods.task import Task
from seedner.model.folder import ENCODED
from seedner.model.working_cache import as_array, opened, pack
from seedner.nn.featurizer import Featurizer
from seedner.nn.language import choose_language
from seedner.text.ranges import members, totals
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
    label_vectors: Floats
    saved: bytes


def encode_corpus(task: Task, most_tokens: int) -> EncodedCorpus:
    """Encode the sentences worth encoding, unless the working cache has them from the same encoders."""
    language = choose_language(task.corpus, task.settings.language)
    featurizer = Featurizer.shipped(language, task.settings.encoder)
    encoders = json.loads(json.dumps(featurizer.state()[0]))
    earlier = None
    if task.cache is not None and (ENCODED in task.cache or not task.extended):
        with opened(task.cache, ENCODED) as saved:
            arrays = safetensors.numpy.load(saved)
            if "encoders" in arrays and json.loads(arrays["encoders"].tobytes()) == encoders:
                same = json.loads(arrays["labels"].tobytes()) == task.labels
                labels = arrays["label_vectors"] if same else embed_labels(featurizer, task.labels)
                sample = subsample_of(task.corpus, arrays["tokens"])
                earlier = EncodedCorpus(language, featurizer, sample, _vectors(arrays), labels, saved)
    if earlier and not task.extended:
        return earlier
    sample = sample_sentences(
        task.corpus, task.seed_mentions if task.given is None else task.given, most_tokens
    )
    labels = embed_labels(featurizer, task.labels)
    arrays = {"encoders": as_array(encoders), "tokens": sample.tokens}
    arrays |= {"labels": as_array(task.labels), "label_vectors": labels}
    for number, vectors in enumerate(_encode_new(task, featurizer, sample, earlier)):
        arrays[f"codes.{number}"], arrays[f"scale.{number}"] = _quantize(vectors)
    return EncodedCorpus(language, featurizer, sample, _vectors(arrays), labels, pack(arrays))


def _encode_new(
    task: Task, featurizer: Featurizer, sample: Subsample, earlier: EncodedCorpus | None
) -> list[Floats]:
    """Give the sample's vectors. Only sentences with a token that the `earlier` sample lacks are encoded."""
    if earlier is None or not len(earlier.sample.tokens):
        return featurizer.encode(sample.corpus, task.progress)
    rows = np.searchsorted(earlier.sample.tokens, sample.tokens).clip(max=len(earlier.sample.tokens) - 1)
    vectors = [old[rows] for old in earlier.vectors]
    sentences = sliding_window_view(sample.corpus.sentence_bounds, 2)
    new = members(sentences[totals(earlier.sample.tokens[rows] != sample.tokens, sentences) > 0])
    if len(new):
        encoded = featurizer.encode(subsample_of(sample.corpus, new).corpus, task.progress)
        for whole, part in zip(vectors, encoded, strict=True):
            whole[new] = part
    return vectors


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
