import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import seedner
from seedner.model.changes import RuleChange

TEXTS = (Path(__file__).parents[1] / "data/held-out.txt").read_text("utf-8").split("\n\n")


@pytest.fixture
def frequent_switches():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


def load_with_rules(path):
    model = seedner.load(path)
    rules = [RuleChange(pattern, "CITY", 1.0) for pattern in ("matches /[A-Z][a-z]+day/", "in OR at @ENTITY")]
    return model.under(model.record.adding_in_memory(rules))


@pytest.mark.parametrize("mode", ["accurate", "fast", "rules"])
def test_threads_that_share_a_new_model_get_what_one_would(example_model, frequent_switches, mode):
    shared, alone = load_with_rules(example_model), load_with_rules(example_model)
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(lambda text: shared.tag(text, mode=mode), TEXTS * 2))
    assert all(found)
    assert found == [alone.tag(text, mode=mode) for text in TEXTS] * 2


def test_a_loaded_model_tags_as_it_did_after_its_folder_changes(own_model):
    model, expected = seedner.load(own_model), seedner.load(own_model).tag(TEXTS[0], mode="fast")
    seedner.change_labels(own_model, drop="CITY")
    assert model.tag(TEXTS[0], mode="fast") == expected != seedner.load(own_model).tag(TEXTS[0], mode="fast")
