"""The default method from end to end, with the real encoder."""

import json
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest

import seedner
from seedner.learning.driver import relearn

ROOT = Path(__file__).parents[3]
TRUTH = json.loads((ROOT / "tests/data/example-names.json").read_text(encoding="utf-8"))
TEXTS = [document.text for document in seedner.read_documents(ROOT / "examples/docs")]
SEEDS = seedner.read_seeds(ROOT / "examples/seeds.yaml")
QUICK = {"distilling": False}


@pytest.fixture(scope="module")
def model(example_model):
    return seedner.load(example_model)


def names_of(model, label=None):
    return [e.name for e in model.lexicon if e.origin == "learned" and label in (None, e.label)]


def found(model, text, **options):
    return [(span.text, span.label) for span in model.tag(text, **options)]


@pytest.mark.parametrize("label", TRUTH)
def test_the_first_names_of_each_label_are_right(model, label):
    assert sum(name in TRUTH[label] for name in names_of(model, label)[:30]) >= 24


def test_dates_pronouns_and_openers_stay_out(model):
    plain = {"january", "march", "june", "october", "monday", "friday", "he", "she", "we", "the", "however"}
    assert not plain & {name.lower() for name in names_of(model)}


def test_a_short_form_follows_its_full_name(model):
    companies = {
        short: model.short_forms[short] for short in names_of(model, "COMPANY") if short in model.short_forms
    }
    assert len(companies) >= 5 and all(full.startswith(f"{short} ") for short, full in companies.items())


@pytest.mark.parametrize("mode", ["accurate", "fast"])
def test_names_that_were_never_seen_are_found(model, mode):
    text = "Later, said Anna Balaley, the mill will close. She sells quince in Lyon for Zandrimo Foods."
    assert not any("Balaley" in known or "Zandrimo" in known for known in TEXTS)
    assert {("Anna Balaley", "PERSON"), ("Zandrimo Foods", "COMPANY")} <= set(found(model, text, mode=mode))


def test_a_name_is_read_by_its_context(model):
    assert ("Florence", "CITY") in found(model, "The lorry left Milan and arrived in Florence at dawn.")
    assert ("Florence Okabe", "PERSON") in found(model, '"We are closing," said Florence Okabe, the manager.')


def test_a_headline_in_capitals(model):
    assert ("LISBON", "CITY") in found(model, "BAKERY OPENS IN LISBON AFTER LONG DELAY")


def test_a_least_score_keeps_the_surer_spans(model):
    every, sure = model.tag(TEXTS[0]), model.tag(TEXTS[0], min_score=0.9)
    assert sure == [span for span in every if span.score >= 0.9] and 0 < len(sure) < len(every)


def test_a_wrong_seed_is_doubted_and_takes_no_names_with_it(model):
    assert not model.doubted
    misled = seedner.learn(TEXTS, [*SEEDS, seedner.Seed("Lisbon", "INGREDIENT")], options=QUICK)
    assert misled.doubted == {"Lisbon": "CITY"}
    assert not set(names_of(misled, "INGREDIENT")) & set(TRUTH["CITY"])
    assert found(misled, "We flew to Lisbon.") == [("Lisbon", "INGREDIENT")]


def test_a_script_without_spaces_takes_the_multilingual_encoder():
    generator = random.Random(0)
    cities = ["北京", "上海", "广州", "深圳", "南京", "杭州", "成都", "武汉", "西安", "重庆", "天津", "苏州"]
    goods = ["苹果", "大米", "茶叶", "牛奶", "面包", "咖啡", "鸡蛋", "啤酒"]
    forms = ["他昨天去了{0}，买了一些{1}。", "我们住在{0}，每天都要买{1}。", "在{0}，{1}的价格上涨了。"]
    texts = [generator.choice(forms).format(*map(generator.choice, (cities, goods))) for _ in range(300)]
    learned = seedner.learn(texts, {"CITY": cities[:5], "FOOD": goods[:4]}, options=QUICK)
    assert any("multilingual" in note for note in learned.notes)
    assert len(set(names_of(learned, "CITY")) & set(cities[5:])) >= 5


def test_another_encoder_is_kept_with_the_model(tmp_path):
    name = "sentence-transformers/all-MiniLM-L6-v2"
    seedner.learn(TEXTS, SEEDS, encoder=name, options=QUICK).save(tmp_path / "model")
    loaded = seedner.load(tmp_path / "model")
    assert name in (tmp_path / "model/manifest.json").read_text()
    assert sum(city in TRUTH["CITY"] for city in names_of(loaded, "CITY")[:20]) >= 14
    assert ("Lisbon", "CITY") in found(loaded, "They opened a depot in Lisbon.")


def test_the_language_can_be_given():
    learned = seedner.learn(TEXTS[:3], SEEDS, language="es", options=QUICK)
    assert "xlm-roberta" in learned.tagger.featurizer.own_encoder[0]
    with pytest.raises(seedner.SeednerError, match="must be a code"):
        seedner.learn(TEXTS, SEEDS, language="Spanish please")


def test_a_label_keeps_both_kinds_of_its_names():
    places = ["London", "Milan", "Nairobi", "Dubai", "Rotterdam", "Chicago"]
    learned = seedner.learn(TEXTS, {"THING": [*places, "garlic", "butter", "honey"]}, options=QUICK)
    names = set(names_of(learned))
    assert len(names & set(TRUTH["CITY"])) >= 30 and len(names & set(TRUTH["INGREDIENT"])) >= 30
    assert len(names & set(TRUTH["PERSON"])) <= 5


def test_learning_again_from_the_cache_gives_the_same_names(model):
    again = relearn(replace(model, settings=replace(model.settings, options=QUICK)))
    assert again.lexicon == model.lexicon


def test_no_learned_span_is_hopeless_and_no_rule_is_only_a_shape(model):
    assert min(span.score for text in TEXTS[:6] for span in model.tag(text)) >= 0.3
    assert not [rule.key for rule in model.rules if re.fullmatch(r'looks like "[Xx ]+"', str(rule.pattern))]
