import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from seqeval.metrics import classification_report

import seedner
from seedner import Document, Entity
from seedner.errors import InputError
from seedner.evaluation import Mistake, Score, compare

TAGS = st.sampled_from(["O", "O", "B-A", "I-A", "B-B", "I-B"])
SENTENCES = st.lists(st.lists(st.tuples(TAGS, TAGS), min_size=1, max_size=8), min_size=1, max_size=4)


@settings(max_examples=60, deadline=None)
@given(SENTENCES)
def test_reading_tags_and_scoring_them_agree_with_seqeval(tmp_path_factory, sentences):
    sides = [[[pair[side] for pair in sentence] + ["B-A"] for sentence in sentences] for side in (0, 1)]
    documents = []
    for tags in sides:
        path = tmp_path_factory.mktemp("tags") / "tags.conll"
        path.write_text("\n".join("".join(f"w {tag}\n" for tag in sentence) for sentence in tags))
        documents.append(list(seedner.read_documents(path)))
    ours = compare(*documents).all_names
    theirs = classification_report(*sides, output_dict=True, zero_division=0)
    for name, score in {**ours.labels, "micro avg": ours.overall}.items():
        expected = [theirs[name][key] for key in ("precision", "recall", "f1-score", "support")]
        assert [score.precision, score.recall, score.f1, score.gold] == pytest.approx(expected)


def labelled(text, **names):
    spans = [
        Entity(text.index(n), text.index(n) + len(n), n, label)
        for label, listed in names.items()
        for n in listed
    ]
    return Document(text, "d", tuple(spans))


def test_errors_are_sorted_into_kinds_and_seeds_are_scored_apart():
    text = "Ada, Norvale Bank, Kelmora, Tessaly, Bo and rain"
    gold = labelled(
        text, ORG=["Norvale Bank", "Tessaly"], LOC=["Kelmora"], PER=["Ada", " Bo "], OTHER=["rain"]
    )
    tagged = labelled(text, ORG=["Norvale", "Kelmora"], PER=["Ada", "Bo", "rain"])
    result = compare([gold, labelled("Tessaly", ORG=["Tessaly"])], [tagged, Document("Tessaly")], ["ada"])
    assert (result.all_names.overall, result.outside_seeds.overall) == (Score(2, 5, 6), Score(1, 4, 5))
    assert result.mistakes == [
        Mistake("missed", "Tessaly", "ORG", None, None, 2),
        Mistake("boundary", "Norvale Bank", "ORG", "Norvale", "ORG"),
        Mistake("label", "Kelmora", "LOC", "Kelmora", "ORG"),
        Mistake("spurious", None, None, "rain", "PER"),
    ]


MODEL = seedner.learn("Ada", {"PER": ["Ada"], "ORG": ["Norvale"]}, method="match")


def test_gold_labels_that_the_model_lacks_are_pointed_out_and_can_be_renamed():
    gold = [labelled("Ada of Norvale in May", per=["Ada"], Company=["Norvale"], DATE=["May"])]
    result = seedner.evaluate(MODEL, gold)
    assert result.all_names.overall == Score(1, 2, 3)
    assert "no label Company, DATE" in result.notes[0]
    renamed = seedner.evaluate(MODEL, iter(gold), rename={"company": "ORG", "DATE": "OTHER"})
    assert (renamed.all_names.overall.f1, renamed.notes) == (1, [])


@pytest.mark.parametrize(
    ("gold", "message"), [("Ada", "no labelled spans"), (labelled("Ada", **{"": ["Ada"]}), "no label")]
)
def test_documents_without_labels_cannot_be_scored(gold, message):
    with pytest.raises(InputError, match=message):
        seedner.evaluate(MODEL, gold)
