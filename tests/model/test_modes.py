"""The fast tagger and the rules of a default model, and the user's edits in every mode."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import seedner

DOCS = Path(__file__).parents[2] / "examples/docs"
every_mode = pytest.mark.parametrize("mode", ["accurate", "fast", "rules"])


def found(folder, text, mode):
    return [(span.text, span.label) for span in seedner.load(folder).tag(text, mode=mode)]


def append(path, line):
    with path.open("a", encoding="utf-8") as file:
        file.write(f"{line}\n")


@pytest.mark.parametrize("mode", ["fast", "rules"])
def test_it_agrees_with_the_accurate_mode(example_model, mode):
    model = seedner.load(example_model)
    accurate = list(model.tag_documents(seedner.read_documents(DOCS)))
    assert seedner.evaluate(model, accurate, mode=mode).all_names.overall.f1 > 0.8


@pytest.mark.parametrize("mode", ["fast", "rules"])
def test_it_imports_no_heavy_library(example_model, mode):
    code = (
        "import sys, seedner; assert seedner.load(sys.argv[1]).tag('They left Lisbon.', mode=sys.argv[2]);"
        "print(*{'torch', 'transformers', 'huggingface_hub'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, example_model, mode], text=True) == "\n"


def test_rules_are_few_and_each_span_names_its_source(example_model):
    model = seedner.load(example_model)
    assert 0 < max(Counter(rule.label for rule in model.rules).values()) <= 100
    assert all(rule.matches and rule.example for rule in model.rules)
    listed, unseen = model.tag("They left Lisbon, said Anna Balaley.", mode="rules")
    assert listed.sources == ("lexicon: Lisbon",)
    assert unseen.sources and set(unseen.sources) <= {f"rule: {rule.pattern}" for rule in model.rules}


@every_mode
def test_the_users_names_blocks_and_rules_win(own_model, mode):
    text = "They sold quince and zorbumab in Lisbon and Antwerp."
    assert {("Lisbon", "CITY"), ("Antwerp", "CITY")} <= set(found(own_model, text, mode))
    append(own_model / "lexicon.csv", "Lisbon,OTHER\nAntwerp,COMPANY")
    append(own_model / "rules.txt", 'ends with "mab" => PERSON')
    assert found(own_model, text, mode)[-2:] == [("zorbumab", "PERSON"), ("Antwerp", "COMPANY")]


@pytest.mark.parametrize("line", ["@ENTITY said", "is in capitals AND is in lower case => CITY"])
def test_a_bad_rule_is_named_by_its_line(own_model, line):
    append(own_model / "rules.txt", line)
    number = len((own_model / "rules.txt").read_text("utf-8").splitlines())
    with pytest.raises(seedner.SeednerError, match=f"rules.txt, line {number}"):
        seedner.load(own_model)


@every_mode
def test_a_result_does_not_depend_on_the_batch(example_model, mode):
    model, documents = seedner.load(example_model), list(seedner.read_documents(DOCS))[:5]
    together = [
        [(s.start, s.end, s.label) for s in d.spans] for d in model.tag_documents(documents, mode=mode)
    ]
    assert together == [[(s.start, s.end, s.label) for s in model.tag(d.text, mode=mode)] for d in documents]
