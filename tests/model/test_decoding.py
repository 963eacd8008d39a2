import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from seedner.model.decoding import Decoder
from seedner.nn.outputs import constrain
from seedner.text.spans import Spans
from seedner.text.tokens import tokenise


def read(text, inside, links):
    logits = np.column_stack([inside, np.zeros(len(inside))]).astype(float)
    corpus = tokenise([text])
    constrain(continuations := np.array(links, float), corpus)
    found = Decoder(0).find(corpus, logits, continuations, Spans.empty())
    return corpus.spell(found.mentions), found.scores


def test_links_part_neighbours_and_a_hyphen_ends_no_name():
    assert read("Ann Lee Bo -Kim", [5, 5, 5, 5, 5], [-5, 5, -5, -5, 5])[0] == ["Ann Lee", "Bo", "Kim"]


def test_doubt_about_an_edge_lowers_the_score():
    sure, unsure = (read("Ann Lee left", [5, 5, -5], [-5, link, -5])[1][0] for link in (5, 0.5))
    assert unsure < sure < 1


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(
        st.tuples(st.sampled_from(["a", "Bo", "-", ",", "7", "\n\nc"]), *[st.floats(-30, 30)] * 2), min_size=1
    )
)
def test_any_odds_give_whole_spans_with_scores(tokens):
    words, inside, links = zip(*tokens, strict=True)
    texts, scores = read(" ".join(words), inside, links)
    assert all(any(map(str.isalnum, text)) and "\n\n" not in text for text in texts)
    assert ((scores > 0) & (scores < 1)).all()


def test_a_version_is_whole_or_untagged():
    assert read("see 2.3.9", [-5, 5, 5, 5, -2, -2], [-5] * 6)[0] == ["2.3.9"]
    assert read("see 2.3.9", [-5, -5, -5, -5, 5, 5], [5] * 6)[0] == []
