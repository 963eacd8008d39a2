import random
from collections import Counter

import numpy as np
import pytest

from seedner.text.matching import Matcher
from seedner.text.subsample import sample_sentences
from seedner.text.tokens import BLANK_LINE, tokenise

NONE = np.zeros((0, 2), np.int64)
NAMES = [f"K{a}{b}{c}ora" for a in "aeiou" for b in "lmnrstv" for c in "bdgkp"]


def skewed(random_state):
    """Sentences whose names follow Zipf's law."""
    generator = random.Random(random_state)
    names = generator.choices(NAMES, [1 / rank for rank in range(1, len(NAMES) + 1)], k=4000)
    words = ["sold", "bought", "the", "mill", "grain", "late", "again", "cheaply"]
    sentences = [f"Then {name} {' '.join(generator.choices(words, k=7))}." for name in names]
    return tokenise([" ".join(sentences[start : start + 50]) for start in range(0, 4000, 50)]), names


def test_a_small_corpus_loses_only_repeats_and_numbers():
    corpus = tokenise(
        ["Mills closed. They reopened. Mills closed.\n\n12 345", "", "MILLS closed. Next year."]
    )
    sample = sample_sentences(corpus, NONE, 100)
    assert " ".join(sample.corpus.words) == "Mills closed . They reopened . Next year ."
    assert sample.corpus.gaps[6] == BLANK_LINE
    assert sample.corpus.locate(np.array([[6, 8]])).tolist() == [[2, 14, 23]]


@pytest.mark.parametrize("random_state", range(3))
def test_a_tenth_of_the_text_shows_nearly_every_name_and_the_commonest_most(random_state):
    corpus, names = skewed(random_state)
    words = Counter(sample_sentences(corpus, NONE, 4000).corpus.words)
    assert 3900 <= words.total() <= 4000
    assert sum(name in words for name in set(names)) >= 0.97 * len(set(names))
    assert len(set(names[:400])) < 0.7 * len(set(names))
    assert words[NAMES[0]] > np.mean([words[name] for name in NAMES[-50:]])


def test_wanted_names_come_first_and_keep_their_places():
    corpus, names = skewed(0)
    rare = [name for name, _ in Counter(names).most_common()[-10:]]
    wanted = Matcher(rare).find(corpus)[0]
    sample = sample_sentences(corpus, wanted, 1000)
    rows, mentions = sample.keep(wanted)
    assert sample.corpus.spell(mentions) == corpus.spell(wanted[rows])
    assert set(sample.corpus.spell(mentions)) == set(rare)


def test_one_endless_sentence_is_sampled_in_parts_that_cut_no_mention():
    corpus = tokenise([" ".join(f"w{n}" for n in range(50_000))])
    wanted = np.array([[29_999, 30_001]])
    sample = sample_sentences(corpus, wanted, 10_000)
    assert 9000 <= len(sample.corpus) <= 10_000
    assert sample.corpus.spell(sample.keep(wanted)[1]) == ["w29999 w30000"]
