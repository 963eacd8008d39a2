"""What the user typed holds whatever a tagger returns."""

import csv
from dataclasses import replace

import numpy as np
import pytest

import seedner
from seedner import Model
from seedner.model.decisions import Record
from seedner.model.lexicon import Entry
from seedner.model.mention_classifier import MentionClassifier
from seedner.model.short_forms import sure_short_forms
from seedner.rules.rule_file import parse_rules
from seedner.settings import Settings
from seedner.text.matching import Matcher
from seedner.text.spans import Spans

LABELS = ["CITY", "FIRM"]
every_mode = pytest.mark.parametrize("mode", ["accurate", "fast", "rules"])


class Stubborn:
    """Calls these names FIRM, whatever it is told."""

    def __init__(self, *names):
        self.matcher = Matcher(names)

    def tag(self, corpus, known):
        self.known, mentions = known, self.matcher.find(corpus)[0]
        return Spans(mentions, np.ones(len(mentions), np.int64), np.full(len(mentions), 0.6))

    def classify(self, corpus, known):
        return Spans(known.mentions, np.ones(len(known), np.int64), np.full(len(known), 0.6))


def model(seeds=None, finds=(), rules="", learned_rules=""):
    """Its taggers find `finds`, which its lexicon has learned too."""
    lexicon = [Entry(name, label, 1.0, 1, "seed") for name, label in (seeds or {}).items()]
    lexicon += [Entry(" ".join(name.split()), "FIRM", 0.6, 1) for name in finds]
    own = [replace(rule, origin="user") for rule in parse_rules(rules, "", LABELS)]
    tagger, listed = Stubborn(*finds), [*own, *parse_rules(learned_rules, "", LABELS)]
    return Model(LABELS, lexicon, tagger, Settings(), rules=listed, fast=tagger)


def found(model, text, **options):
    return [(span.text, span.label) for span in model.tag(text, **options)]


def test_a_blocked_name_is_not_tagged_when_a_tagger_cuts_it_from_a_longer_one():
    cutting = replace(model({"Japan": "OTHER"}, ["Japan Airlines"]), tagger=Stubborn("Japan"))
    assert found(cutting, "She flew Japan Airlines.") == []


@every_mode
def test_the_pieces_of_a_blocked_name_are_not_tagged_but_a_longer_name_is(mode):
    blocking = model(
        {"Fleet Street": "OTHER", "Fleet": "CITY"}, ["Street", "Street Kitchen", "Old Fleet Street"]
    )
    assert found(blocking, "At Fleet Street, or the Fleet Street Kitchen.", mode=mode) == []
    assert found(blocking, "At Old Fleet Street.", mode=mode) == [("Old Fleet Street", "FIRM")]


@every_mode
@pytest.mark.parametrize("rule", ["@ENTITY Street => OTHER", 'last word is "street" => OTHER'])
@pytest.mark.parametrize("finds", [["London Street"], []])
def test_a_blocking_rule_leaves_no_piece_tagged(mode, rule, finds):
    blocking = model({"London": "CITY"}, finds, rule)
    assert found(blocking, "We met in London Street, far from London.", mode=mode) == [("London", "CITY")]


@every_mode
def test_the_users_rule_beats_a_longer_learned_span_at_any_least_score(mode):
    ruled = model({}, ["Zorbex Harbour"], "@ENTITY Harbour => CITY 0.5", "is capitalised => FIRM 0.99")
    assert found(ruled, "we left Zorbex Harbour today", mode=mode, min_score=0.9) == [("Zorbex", "CITY")]


@every_mode
def test_seeds_in_a_list_stay_apart(mode):
    merging = model({"Lyon": "CITY", "Paris": "CITY"}, ["Lyon Paris", "Paris Zorbex"])
    assert found(merging, "Depots:\nLyon\nParis\n", mode=mode) == [("Lyon", "CITY"), ("Paris", "CITY")]
    assert found(merging, "Paris\tZorbex", mode=mode) == [("Paris", "CITY"), ("Zorbex", "FIRM")]


@every_mode
def test_a_seed_scores_1_and_survives_any_least_score(mode):
    doubting = model({"Lyon": "CITY"}, ["Lyon", "Bank of Lyon"])
    assert [(s.label, s.score) for s in doubting.tag("In Lyon.", mode=mode)] == [("CITY", 1)]
    assert found(doubting, "The Bank of Lyon.", mode=mode) == [("Bank of Lyon", "FIRM")]
    assert found(doubting, "The Bank of Lyon.", mode=mode, min_score=1) == [("Lyon", "CITY")]


@every_mode
def test_context_decides_where_a_seed_has_lost_its_capital(mode):
    cased = model({"Go": "CITY", "Windows": "CITY"})
    assert found(cased, "Then we go out and clean the windows.", mode=mode) == []
    assert len(found(cased, "Use Go on WINDOWS.\n\ni use go", mode=mode)) == 3
    assert found(replace(cased, tagger=None, fast=None), "Then we go.", mode=mode) == [("go", "CITY")]


def test_a_lost_capital_is_only_a_hint_to_any_tagger():
    class NothingFits(MentionClassifier):
        def candidates(self, corpus):
            return np.zeros((0, 2), np.int64)

        def guess(self, corpus, mentions):
            return Spans(mentions, np.full(len(mentions), 2), np.ones(len(mentions)))

    cased = replace(model({"Go": "CITY"}), tagger=Stubborn("go"))
    assert found(cased, "We go.") == [("go", "FIRM")] and 0 < cased.tagger.known.scores[0] < 0.5
    classifying = replace(cased, tagger=NothingFits())
    given = {"text": "We go.", "spans": [{"start": 3, "end": 5}]}
    assert (
        not classifying.tag("We go.")
        and not next(classifying.tag_documents(given, given_mentions=True)).spans
    )


def test_a_seed_keeps_the_case_that_it_was_typed_in():
    learned = seedner.learn("We go, go, go to Lima.", {"A": ["Go", "lima"]}, method="match")
    assert [entry.name for entry in learned.lexicon] == ["Go", "Lima"]
    assert found(replace(learned, tagger=Stubborn()), "We go to lima.") == [("lima", "A")]


def test_counts_show_a_name_as_another_only_where_that_is_sure(tmp_path):
    counts = {"pandas": 9, "PandasMinVersion": 9, "Pomalyst": 3, "Pomalyst REMS": 3, "NB": 2, "Okarimo": 4}
    counts |= {"Okarimo Foods": 2, "Apple": 1, "Apple Inc.": 1}
    lexicon = [Entry(name, "FIRM", 0.9, count) for name, count in counts.items()]
    lexicon += [Entry("MSD", "FIRM", 1.0, 1, "seed"), Entry("apple", "CITY", 1.0, 1, "seed")]
    guessed = {"pandas": "PandasMinVersion", "Pomalyst": "Pomalyst REMS", "MSD": "Merck Sharp Dohme"}
    guessed |= {"NB": "Norvale Bank", "Okarimo": "Okarimo Foods", "Apple": "Apple Inc."}
    learned = Model(LABELS, lexicon, None, Settings(), short_forms=sure_short_forms(guessed, lexicon))
    answered = learned.under(Record().adding("test", [seedner.Answer("NB", "FIRM")]))
    for subject, bank in ((learned, "Norvale Bank"), (answered, "NB")):
        tagged = subject.tag_documents("pandas, Pomalyst, MSD, NB, Okarimo, Apple, apple")
        seedner.write_documents(tagged, tmp_path / "c.csv", format="counts", short_forms=subject.short_forms)
        names = {row["name"] for row in csv.DictReader((tmp_path / "c.csv").read_text().splitlines())}
        assert names == {"pandas", "Pomalyst", "MSD", bank, "Okarimo Foods", "Apple Inc.", "apple"}
