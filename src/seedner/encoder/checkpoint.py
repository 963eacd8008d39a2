"""This module opens a Hugging Face model's files, and never runs its code."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import tokenizers
import torch

from seedner.encoder.devices import within_memory
from seedner.encoder.quantization import fastest_precision, float_type
from seedner.encoder.references import vocabulary_files
from seedner.encoder.transformer import Network, Transformer, is_supported, run_library_model
from seedner.encoder.weights import Weights
from seedner.errors import EncoderError, SeednerError, cause_of, some

_WEIGHTS = "model.safetensors"


@dataclass(frozen=True)
class Checkpoint:
    """A model's files on this machine."""

    name: str
    """Its name on the hub, or its folder's own name."""
    revision: str
    """Its commit on the hub, or the digest of its folder."""
    folder: Path

    def shape(self) -> tuple[int, int, int]:
        """Its width, its number of layers, and the most subwords that it takes at once."""
        with self._opening():
            config = self._config()
            if not is_supported(config):
                known = self._library("AutoConfig")
                return known.hidden_size, known.num_hidden_layers, known.max_position_embeddings - 2
            return config["hidden_size"], config["num_hidden_layers"], config["max_position_embeddings"] - 2

    def tokenizer(self) -> tokenizers.Tokenizer:
        if not tokenizers.__version__.startswith("0."):
            raise EncoderError(
                f'tokenizers {tokenizers.__version__} is too new; run: pip install "tokenizers<1"'
            )
        kinds = {path.suffix for path in vocabulary_files(self.folder)}
        if kinds == {".model"} and not all(map(find_spec, ("sentencepiece", "google", "google.protobuf"))):
            raise EncoderError(
                f"the encoder {self.name!r} needs SentencePiece; run: pip install sentencepiece protobuf"
            )
        with self._opening():
            saved = self.folder / "tokenizer.json"
            tokenizer = (
                tokenizers.Tokenizer.from_file(str(saved))
                if saved.is_file()
                else self._library("AutoTokenizer").backend_tokenizer
            )
            size = tokenizer.get_vocab_size(with_added_tokens=False)
            if not len(tokenizer.get_added_tokens_decoder()) < size <= self._config().get("vocab_size", size):
                raise ValueError(f"its tokenizer has {size:,} subwords, which does not fit its weights")
        # Sentence-embedding models ship tokenizers that pad and cut every input.
        tokenizer.no_padding()
        tokenizer.no_truncation()
        if len(tokenizer.encode("")) != 2:
            raise EncoderError(f"the encoder {self.name!r} is not like BERT: choose one with a [CLS] token")
        return tokenizer

    def network(self, layers: int, device: torch.device) -> Network:
        """The first `layers` layers."""
        with self._opening(), within_memory(device):
            config = self._config()
            if is_supported(config) and (self.folder / _WEIGHTS).is_file():
                weights = Weights(self.folder / _WEIGHTS, device)
                return Transformer(config, weights, layers, fastest_precision(device))
            known = self._library("AutoConfig")
            known.num_hidden_layers = layers
            if getattr(known, "layer_types", None):
                known.layer_types = known.layer_types[:layers]
            model, loading = self._library(
                "AutoModel",
                config=known,
                dtype=float_type(device),
                output_loading_info=True,
                attn_implementation="eager" if device.type == "mps" else None,  # See `transformer._attend`.
            )
            # transformers fills in what is missing at random. The pooler is never used.
            if missing := sorted(key for key in loading["missing_keys"] if not key.startswith("pooler")):
                raise ValueError(f"its weights lack {some(missing, 1)}")
            return partial(run_library_model, model.eval().to(device))

    def _config(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / "config.json").read_bytes()))

    def _library(self, kind: str, **options: Any) -> Any:
        import transformers

        logging = transformers.logging
        verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
        # Leaving out layers is meant, and transformers would report every weight that is not used.
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            return getattr(transformers, kind).from_pretrained(
                self.folder, local_files_only=True, trust_remote_code=False, **options
            )
        finally:
            logging.set_verbosity(verbosity)
            if bars:
                logging.enable_progress_bar()

    @contextmanager
    def _opening(self) -> Iterator[None]:
        try:
            yield
        except (MemoryError, SeednerError):
            raise
        except Exception as error:
            raise EncoderError(f"the encoder {self.name!r} cannot be opened: {cause_of(error)}") from error
