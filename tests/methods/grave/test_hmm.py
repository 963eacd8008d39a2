from itertools import product

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from seedner.methods.grave.hmm import HiddenMarkovModel, fit_hmm


@pytest.mark.parametrize("parents", [[-1, 0, 1, 2, 3, 4], [2, 2, -1, 4, 2, -1]])
def test_the_e_step_agrees_with_enumeration(parents):
    rng = np.random.default_rng(0)
    transitions, emissions = rng.dirichlet(np.ones(3), 4), rng.dirichlet(np.ones(4), 3).T
    words, parents = np.array([0, 3, 1, 1, 2, 0]), np.array(parents)
    posteriors, pairs = np.zeros((6, 3)), np.zeros((4, 3))
    for classes in map(np.array, product(range(3), repeat=6)):
        above = np.where(parents < 0, 3, classes[parents])
        chance = transitions[above, classes].prod() * emissions[words, classes].prod()
        posteriors[range(6), classes] += chance
        np.add.at(pairs, (above, classes), chance)
    found = HiddenMarkovModel(transitions.astype(np.float32), emissions.astype(np.float32)).expect(
        words, parents
    )
    np.testing.assert_allclose(found[0], posteriors / posteriors[0].sum(), atol=1e-5)
    np.testing.assert_allclose(found[1], pairs / posteriors[0].sum(), atol=1e-5)


def test_it_recovers_classes_and_tells_an_ambiguous_words_uses_apart():
    rng = np.random.default_rng(0)
    classes = np.tile([0, 1, 2], 15_000)
    words = 1 + 10 * classes + rng.integers(10, size=len(classes))
    words[(classes > 0) & (rng.random(len(words)) < 0.1)] = 0
    parents = np.where(np.arange(len(words)) % 9, np.arange(len(words)) - 1, -1)
    model = fit_hmm(words, parents, 31, classes=3, epochs=5, random_state=0)
    ambiguous = np.flatnonzero(words == 0)
    assert (
        adjusted_rand_score(classes[ambiguous], model.posteriors(words, parents, ambiguous).argmax(1)) > 0.99
    )


def test_a_word_with_thousands_of_dependants_does_not_underflow():
    words, parents = np.arange(3000) % 7, np.append(-1, np.zeros(2999, np.int64))
    model = fit_hmm(words, parents, 7, classes=4, epochs=2, random_state=0)
    np.testing.assert_allclose(model.posteriors(words, parents, np.arange(3000)).sum(axis=1), 1, atol=1e-4)
