import json
import re
from collections import Counter
from pathlib import Path

import pytest
from safetensors.numpy import load

import seedner
from seedner.learning import archive, large_corpus
from seedner.learning.archive_subsample import subsample_archive
from seedner.learning.driver import relearn
from seedner.model.folder import ENCODED
from seedner.model.working_cache import read_input
from seedner.parallel.context import running_on
from seedner.progress import silent
from seedner.text.matching import Matcher
from seedner.text.subsample import subsample_of
from seedner.text.tokens import tokenise

EXAMPLES = Path(__file__).parents[2] / "examples"
FIRMS = [f"Nor{a}{b}vale" for a in "bcdfghk" for b in "aeiou"]


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(large_corpus, "_SUBSAMPLE_TOKENS", 1000)
    monkeypatch.setattr(archive, "_SHARD_CHARACTERS", 3000)
    with running_on(cores=1):
        yield


def reports():
    """The first firm has one mention and the last 35. Each document is longer than a shard."""
    sentences = [
        f"Sales at {firm if n % 3 else firm.upper()} rose in week{n}. Nothing else changed in {n}."
        for count, firm in enumerate(FIRMS, 1)
        for n in range(1, count + 1)
    ]
    texts = [" ".join(sentences[start::5]) for start in range(5)]
    mentions = (re.finditer(r"(?i)nor..vale", text) for text in texts)
    return [
        {"text": text, "spans": [{"start": m.start(), "end": m.end()} for m in own]}
        for text, own in zip(texts, mentions, strict=True)
    ]


@pytest.mark.parametrize("given", [False, True])
def test_an_excerpt_is_kept_and_the_counts_are_of_the_whole(given):
    model = seedner.learn(iter(reports()), {"ORG": FIRMS}, method="match", given_mentions=given)
    assert sum(map(len, read_input(model.cache).texts)) < 7000
    for learned in (model, relearn(model)):
        assert {entry.name: entry.count for entry in learned.lexicon} == {
            f: n for n, f in enumerate(FIRMS, 1)
        }


def test_an_excerpt_shows_every_name_and_keeps_given_mentions_in_place():
    stored = archive.Archive(map(seedner.Document.from_record, reports()), True, silent)
    excerpt = subsample_archive(stored, [], 600)
    stored.close()
    shown = Counter(span.text.title() for document in excerpt for span in document.spans)
    assert set(shown) == set(FIRMS) and shown.total() == sum(d.text.lower().count("vale") for d in excerpt)


def test_names_outside_the_sample_are_listed_with_true_counts(monkeypatch):
    monkeypatch.setattr(archive, "_SHARD_CHARACTERS", 50_000)
    seeds = seedner.read_seeds(EXAMPLES / "seeds.yaml")
    texts = [document.text for document in seedner.read_documents(EXAMPLES / "docs")]
    model = seedner.learn(texts, seeds, options={"most_tokens": 10_000})

    sample = subsample_of(
        tokenise(read_input(model.cache).texts), load(model.cache[ENCODED])["tokens"]
    ).corpus
    learned = [entry for entry in model.lexicon if entry.origin == "learned"]
    unseen = [entry for entry in learned if not len(Matcher([entry.name]).find(sample)[0])]
    truth = json.loads((EXAMPLES.parent / "tests/data/example-names.json").read_text("utf-8"))
    right = [entry for entry in unseen if entry.name in truth[entry.label]]
    assert len(right) >= max(3, len(unseen) / 3)
    for entry in right[:5]:
        assert entry.count == len(re.findall(rf"(?i)\b{entry.name}\b", " ".join(texts)))
