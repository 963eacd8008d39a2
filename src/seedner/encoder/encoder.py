"""Frozen pretrained vectors for tokens in context, and for short texts alone."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from numpy.typing import NDArray

from seedner.arrays import Floats, Indices
from seedner.encoder import vector_cache
from seedner.encoder.checkpoint import Checkpoint
from seedner.encoder.devices import choose_device, within_memory
from seedner.encoder.hub import ENGLISH, MULTILINGUAL, MULTILINGUAL_BERT, fetch
from seedner.encoder.quantization import fastest_precision
from seedner.encoder.threads import a_thread_each, one_thread
from seedner.encoder.transformer import Network
from seedner.encoder.windows import LONGEST, Windows, cut_windows
from seedner.errors import EncoderError
from seedner.progress import Progress, silent
from seedner.resources import RESOURCES
from seedner.text.ranges import members
from seedner.text.tokens import Corpus

_LAYERS = {ENGLISH: 4, MULTILINGUAL: 8, MULTILINGUAL_BERT: 8}
"""Layers run over text. Any other encoder runs two thirds of its own: the middle ones know names best."""

_BATCH_SUBWORDS = 512
"""Few enough to stay in a core's cache. A GPU takes `_GPU_BATCH_SUBWORDS`."""
_GPU_BATCH_SUBWORDS = 16_384
_GROUP_TOKENS = 20_000
_LONGEST_NAME = 32

Vectors = NDArray[np.float16]
Float = TypeVar("Float", bound=np.floating)


class Encoder:
    """A BERT-like model."""

    def __init__(self, checkpoint: Checkpoint, device: torch.device) -> None:
        self.name, self.revision = checkpoint.name, checkpoint.revision
        self._checkpoint, self._device = checkpoint, device
        self._tokenizer = checkpoint.tokenizer()
        self.width, self._depth, longest = checkpoint.shape()
        if longest < LONGEST + 2:
            raise EncoderError(
                f"the encoder {self.name!r} reads {longest} subwords at once; {LONGEST + 2} are needed"
            )

    def encode(self, corpus: Corpus, progress: Progress = silent) -> Vectors:
        """(N, width) each token in its context: the mean of its subwords at a middle layer."""
        resources = RESOURCES.get()
        vectors = np.zeros((len(corpus), self.width), np.float16)
        sentences = corpus.sentence_bounds
        waiting: list[tuple[Vectors, Windows, Path | None]] = []
        done = 0
        # Groups end where documents or sentences do, and bound the memory that subwords take.
        for low, high in pairwise(_groups(corpus)):
            windows = cut_windows(corpus, sentences[low : high + 1], self._tokenizer)
            rows = vectors[sentences[low] : sentences[high]]
            place = resources.scratch and vector_cache.place_of(resources.scratch, self._identity(), windows)
            if place and (kept := vector_cache.recall(place)) is not None:
                rows[:], done = kept.reshape(rows.shape), done + len(rows)
            else:
                waiting.append((rows, windows, place))

        groups = [windows for _, windows, _ in waiting]
        results = (
            resources.cluster.map(_encode_elsewhere, (self.name, self.revision, resources.device), groups)
            if resources.cluster and groups
            else map(self._encode_group, groups)
        )
        for (rows, _, place), result in zip(waiting, results, strict=True):
            rows[:], done = result, done + len(rows)
            if place:
                vector_cache.keep(place, rows)
            progress("Reading the text", done, len(corpus))
        return vectors

    def embed(self, texts: Sequence[str], progress: Progress = silent) -> NDArray[np.float32]:
        """(K, width) each short text alone: the mean of the last layer."""
        encodings = self._tokenizer.encode_batch(list(texts), add_special_tokens=False)
        inputs = [tuple(encoding.ids[:_LONGEST_NAME]) for encoding in encodings]
        vectors = np.zeros((len(texts), self.width), np.float32)
        for done, (number, states) in enumerate(self._run(self._all_layers, inputs, torch.float32), 1):
            vectors[number] = states.mean(0)
            if done % 256 == 0 or done == len(texts):
                progress("Reading the names", done, len(texts))
        return vectors

    @property
    def _middle(self) -> int:
        return _LAYERS.get(self.name, max(1, round(self._depth * 2 / 3)))

    @cached_property
    def _lower_layers(self) -> Network:
        return self._load(self._middle)

    @cached_property
    def _all_layers(self) -> Network:
        return self._load(self._depth)

    def _load(self, layers: int) -> Network:
        with one_thread():
            return self._checkpoint.network(layers, self._device)

    def _identity(self) -> object:
        return self.name, self.revision, self._middle, fastest_precision(self._device)

    def _encode_group(self, windows: Windows) -> Vectors:
        subwords = np.empty((len(windows.subwords), self.width), np.float16)
        inputs = [tuple(windows.subwords[a:b].tolist()) for a, b in pairwise(windows.bounds)]
        for number, states in self._run(self._lower_layers, inputs, torch.float16):
            subwords[windows.bounds[number] : windows.bounds[number + 1]] = states[1:-1]
        with one_thread():
            return average_ranges(subwords, windows.of_token)

    def _run(
        self, network: Network, inputs: list[tuple[int, ...]], kind: torch.dtype
    ) -> Iterator[tuple[int, Floats]]:
        """Each input's number and its (length + 2, width) states. Equal inputs are run once."""
        numbers: dict[tuple[int, ...], list[int]] = {}
        for number, subwords in enumerate(inputs):
            numbers.setdefault(subwords, []).append(number)
        first, last = self._tokenizer.encode("").ids

        def run(batch: list[tuple[int, ...]]) -> Sequence[torch.Tensor]:
            with torch.inference_mode(), within_memory(self._device):
                return [
                    states.to(kind) for states in network([(first, *subwords, last) for subwords in batch])
                ]

        on_cpu = self._device.type == "cpu"
        batches = _batches(sorted(numbers, key=len), _BATCH_SUBWORDS if on_cpu else _GPU_BATCH_SUBWORDS)
        with a_thread_each(RESOURCES.get().cores if on_cpu else 1) as each:
            for batch, results in zip(batches, each(run, batches), strict=True):
                for subwords, states in zip(batch, results, strict=True):
                    yield from ((number, states.numpy()) for number in numbers[subwords])


_encoder = lru_cache(maxsize=2)(Encoder)


def load_encoder(name: str | None, revision: str | None = None) -> Encoder:
    """It takes a hub name or a folder, or an `Encoder`'s name and revision. `None` is the English default."""
    resources = RESOURCES.get()
    # With a cluster, the device is the workers' and may not exist here.
    device = choose_device(None if resources.cluster else resources.device)
    return _encoder(fetch(name or ENGLISH, revision), device)


def _encode_elsewhere(encoder: tuple[str, str | None, str | None], windows: Windows) -> Vectors:
    name, revision, device = encoder
    return _encoder(fetch(name, revision), choose_device(device))._encode_group(windows)


def _batches(inputs: list[tuple[int, ...]], most_subwords: int) -> list[list[tuple[int, ...]]]:
    batches: list[list[tuple[int, ...]]] = []
    room = 0
    for subwords in inputs:
        if room < len(subwords) + 2:
            batches.append([])
            room = most_subwords
        batches[-1].append(subwords)
        room -= len(subwords) + 2
    return batches


def average_ranges(rows: NDArray[Float], ranges: Indices) -> NDArray[Float]:
    """(M, d) the mean of (N, d) rows over each of (M, 2) ranges; zeros for an empty one."""
    sizes = ranges[:, 1] - ranges[:, 0]
    offsets = torch.from_numpy(np.cumsum(sizes) - sizes)
    return torch.nn.functional.embedding_bag(
        torch.from_numpy(members(ranges)), torch.from_numpy(rows), offsets
    ).numpy()


def _groups(corpus: Corpus) -> list[int]:
    """Sentence numbers that part the corpus. Where a document is cut depends on that document alone."""
    sentences = corpus.sentence_bounds
    cuts = [0]
    for start, end in pairwise(corpus.document_bounds.tolist()):
        places = range(start, end, _GROUP_TOKENS)
        if len(places) > 1 or end - sentences[cuts[-1]] > _GROUP_TOKENS:
            cuts += np.searchsorted(sentences, places).tolist()
    return sorted({*cuts, len(sentences) - 1})
