"""A model under review that needs no encoder."""

import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

import seedner
from seedner.model.candidate_stats import CandidateStats, example_places, write_candidate_stats
from seedner.model.folder import CANDIDATE_STATS
from seedner.model.lexicon import Entry
from seedner.review import updater
from seedner.review.app import serving
from seedner.rules.rule_file import parse_rules
from seedner.text.matching import Matcher
from seedner.text.names import group_names
from seedner.text.tokens import tokenise

ASKED = ["Fennimark", "Oslo", "Quito", "Accra", "Ada", "Bo", "Cleo"]
TEXTS = [
    "🚚 The ferry <img src=x onerror=alert(1)> left Rotterdam at dawn.",
    "We hear that Fennimark Stores will open a third shop soon.",
    "Add basil in Lima.",
]
TEXTS += [f"They saw {name} there." for name in ASKED[1:]]
SEEDS = {
    "CITY": ["Lima", "Rotterdam", "Rome"],
    "COMPANY": ["Acme"],
    "INGREDIENT": ["basil"],
    "PERSON": ["Di"],
}


@pytest.fixture(scope="session")
def learned(tmp_path_factory):
    """It asks about `ASKED`, in that order, and guesses CITY."""
    model, corpus, size = seedner.learn(TEXTS, SEEDS, method="match"), tokenise(TEXTS), len(ASKED)
    names = group_names(corpus, Matcher(ASKED).find(corpus)[0])
    scores = np.eye(5, dtype=np.float32)[[0] * size]
    stats = CandidateStats(
        names.spellings, names.counts, np.arange(size, 0, -1, np.float32), scores, scores.astype(np.int32),
        np.full(size, -1), np.zeros((size, 0), np.float32),
        example_places(corpus, names, np.ones(size, bool)),
    )  # fmt: skip
    replace(
        model,
        lexicon=[*model.lexicon, Entry("Cleo", "PERSON", 0.5, 1)],
        rules=parse_rules("saw @ENTITY there AND is capitalised => CITY 0.5", "", model.labels),
        cache={**model.cache, CANDIDATE_STATS: write_candidate_stats(stats)},
    ).save(path := tmp_path_factory.mktemp("review") / "model")
    return path


@pytest.fixture
def place(tmp_path, request):
    """With a size, a file system of its own."""
    if (size := getattr(request, "param", None)) is None:
        yield tmp_path
        return
    if not shutil.which("mount") or subprocess.call(["mount", "-t", "tmpfs", "-o", size, "tmpfs", tmp_path]):
        pytest.skip("mounting a tmpfs needs Linux and root")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


@pytest.fixture
def folder(learned, place):
    return shutil.copytree(learned, place / "model")


@pytest.fixture
def review(folder, monkeypatch):
    monkeypatch.setattr(updater, "_PAUSE_SECONDS", 1e9)
    with serving(folder) as review:
        yield review
