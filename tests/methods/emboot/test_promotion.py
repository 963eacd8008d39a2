import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from seedner.methods.emboot.promotion import best_by_label, centroid_softmax, fit_classifier, pattern_pmi


def test_pmi_on_a_worked_example():
    # 20 matches in all. The pools have 8 and 4 of them, and the patterns 10 each.
    counts = sparse.csr_array(np.array([[4, 2], [2, 0], [0, 4], [4, 4]]))
    wanted = [[np.log(6 * 20 / (10 * 8)), -np.inf], [np.log(2 * 20 / (10 * 8)), np.log(4 * 20 / (10 * 4))]]
    np.testing.assert_allclose(pattern_pmi(counts, np.array([0, 0, 1, -1]), 2), wanted)


def test_a_rules_weight_is_the_softmax_of_its_cosines():
    weights = centroid_softmax(np.array([[3.0, 4.0], [0, 0]]), np.array([[2.0, 0], [0, 7.0]]))
    first = np.exp(0.6) / (np.exp(0.6) + np.exp(0.8))
    np.testing.assert_allclose(weights, [[first, 1 - first], [0.5, 0.5]])


def test_a_name_competes_only_for_its_best_label():
    scores = np.array([[0.6, 0.4], [0.9, 0.1], [0.99, 0.01], [0.7, 0.3], [0.45, 0.55]])
    chosen = best_by_label(scores, np.array([True, True, False, True, True]), 2)
    assert [rows.tolist() for rows in chosen] == [[1, 3], [4]]


@pytest.mark.parametrize("present", [[0, 3], [0, 1, 3]])
def test_the_classifier_keeps_a_place_for_classes_without_examples(present):
    classes = np.repeat(present, 30)
    features = np.random.default_rng(0).normal(size=(len(classes), 3)) * [1, 5, 20] + classes[:, None]
    found = fit_classifier(features, classes, 4, 2.0).probabilities(features)
    wanted = LogisticRegression(C=0.5).fit(scale(features), classes).predict_proba(scale(features))
    np.testing.assert_allclose(found[:, present], wanted, atol=2e-3)
    assert not found[:, 2].any()
