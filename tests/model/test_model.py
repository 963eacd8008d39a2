from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedner import Document, Entity, Model
from seedner.errors import InputError
from seedner.model.lexicon import Entry
from seedner.rules.rule_file import parse_rules
from seedner.settings import Settings
from seedner.text.spans import Spans

LEXICON = [
    Entry("Norvale", "ORG", 1.0, 1, "seed", "Q1"),
    Entry("Norvale Defendants", "OTHER", 1.0, 1, "seed"),
    Entry("Kelmora", "LOC", 0.6, 1),
    Entry("Jordan", "LOC", 1.0, 1, "seed", "country"),
    Entry("Jordan", "ORG", 1.0, 1, "seed", "firm"),
]
MODEL = Model(["LOC", "ORG"], LEXICON, None, Settings(method="match"))
TEXT = "Norvale of Kelmora met Jordan and Tessaly"
MENTIONS = Document(
    TEXT, spans=tuple(Entity(a, b, TEXT[a:b], "LOC") for a, b in [(34, 41), (0, 7), (23, 29), (7, 8)])
)


class AllOrganisations:
    """Calls every capitalised word ORG, and keeps what the lexicon told it."""

    def tag(self, corpus, known):
        mentions = np.array([(n, n + 1) for n, word in enumerate(corpus.words) if word.istitle()])
        self.known = known
        return Spans(mentions, np.ones(len(mentions), np.int64), np.full(len(mentions), 0.8))

    def classify(self, corpus, known):
        self.known = known
        return replace(known, labels=np.ones_like(known.labels), scores=np.full(len(known.labels), 0.8))


def test_the_lexicon_alone_tags_with_scores_and_ids():
    assert MODEL.tag(TEXT) == [
        Entity(0, 7, "Norvale", "ORG", 1.0, "Q1"),
        Entity(11, 18, "Kelmora", "LOC", 0.6),
    ]
    assert MODEL.tag("the Norvale Defendants") == []


def test_a_least_score_keeps_what_reaches_it():
    assert [len(MODEL.tag(TEXT, min_score=least)) for least in (0.6, 0.61, 1)] == [2, 1, 1]


def test_an_answer_goes_before_a_seed_and_a_seed_before_a_learned_name():
    more = [Entry("NORVALE", "LOC", 1.0, 0, "answer"), Entry("Kelmora", "ORG", 1.0, 0, "seed")]
    for lexicon in (LEXICON + more, more + LEXICON):
        tagged = replace(MODEL, lexicon=lexicon).tag(TEXT)
        assert [(e.label, e.score, e.id) for e in tagged] == [("LOC", 1.0, None), ("ORG", 1.0, None)]


def test_the_tagger_decides_and_the_id_follows_its_label():
    model = replace(MODEL, tagger=AllOrganisations())
    assert [entity.id for entity in model.tag(TEXT)] == ["Q1", None, "firm", None]
    assert (model.tagger.known.labels.tolist(), model.tagger.known.scores.tolist()) == ([1, 0], [1.0, 0.6])
    model.tag(TEXT, lexicon=False)
    assert model.tagger.known.mentions.shape == (0, 2)


@pytest.mark.parametrize(("lexicon", "scores"), [(True, [1, 0, 0]), (False, [0, 0, 0])])
def test_given_mentions_keep_their_places_and_lose_their_labels(lexicon, scores):
    model = replace(MODEL, tagger=AllOrganisations())
    [tagged] = model.tag_documents([MENTIONS], given_mentions=True, lexicon=lexicon)
    assert [(span.text, span.label) for span in tagged.spans] == [
        (n, "ORG") for n in ("Norvale", "Jordan", "Tessaly")
    ]
    assert model.tagger.known.scores.tolist() == scores


def test_rules_mode_leaves_the_tagger_out():
    rules = parse_rules("and @ENTITY => LOC 0.7", "rules", MODEL.labels)
    model = replace(MODEL, tagger=AllOrganisations(), rules=rules)

    def labels(model, **options):
        [tagged] = model.tag_documents([MENTIONS], given_mentions=True, mode="rules", **options)
        return [(span.text, span.label) for span in tagged.spans]

    assert labels(model) == [("Norvale", "ORG"), ("Tessaly", "LOC")]
    assert labels(model, lexicon=False) == [("Tessaly", "LOC")]
    assert labels(replace(model, rules=[])) == [("Norvale", "ORG")]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"mode": "quick"}, "no mode"), ({"min_score": 80}, "0 to 1"), ({"lexicon": False}, "no tagger")],
)
def test_wrong_options_are_refused_before_any_document_is_read(options, message):
    with pytest.raises(InputError, match=message):
        MODEL.tag_documents([], **options)


def test_documents_stream_in_order_across_batches():
    def endless():
        for number in range(10**9):
            yield {"id": number, "text": "Norvale " + "x" * 50_000 * (number % 2), "page": number}

    for number, document in zip(range(30), MODEL.tag_documents(endless()), strict=False):
        assert (document.id, document.fields, len(document.spans)) == (number, {"page": number}, 1)


@given(
    st.lists(
        st.lists(st.sampled_from(["Norvale", "Kel-\nmora", " ", "\r\n"]) | st.text(max_size=3)).map("".join)
    )
)
def test_spans_are_ordered_slices_whatever_the_batch(texts):
    for text, document in zip(texts, MODEL.tag_documents(texts), strict=True):
        assert list(document.spans) == MODEL.tag(text)
        assert all(text[span.start : span.end] == span.text for span in document.spans)
        assert not document.has_overlaps
