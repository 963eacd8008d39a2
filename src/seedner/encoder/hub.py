"""This module finds an encoder's files: in a folder, in Hugging Face's cache, or else by a download."""

import json
import sys
from contextlib import suppress
from pathlib import Path

import huggingface_hub
from huggingface_hub.errors import GatedRepoError, RepositoryNotFoundError

from seedner.encoder.checkpoint import Checkpoint
from seedner.encoder.references import DIGEST, ENCODER, SEARCH_PATH, vocabulary_files, weight_files
from seedner.errors import EncoderError, cause_of

ENGLISH = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL = "FacebookAI/xlm-roberta-base"
MULTILINGUAL_BERT = "google-bert/bert-base-multilingual-cased"
PINNED = {
    ENGLISH: ("e8c3b32edf5434bc2275fc9bab85f82640a19130", "e6c34c915e6f99d739bb4c3b209d4347"),
    MULTILINGUAL: ("e73636d4f797dec63c3081bb6ed5c7b0bb3f2089", "7dc657efb985b8db6770244068ec6f08"),
    MULTILINGUAL_BERT: ("3f076fdb1ab68d5b2880cb87a0886f315b8146f8", "009011152be013064fe3f39e742e50a6"),
}
"""Each default has a commit, and the digest by which a plain folder is known to be a copy of that commit."""

_FILES = ["config.json", "model*.safetensors*", "*token*.json", "vocab.*", "merges.txt", "*.model"]


def fetch(name: str, revision: str | None = None) -> Checkpoint:
    """It takes a folder, a reference to one, a hub name, or the name and revision of a `Checkpoint`."""
    if revision is None:
        reference = ENCODER.refer_to(name)
    else:
        reference = f"{name}@{revision}" if revision.startswith(DIGEST) else name
    if (found := ENCODER.locate(reference)) != reference:
        name, _, revision = reference.rpartition("@")
        if lacking := _lacking(Path(found)):
            raise EncoderError(f"the encoder folder {found!r} has no {lacking}; copy the whole encoder")
        return Checkpoint(name, revision, Path(found))
    path = Path(name).expanduser()
    if revision is None and (path.exists() or path.is_absolute() or name[0] == "." or name.count("/") > 1):
        raise EncoderError(f"the encoder folder {name!r} has no config.json: check the path")
    return _from_the_hub(name, revision)


def _from_the_hub(name: str, revision: str | None) -> Checkpoint:
    commit, digest = PINNED.get(name, (None, None))
    revision = revision or commit
    try:
        config = huggingface_hub.try_to_load_from_cache(name, "config.json", revision=revision)
        if isinstance(config, str) and not _lacking(folder := Path(config).parent):
            return Checkpoint(name, folder.name, folder)
        if commit and revision == commit:
            with suppress(EncoderError):
                return Checkpoint(name, commit, Path(ENCODER.locate(f"{name}@{DIGEST}{digest}")))
        folder = _download(name, revision)
    except Exception as error:
        if isinstance(error, GatedRepoError):
            advice = f"accept its terms at huggingface.co/{name}, and log in with: hf auth login"
        elif isinstance(error, RepositoryNotFoundError):
            advice = "check its name, or if it is private, log in with: hf auth login"
        else:
            offline = f"put a whole copy of {commit:.7} in {SEARCH_PATH}" if commit else "copy its cache here"
            advice = f"check its name and your connection, or {offline}, as docs/installation.md shows"
        raise EncoderError(f"the encoder {name!r} cannot be fetched ({cause_of(error)}): {advice}") from error
    if lacking := _lacking(folder):
        raise EncoderError(f"the encoder {name!r} has no {lacking}; choose another")
    return Checkpoint(name, folder.name, folder)


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import utils

    in_a_log = not sys.stderr.isatty() and not utils.are_progress_bars_disabled()
    if in_a_log:
        utils.disable_progress_bars()
    try:
        folder = Path(huggingface_hub.snapshot_download(name, revision=revision, allow_patterns=_FILES))
        if not weight_files(folder):
            # transformers reads these with PyTorch's weights-only loader, which runs no code.
            huggingface_hub.snapshot_download(
                name, revision=folder.name, allow_patterns="pytorch_model*.bin*"
            )
        return folder
    finally:
        if in_a_log:
            utils.enable_progress_bars()


def _lacking(folder: Path) -> str | None:
    """It names a part that is missing, as after a copy or a download that stopped."""
    if not vocabulary_files(folder):
        return "tokenizer"
    if not (weights := weight_files(folder)):
        return "weights"
    if "-of-" not in weights[0].name:
        return None
    index = folder / f"{weights[0].name.partition('-')[0]}{weights[0].suffix}.index.json"
    with suppress(OSError, ValueError, KeyError):
        shards = json.loads(index.read_bytes())["weight_map"].values()
        return next((shard for shard in shards if not (folder / shard).is_file()), None)
    return index.name
