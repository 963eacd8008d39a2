import numpy as np
import pytest

from seedner.errors import InputError
from seedner.methods.grave.sparse_features import mention_features
from seedner.methods.grave.syntax import ROOT, Parse, is_installed, parse, proper_noun_runs
from seedner.text.tokens import tokenise

needs_pipeline = pytest.mark.skipif(not is_installed("en_core_web_sm"), reason="needs en_core_web_sm")


def test_the_features_of_a_mention_on_a_worked_example():
    corpus = tokenise(["Sales of New Drug rose"])
    parsed = Parse(
        np.array([4, 0, 3, 1, ROOT]), ["nsubj", "prep", "compound", "pobj", "ROOT"], np.zeros(5, bool)
    )
    surface = {"word new", "word drug", "left of", "left sales of", "right rose"}
    above = {"up pobj of", "up pobj of prep sales", "up pobj of prep sales nsubj rose"}
    assert list(mention_features(corpus, np.array([[2, 4]]), parsed, 3, 3)) == [surface | above]
    assert list(mention_features(corpus, np.array([[2, 4]]), None, 3, 3)) == [surface]


def test_runs_join_company_names_and_stop_at_paragraphs():
    corpus = tokenise(["Hart-Lee & Co, Inc sued Ann, Bob - Cy\n\nDee", "Eve"])
    proper = np.array([word[0].isupper() for word in corpus.words])
    runs = proper_noun_runs(corpus, Parse(np.full(len(corpus), ROOT), [], proper))
    assert corpus.spell(runs) == ["Hart-Lee & Co, Inc", "Ann", "Bob", "Cy", "Dee", "Eve"]


@needs_pipeline
def test_a_real_parse_lands_on_our_tokens():
    corpus = tokenise(["", "Heading\n\nThe  U.S. government sued\nMicrosoft."])
    parsed = parse(corpus, "en_core_web_sm")
    assert corpus.spell(proper_noun_runs(corpus, parsed))[-2:] == ["U.S.", "Microsoft"]
    token = corpus.words.index("Microsoft")
    assert (parsed.roles[token], corpus.words[parsed.heads[token]]) == ("dobj", "sued")


@needs_pipeline
def test_awkward_text_still_gives_a_forest():
    corpus = tokenise(
        ["I cannot take 5mg, gonna don't\u200bstop 北京 e\u0301 a@b.co. " * 150, "word " * 2100]
    )
    heads = parse(corpus, "en_core_web_sm").heads
    tokens = np.arange(len(corpus))
    for _ in range(len(corpus)):
        tokens = heads[tokens[tokens != ROOT]]
    assert not len(tokens)


def test_an_unusable_pipeline_is_explained(tmp_path):
    spacy = pytest.importorskip("spacy")
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(InputError, match="no parser"):
        parse(tokenise(["Hello"]), str(tmp_path))
    with pytest.raises(InputError, match="spacy download xx_absent"):
        parse(tokenise(["Hello"]), "xx_absent")
