"""The bootstrapping methods on given mentions, small enough to follow by hand."""

import re

import pytest

import seedner

SEEDS = {"CITY": ["Oslo", "Rome"], "PERSON": ["Ann", "Bob"]}
TEXTS = [
    *(f"we flew to [{city}]" for city in ["Oslo", "Oslo", "Rome", "Lima", "Kyiv"]),
    *(f"[{city}] airport" for city in ["Oslo", "Rome", "Lima"]),
    *(f"[{person}] said" for person in ["Ann", "Bob", "Cy", "Dee"]),
    *(f"[{person}] smiled" for person in ["Ann", "Cy", "Eve"]),
    *(f"near [{name}]" for name in ["Oslo", "Oslo", "Zed"]),
]


def marked(text):
    found = re.search(r"\[(.*)]", text)
    return {"text": re.sub(r"[][]", "", text), "spans": [{"start": found.start(), "end": found.end() - 2}]}


def learn(method, seeds=SEEDS, **options):
    return seedner.learn(map(marked, TEXTS), seeds, method=method, given_mentions=True, options=options)


def learned(model):
    return [(entry.name, entry.label) for entry in model.lexicon if entry.origin == "learned"]


@pytest.fixture
def vectors(tmp_path):
    cities, people = "oslo rome lima kyiv bern to airport", "ann bob cy dee eve fay said smiled"
    lines = [f"{word} 1 0.{n}" for n, word in enumerate(cities.split())]
    lines += [f"{word} 0.{n} 1" for n, word in enumerate(people.split())]
    (tmp_path / "vectors.txt").write_text("\n".join(lines))
    return tmp_path / "vectors.txt"


def test_one_round_of_promotion_by_pmi():
    model = learn("pmi", rounds=1)
    # "flew to" extends "to", and "near" and "smiled" each match one pool name only.
    rules = {(str(rule.pattern), rule.label, rule.matches) for rule in model.rules}
    assert rules == {("to @ENTITY", "CITY", 5), ("@ENTITY airport", "CITY", 3), ("@ENTITY said", "PERSON", 4)}
    assert learned(model) == [("Lima", "CITY"), ("Kyiv", "CITY"), ("Cy", "PERSON"), ("Dee", "PERSON")]


def test_a_learned_name_brings_a_pattern_that_brings_another_name():
    assert learned(learn("pmi", rounds=2))[-1] == ("Eve", "PERSON")


def test_a_round_adds_no_more_than_it_may():
    model = learn("pmi", rounds=1, names_per_round=1, patterns_per_round=1)
    assert len(learned(model)) == len(model.rules) == 2


def test_others_seeds_grow_a_pool_that_is_never_tagged():
    model = learn("pmi", {"CITY": SEEDS["CITY"], "OTHER": SEEDS["PERSON"]})
    assert ("Cy", "OTHER") in learned(model)
    tagged = model.tag_documents(map(marked, ["[Fay] said", "off to [Bern]"]), given_mentions=True)
    assert [[span.label for span in document.spans] for document in tagged] == [[], ["CITY"]]


def test_propagation_promotes_the_lowest_entropy_first():
    texts = [marked(text) for text in [*TEXTS, "[Mix] said", *["[Mix] airport"] * 6]]
    model = seedner.learn(texts, SEEDS, method="propagation", given_mentions=True, options={"rounds": 1})
    cities = [name for name, label in learned(model) if label == "CITY"]
    assert sorted(cities) == ["Kyiv", "Lima", "Mix", "Zed"]
    assert cities[-1] == "Mix"


@pytest.mark.parametrize("method", ["emboot", "epb"])
def test_a_model_keeps_the_vectors_it_needs_and_labels_unseen_names(method, vectors, tmp_path):
    learn(method, vectors=vectors, rounds=3, names_per_round=1).save(tmp_path / "model")
    vectors.unlink()
    model = seedner.load(tmp_path / "model")
    assert {("Lima", "CITY"), ("Cy", "PERSON")} <= set(learned(model))
    # By their vectors alone, and then by the decision list alone.
    for texts, how in (
        (["[Bern]", "[Fay]"], {}),
        (["to [Q]", "[Q] said"], {"mode": "rules", "lexicon": False}),
    ):
        tagged = model.tag_documents(map(marked, texts), given_mentions=True, **how)
        assert [document.spans[0].label for document in tagged] == ["CITY", "PERSON"]


def test_emboot_keeps_an_embedding_for_each_name_and_pattern(vectors):
    keys, table = learn("emboot", vectors=vectors, rounds=1, dimensions=20).embeddings()
    assert {"Oslo", "Zed", "flew to @ENTITY"} <= set(keys)
    assert table.shape == (len(keys), 20)
