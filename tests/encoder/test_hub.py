import json
from unittest.mock import Mock

import huggingface_hub
import pytest
from huggingface_hub.errors import GatedRepoError

from seedner.encoder.hub import ENGLISH, PINNED, fetch
from seedner.errors import EncoderError

COMMIT = "a" * 40


@pytest.fixture
def english():
    return fetch(ENGLISH)


@pytest.fixture
def cache(english, tmp_path, monkeypatch):
    """The cache is empty, and the hub is out of reach."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub, "snapshot_download", Mock(side_effect=OSError("no route")))
    return tmp_path


def test_the_default_is_found_in_a_cache_that_knows_only_its_commit(english, cache):
    snapshot = cache / f"models--{ENGLISH.replace('/', '--')}" / "snapshots" / english.revision
    snapshot.parent.mkdir(parents=True)
    snapshot.symlink_to(english.folder)
    assert fetch(ENGLISH).folder == fetch(ENGLISH, english.revision).folder == snapshot


def test_a_copy_given_as_the_encoder_stands_in_for_the_default(english, cache):
    with pytest.raises(EncoderError, match=r"no route.*SEEDNER_PATH"):
        fetch(ENGLISH)
    (cache / "copy").symlink_to(english.folder)
    assert fetch(str(cache / "copy")).name == "copy"
    found = fetch(ENGLISH)
    assert (found.name, found.revision, found.folder) == (ENGLISH, PINNED[ENGLISH][0], cache / "copy")


def test_another_encoder_under_the_defaults_name_does_not(tiny, cache, monkeypatch):
    tiny(cache / "all-mpnet-base-v2", "mpnet")
    monkeypatch.setenv("SEEDNER_PATH", str(cache))
    with pytest.raises(EncoderError, match="cannot be fetched"):
        fetch(ENGLISH)


def test_a_gated_encoder_says_to_log_in(cache):
    huggingface_hub.snapshot_download.side_effect = GatedRepoError("401 Client Error.", response=Mock())
    with pytest.raises(EncoderError, match=r"accept its terms.*hf auth login"):
        fetch("someone/gated")


def test_a_sharded_download_that_stopped_goes_on(cache):
    snapshot = cache / "models--someone--large" / "snapshots" / COMMIT
    snapshot.mkdir(parents=True)
    first, second = (f"model-0000{number}-of-00002.safetensors" for number in (1, 2))
    for name in ("config.json", "spm.model", first):
        (snapshot / name).touch()
    (snapshot / "model.safetensors.index.json").write_text(json.dumps({"weight_map": {1: first, 2: second}}))
    download = huggingface_hub.snapshot_download
    download.side_effect = lambda *_, **__: (snapshot / second).touch() or snapshot
    assert fetch("someone/large", COMMIT) == fetch("someone/large", COMMIT)
    assert (snapshot / second).exists() and download.call_count == 1
