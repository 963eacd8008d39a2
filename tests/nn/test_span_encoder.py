import unicodedata

import numpy as np
import pytest

from seedner.nn import span_encoder
from seedner.nn.featurizer import Featurizer
from seedner.nn.subwords import load_subwords
from seedner.text.tokens import tokenise

NONE = np.zeros((0, 2), np.int64)


def candidates(text, language="english"):
    corpus, featurizer = tokenise([text]), Featurizer.shipped(language)
    return corpus.spell(featurizer.spans(featurizer.tokens(corpus, featurizer.encode(corpus)), NONE).mentions)


def test_proper_common_and_structured_names_are_all_proposed():
    found = candidates(
        "Dr Pepper funded a trial of Adempas/Verquvo in non-small-cell lung cancer in Python 3.11."
    )
    assert {"Dr Pepper", "Adempas", "Verquvo", "non-small-cell lung cancer", "Python 3.11"} <= set(found)
    assert not {"11", "of", "in non"} & set(found)


def test_blocks_do_not_change_the_states(monkeypatch):
    corpus, featurizer = (
        tokenise(["Ann Lee of Acme Foods left Lyon. " * 4, "Foods"]),
        Featurizer.shipped("english"),
    )
    encoded = featurizer.encode(corpus)
    whole = featurizer.tokens(corpus, encoded).logits
    monkeypatch.setattr(span_encoder, "_ROWS_AT_ONCE", 5)
    np.testing.assert_allclose(featurizer.tokens(corpus, encoded).logits, whole, atol=1e-3)


def test_decomposed_accents_and_ligatures_read_as_plain_text_does():
    featurizer, text = Featurizer.shipped("multilingual"), "La oficina de José está en Málaga"
    odd = unicodedata.normalize("NFD", text).replace("fi", "ﬁ")
    plain, other = (featurizer.encode(tokenise([own]))[0] for own in (text, odd))
    np.testing.assert_allclose(other, plain, atol=0.02)


@pytest.mark.parametrize(("language", "checksum"), [("english", 3454642450), ("multilingual", 1141820956)])
def test_the_subword_vectors_that_saved_models_pin_never_change(language, checksum):
    assert load_subwords(language).checksum == checksum
