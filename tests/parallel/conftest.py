import json
import random
from pathlib import Path

import pytest

import seedner

SEEDS = {"ORG": ["Norvale", "Tessaly Mills"], "LOC": ["Kelmora"]}


@pytest.fixture
def write_corpus():
    """Writes a JSONL file of about `size` bytes. Its records have no IDs, so their lines name them."""

    def write(path, size, length=300):
        generator = random.Random(str(path.name))
        words = ["Norvale", "Tessaly Mills", "Kelmora", "café.", *(f"word{n}" for n in range(60))]
        texts = (" ".join(generator.choices(words, k=length // 7)) for _ in range(size // length))
        path.parent.mkdir(exist_ok=True)
        path.write_text("".join(json.dumps({"text": text, "n": n}) + "\n" for n, text in enumerate(texts)))

    return write


@pytest.fixture
def model(tmp_path, monkeypatch):
    """A model of seeds alone, saved as `model` in the working folder."""
    monkeypatch.chdir(tmp_path)
    seedner.learn("Norvale", SEEDS, method="match").save("model")
    return seedner.load("model")


@pytest.fixture
def joined():
    """The shards of a folder, end to end."""
    return lambda folder: b"".join(path.read_bytes() for path in sorted(Path(folder).glob("part-*")))
