"""Frozen pretrained vectors for tokens in context, and for short texts alone."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from seedner.features.pretrained import Checkpoint, fetch
from seedner.features.windows import cut_windows
from seedner.progress import Progress, silent
from seedner.text.ranges import members
from seedner.text.tokens import Corpus, Indices

ENGLISH = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL = "google-bert/bert-base-multilingual-cased"
_LAYERS = {ENGLISH: 4, MULTILINGUAL: 8}
"""Layers run over text. Any other encoder runs two thirds of its own: the middle ones know names best."""

_BATCH_PIECES = 2048
_GROUP_TOKENS = 20_000
_LONGEST_NAME = 32

Vectors = NDArray[np.float16]


class Encoder:
    """A BERT-like model."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.name, self.revision = checkpoint.name, checkpoint.revision
        self._checkpoint = checkpoint
        self._tokenizer = checkpoint.tokenizer()
        config = checkpoint.config()
        self.width: int = config.hidden_size
        self._depth: int = config.num_hidden_layers
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

    def encode(self, corpus: Corpus, progress: Progress = silent) -> Vectors:
        """(N, width) each token in its context: the mean of its pieces at a middle layer."""
        vectors = np.zeros((len(corpus), self.width), np.float16)
        sentences = corpus.sentence_bounds
        # Groups end where documents or sentences do, and bound the memory that pieces take.
        for low, high in pairwise(_groups(corpus)):
            windows = cut_windows(corpus, sentences[low : high + 1], self._tokenizer.backend_tokenizer)
            pieces = torch.zeros(len(windows.pieces), self.width)
            inputs = [tuple(windows.pieces[a:b].tolist()) for a, b in pairwise(windows.bounds)]
            for number, states in self._run(self._lower_layers, inputs):
                pieces[windows.bounds[number] : windows.bounds[number + 1]] = states[1:-1]
            vectors[sentences[low] : sentences[high]] = average_ranges(pieces.numpy(), windows.of_token)
            progress("Reading the text", int(sentences[high]), len(corpus))
        return vectors

    def embed(self, texts: Sequence[str], progress: Progress = silent) -> NDArray[np.float32]:
        """(K, width) each short text alone: the mean of the last layer."""
        encodings = self._tokenizer.backend_tokenizer.encode_batch(list(texts), add_special_tokens=False)
        inputs = [tuple(encoding.ids[:_LONGEST_NAME]) for encoding in encodings]
        vectors = np.zeros((len(texts), self.width), np.float32)
        for done, (number, states) in enumerate(self._run(self._all_layers, inputs), 1):
            vectors[number] = states.mean(0).numpy()
            if done % 256 == 0 or done == len(texts):
                progress("Reading the names", done, len(texts))
        return vectors

    @cached_property
    def _lower_layers(self) -> Any:
        return self._load(_LAYERS.get(self.name, max(1, round(self._depth * 2 / 3))))

    @cached_property
    def _all_layers(self) -> Any:
        return self._load(self._depth)

    def _load(self, layers: int) -> Any:
        return self._checkpoint.network(layers, fast_dtype()).to(self._device)

    def _run(self, network: Any, inputs: list[tuple[int, ...]]) -> Iterator[tuple[int, torch.Tensor]]:
        """Each input's number and its (length + 2, width) states. Equal inputs are run once."""
        numbers: dict[tuple[int, ...], list[int]] = {}
        for number, pieces in enumerate(inputs):
            numbers.setdefault(pieces, []).append(number)
        waiting = sorted(numbers, key=len)
        first, last = self._tokenizer.cls_token_id, self._tokenizer.sep_token_id
        while waiting:
            longest = len(waiting[-1])
            size = max(1, _BATCH_PIECES // (longest + 2))
            batch = [pieces for pieces in waiting[-size:] if len(pieces) >= 0.85 * longest]
            del waiting[-len(batch) :]
            padding = [self._tokenizer.pad_token_id or 0] * longest
            ids = torch.tensor([[first, *pieces, last, *padding[len(pieces) :]] for pieces in batch])
            mask = torch.arange(longest + 2) < torch.tensor([[len(pieces) + 2] for pieces in batch])
            with torch.inference_mode():
                output = network(ids.to(self._device), attention_mask=mask.long().to(self._device))
            for pieces, states in zip(batch, output.last_hidden_state.float().cpu(), strict=True):
                for number in numbers[pieces]:
                    yield number, states[: len(pieces) + 2]


@lru_cache(maxsize=2)
def _encoder(checkpoint: Checkpoint) -> Encoder:
    return Encoder(checkpoint)


def load_encoder(name: str | None, revision: str | None = None) -> Encoder:
    """An encoder by its hub name or folder; `None` is the English default."""
    return _encoder(fetch(name or ENGLISH, revision))


def fast_dtype() -> torch.dtype:
    """bfloat16 where the hardware has it. Elsewhere it is emulated, and slower than float32."""
    if torch.cuda.is_available():
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float32
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


def average_ranges(rows: NDArray[np.float32], ranges: Indices) -> NDArray[np.float32]:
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
