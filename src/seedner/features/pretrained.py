"""Fetching and opening a Hugging Face model: from the cache if it is there, and never running its code."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import huggingface_hub
import torch
import transformers

from seedner.errors import EncoderError

_FILES = ["config.json", "model*.safetensors*", "*token*.json", "vocab.*", "merges.txt", "*.model"]
_OLDER_WEIGHTS = "pytorch_model.bin"


@dataclass(frozen=True)
class Checkpoint:
    """A model's files on this machine."""

    name: str
    """Its name on the hub, or its folder's absolute path."""
    revision: str | None
    """Its commit on the hub."""
    folder: Path

    def config(self) -> Any:
        return self._open(transformers.AutoConfig)

    def tokenizer(self) -> Any:
        tokenizer = self._open(transformers.AutoTokenizer)
        if not hasattr(tokenizer, "backend_tokenizer") or tokenizer.cls_token_id is None:
            raise EncoderError(f"the encoder {self.name!r} is not like BERT: choose one with a [CLS] token")
        # Sentence-embedding models ship tokenizers that pad and cut every input.
        tokenizer.backend_tokenizer.no_padding()
        tokenizer.backend_tokenizer.no_truncation()
        return tokenizer

    def network(self, layers: int, dtype: torch.dtype) -> Any:
        """The first `layers` layers."""
        config = self.config()
        config.num_hidden_layers = layers
        if getattr(config, "layer_types", None):
            config.layer_types = config.layer_types[:layers]
        return self._open(transformers.AutoModel, config=config, dtype=dtype).eval()

    def _open(self, kind: Any, **options: Any) -> Any:
        logging = transformers.logging
        verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
        # Leaving out layers is meant, and transformers would report every weight that is not used.
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            return kind.from_pretrained(
                self.folder, local_files_only=True, trust_remote_code=False, **options
            )
        except Exception as error:
            raise EncoderError(f"the encoder {self.name!r} cannot be opened: {_cause(error)}") from error
        finally:
            logging.set_verbosity(verbosity)
            if bars:
                logging.enable_progress_bar()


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
    folder = Path(huggingface_hub.snapshot_download(name, revision=revision, allow_patterns=_FILES))
    if not _has_weights(folder):
        # transformers reads these with PyTorch's weights-only loader, which runs no code.
        huggingface_hub.hf_hub_download(name, _OLDER_WEIGHTS, revision=folder.name)
    return folder


def _has_weights(folder: Path) -> bool:
    return any(folder.glob("model*.safetensors")) or (folder / _OLDER_WEIGHTS).exists()


def _cause(error: Exception) -> str:
    return next(iter(str(error).strip().splitlines()), type(error).__name__)[:160]
