"""Fetching and opening a Hugging Face model: from the cache if it is there, and never running its code."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import huggingface_hub
import torch
from tokenizers import Tokenizer

from seedner.encoder.quantization import fastest_precision, float_type
from seedner.encoder.transformer import Network, Transformer, is_supported, run_library_model
from seedner.encoder.weights import Weights
from seedner.errors import EncoderError

_FILES = ["config.json", "model*.safetensors*", "*token*.json", "vocab.*", "merges.txt", "*.model"]
_WEIGHTS, _OLDER_WEIGHTS = "model.safetensors", "pytorch_model.bin"


@dataclass(frozen=True)
class Checkpoint:
    """A model's files on this machine."""

    name: str
    """Its name on the hub, or its folder's absolute path."""
    revision: str | None
    """Its commit on the hub."""
    folder: Path

    def shape(self) -> tuple[int, int, int]:
        """Its width, its number of layers, and the most subwords that it takes at once."""
        with self._opening():
            config = self._config()
            if not is_supported(config):
                known = self._library("AutoConfig")
                return known.hidden_size, known.num_hidden_layers, known.max_position_embeddings - 2
            return config["hidden_size"], config["num_hidden_layers"], config["max_position_embeddings"] - 2

    def tokenizer(self) -> Tokenizer:
        with self._opening():
            saved = self.folder / "tokenizer.json"
            tokenizer = (
                Tokenizer.from_file(str(saved))
                if saved.is_file()
                else self._library("AutoTokenizer").backend_tokenizer
            )
        # Sentence-embedding models ship tokenizers that pad and cut every input.
        tokenizer.no_padding()
        tokenizer.no_truncation()
        if len(tokenizer.encode("")) != 2:
            raise EncoderError(f"the encoder {self.name!r} is not like BERT: choose one with a [CLS] token")
        return tokenizer

    def network(self, layers: int, device: torch.device) -> Network:
        """The first `layers` layers."""
        with self._opening():
            config = self._config()
            if is_supported(config) and (self.folder / _WEIGHTS).is_file():
                weights = Weights(self.folder / _WEIGHTS, device)
                return Transformer(config, weights, layers, fastest_precision(device))
            known = self._library("AutoConfig")
            known.num_hidden_layers = layers
            if getattr(known, "layer_types", None):
                known.layer_types = known.layer_types[:layers]
            model = self._library("AutoModel", config=known, dtype=float_type(device))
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
        except MemoryError:
            raise
        except Exception as error:
            raise EncoderError(f"the encoder {self.name!r} cannot be opened: {_cause(error)}") from error


def fetch(name: str, revision: str | None = None) -> Checkpoint:
    """A folder as it is, or a hub model, which is downloaded only if the cache lacks it."""
    path = Path(name).expanduser()
    if (path / "config.json").is_file():
        return Checkpoint(str(path.resolve()), None, path)
    if path.exists() or path.is_absolute() or name.startswith(".") or name.count("/") > 1:
        raise EncoderError(f"the encoder folder {name!r} has no config.json: check the path")
    try:
        folder = _cached(name, revision) or _download(name, revision)
    except Exception as error:
        raise EncoderError(
            f"the encoder {name!r} cannot be fetched ({_cause(error)}): "
            "check its name and your connection, or give a folder as the encoder"
        ) from error
    return Checkpoint(name, folder.name, folder)


def _cached(name: str, revision: str | None) -> Path | None:
    """The cached folder, unless a download stopped before it had the weights and the vocabulary."""
    config = huggingface_hub.try_to_load_from_cache(name, "config.json", revision=revision)
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    has_vocabulary = any(folder.glob("tokenizer.json")) or any(folder.glob("vocab.*"))
    return folder if has_vocabulary and _has_weights(folder) else None


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import utils

    in_a_log = not sys.stderr.isatty() and not utils.are_progress_bars_disabled()
    if in_a_log:
        utils.disable_progress_bars()
    try:
        folder = Path(huggingface_hub.snapshot_download(name, revision=revision, allow_patterns=_FILES))
        if not _has_weights(folder):
            # transformers reads these with PyTorch's weights-only loader, which runs no code.
            huggingface_hub.hf_hub_download(name, _OLDER_WEIGHTS, revision=folder.name)
        return folder
    finally:
        if in_a_log:
            utils.enable_progress_bars()


def _has_weights(folder: Path) -> bool:
    return any(folder.glob("model*.safetensors")) or (folder / _OLDER_WEIGHTS).exists()


def _cause(error: Exception) -> str:
    return next(iter(str(error).strip().splitlines()), type(error).__name__)[:160]
