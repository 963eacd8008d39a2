from types import SimpleNamespace

import pytest

import seedner
from seedner import Seed
from seedner.errors import InputError
from seedner.methods.catalogue import Learner, find_learner
from seedner.methods.task import Learned
from seedner.model.lexicon import Entry

TEXT = "Norvale Holdings Inc. sued Tessaly. NORVALE HOLDINGS INC. lost, and Norvale Holdings Inc. paid Apple."


@pytest.fixture
def method(monkeypatch):
    """Stands in for a method: keeps the task that it is given, and returns what the test sets."""
    stand_in = SimpleNamespace(learned=Learned())
    stand_in.learn = lambda task: setattr(stand_in, "task", task) or stand_in.learned
    monkeypatch.setattr(
        "seedner.learning.driver.find_learner",
        lambda settings: (
            Learner(learn=stand_in.learn) if settings.method == "auto" else find_learner(settings)
        ),
    )
    return stand_in


def test_seeds_are_tidied_counted_and_spelled_as_the_corpus_spells_them():
    seeds = {"ORG": ["NORVALE  HOLDINGS INC.", " tessaly", "Tessaly", "Absent", " "], "org": "Apple"}
    model = seedner.learn(TEXT, seeds, method="match")
    assert [(e.name, e.label, e.count) for e in model.lexicon] == [
        ("Norvale Holdings Inc.", "ORG", 3),
        ("Tessaly", "ORG", 1),
        ("Absent", "ORG", 0),
        ("Apple", "ORG", 1),
    ]
    assert model.notes == ["the label org was read as ORG"]


def test_a_seed_seen_only_in_a_headline_does_not_become_an_acronym():
    assert seedner.learn("MERCK WINS", {"ORG": ["Merck"]}, method="match").tag("Merck")[0].text == "Merck"


@pytest.mark.parametrize("order", [1, -1])
def test_a_name_under_two_labels_is_reported_and_left_to_context(method, order):
    seeds = [Seed("Apple", "ORG"), Seed("Apple", "FOOD"), Seed("Tessaly", "ORG")][::order]
    model = seedner.learn(TEXT, seeds)
    assert method.task.corpus.spell(method.task.seed_mentions) == ["Tessaly"]
    assert "under more than one label, so left to context: Apple (FOOD and ORG)" in model.notes
    assert [entity.text for entity in model.tag(TEXT)] == ["Tessaly"]


def test_a_label_whose_seeds_never_occur_does_not_stop_the_others(method):
    model = seedner.learn(TEXT, {"ORG": ["Tessaly"], "DRUG": ["Zelofax"], "OTHER": ["Apple"]})
    assert (method.task.labels, method.task.seed_labels.tolist()) == (["DRUG", "ORG"], [1, 2])
    assert "no seed of DRUG occurs" in model.notes[0]


def test_only_match_goes_on_when_no_seed_occurs(method):
    seeds = {"DRUG": ["Zelofax"], "OTHER": ["Apple"]}
    with pytest.raises(InputError, match="no seed occurs"):
        seedner.learn(TEXT, seeds)
    assert [entity.label for entity in seedner.learn(TEXT, seeds, method="match").tag("Apple Zelofax")] == [
        "DRUG"
    ]


def test_given_mentions_limit_the_seeds_and_their_labels_are_not_read(method):
    spans = [{"start": 27, "end": 34, "label": "DRUG"}, {"start": 22, "end": 26, "label": "ORG"}]
    seedner.learn({"text": TEXT, "spans": spans}, {"ORG": ["Tessaly", "Apple"]}, given_mentions=True)
    task = method.task
    assert (task.corpus.spell(task.given), task.corpus.spell(task.seed_mentions)) == (
        ["sued", "Tessaly"],
        ["Tessaly"],
    )
    assert task.labels == ["ORG"]


def test_learned_names_follow_their_labels_seeds_and_score_below_them(method):
    names = [
        Entry("Kel\nmora", "LOC", 1.0, 2),
        Entry("TESSALY", "LOC", 0.5, 1),
        Entry("NH", "ORG", 0.123456, 1),
    ]
    method.learned = Learned(names, short_forms={"NH": "Norvale Holdings", "gone": "x"})
    model = seedner.learn(TEXT, {"ORG": ["Tessaly"], "LOC": ["Apple"]}, options={"growth": "no"})
    assert [(e.name, e.score) for e in model.lexicon] == [
        ("Apple", 1),
        ("Kel mora", 0.999),
        ("Tessaly", 1),
        ("NH", 0.1235),
    ]
    assert model.short_forms == {"NH": "Norvale Holdings"}
    assert method.task.settings.options == {"growth": "no"}


def test_half_an_emoji_never_reaches_a_method(method):
    model = seedner.learn("\ud83d Tessaly", {"ORG": ["Tessaly"]})
    assert method.task.corpus.words == ["\ufffd", "Tessaly"]
    assert model.tag("\ud83d Tessaly")[0].start == 2


@pytest.mark.parametrize(
    ("documents", "seeds", "options", "message"),
    [
        ([], {"A": ["x"]}, {}, "corpus is empty"),
        ([" ", ""], {"A": ["x"]}, {}, "hold no text"),
        ("x", {}, {}, "no seeds"),
        ("x", {"OTHER": ["x"]}, {}, "no seeds"),
        ("x", "seeds.yaml", {}, "read_seeds"),
        ("x", {"A": [7]}, {}, "both strings"),
        ("x", {"": ["x"]}, {}, "empty label"),
        ("x", {"A": ["x" * 1001]}, {}, "limit"),
        ("x", {"A": ["x"]}, {"given_mentions": True}, "no document has spans"),
        ("x", {"A": ["x"]}, {"options": {"rounds": 1}}, "has no settings"),
        ("x", {"A": ["x"]}, {"random_state": -1}, "random state"),
        ("x", {"A": ["x"]}, {"method": "task"}, "choose from auto"),
    ],
)
def test_unusable_input_is_refused(documents, seeds, options, message):
    with pytest.raises(InputError, match=message):
        seedner.learn(documents, seeds, **{"method": "match"} | options)
