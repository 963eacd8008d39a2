import shutil
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import seedner
from seedner.learning import large_corpus
from seedner.methods import match
from seedner.methods.task import Learned, Task
from seedner.model.lexicon import Entry
from seedner.progress import silent
from seedner.settings import Settings
from seedner.text.tokens import tokenise


@pytest.fixture
def tasks(monkeypatch):
    """The method learns, as a CITY, only the word after the corpus's last "in"."""
    tasks = []

    def learn(task):
        tasks.append(task)
        words = task.corpus.words
        return Learned([Entry(words[len(words) - words[::-1].index("in")], "CITY", 0.8, 1)])

    monkeypatch.setattr(match, "learn", learn)
    return tasks


@pytest.fixture
def folder(tasks, tmp_path):
    seedner.learn(["Oslo is not in Lima"], {"CITY": ["Oslo"]}, method="match").save(tmp_path / "model")
    return tmp_path / "model"


def names(model):
    return {entry.name: entry.label for entry in model.lexicon}


def test_an_update_keeps_old_names_seeds_and_answers_even_through_later_answers(folder, tasks):
    seedner.answer(folder, {"Bern": "CITY"})
    seedner.update(folder, ["Oslo is not in Lima", "Acme is in Rome"], {"FIRM": ["Acme"]})
    assert tasks[-1].corpus.texts == ["Oslo is not in Lima", "Acme is in Rome"]
    assert names(seedner.answer(folder, {"Bolt": "FIRM"})) == {
        **dict.fromkeys(["Oslo", "Bern", "Lima", "Rome"], "CITY"),
        **dict.fromkeys(["Acme", "Bolt"], "FIRM"),
    }


def test_a_name_in_the_new_documents_is_judged_again_and_a_seed_takes_its_new_label(folder):
    after = seedner.update(seedner.load(folder), ["Lima is in Rome"], {"SHIP": ["Oslo"], "city": ["Bern"]})
    assert names(after) == {"Rome": "CITY", "Bern": "CITY", "Oslo": "SHIP"}


def test_without_its_cache_the_lexicon_is_kept_and_stands_in_for_absent_seeds(folder, tasks):
    shutil.rmtree(folder / "cache")
    assert names(seedner.update(folder, ["Lima is in Rome"])).keys() == {"Oslo", "Lima", "Rome"}
    assert tasks[-1].corpus.spell(tasks[-1].seed_mentions) == ["Lima"]
    assert "Lima" in names(seedner.update(folder, ["Oslo and Lima are in Bern"]))


def test_a_deployed_model_keeps_its_rules_and_takes_seeds_without_documents(folder, tmp_path):
    seedner.update(folder, patterns={"ID": "A[0-9]"}).export(tmp_path / "bare", "deploy")
    for documents in ([], ["Oslo is in Rome"]):
        model = seedner.update(tmp_path / "bare", documents, {"FIRM": ["Acme"]})
        assert [entity.label for entity in model.tag("Acme A1 Lima")] == ["FIRM", "ID", "CITY"]


def test_given_mentions_of_new_documents_follow_the_old(tasks):
    old, new = (
        {"text": text, "spans": [{"start": 0, "end": 4}]} for text in ("Oslo in Lima", "Bern in Rome")
    )
    seedner.update(seedner.learn([old], {"CITY": ["Oslo"]}, method="match", given_mentions=True), [new])
    assert tasks[-1].corpus.spell(tasks[-1].given) == ["Oslo", "Bern"]


def test_the_counts_of_corpora_too_large_to_keep_add_up(monkeypatch):
    monkeypatch.setattr(large_corpus, "_SUBSAMPLE_TOKENS", 50)
    old, new = ([f"Oslo is {word} {n}." for n in range(100)] for word in ("old", "new"))
    with seedner.running_on(cores=1):
        model = seedner.update(seedner.learn(old, {"CITY": ["Oslo"]}, method="match"), new)
    assert model.lexicon[0].count == 200


def test_of_two_updates_at_once_the_slower_is_refused(folder):
    def documents():
        seedner.update(folder, ["Oslo is in Bern"])
        yield "Oslo is in Rome"

    with pytest.raises(seedner.SeednerError, match="meanwhile"):
        seedner.update(folder, documents())
    assert "Bern" in names(seedner.load(folder))


def test_only_new_sentences_are_encoded(monkeypatch):
    from seedner.methods.auto import encoded_corpus

    read = []

    def encode(corpus, progress):
        read.append(" ".join(corpus.words))
        return [np.array([[len(word)] for word in corpus.words], np.float16)]

    featurizer = SimpleNamespace(encode=encode, state=lambda: ({}, {}))
    monkeypatch.setattr(encoded_corpus.Featurizer, "shipped", lambda *_: featurizer)
    monkeypatch.setattr(encoded_corpus, "embed_labels", lambda *_: np.zeros((0, 1)))
    none, texts = np.zeros((0, 2), np.int64), ["An old sentence", "Something newer"]
    task = Task(tokenise(texts[:1]), [], [], none, none[:, 0], None, Settings(language="en"), silent)
    cache = {encoded_corpus.ENCODED: encoded_corpus.encode_corpus(task, 100).saved}
    both = encoded_corpus.encode_corpus(
        replace(task, corpus=tokenise(texts), cache=cache, extended=True), 100
    )
    assert read == texts
    assert both.vectors[0].round().ravel().tolist() == [2, 3, 8, 9, 5]
