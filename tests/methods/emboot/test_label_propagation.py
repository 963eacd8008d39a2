import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.semi_supervised import LabelPropagation

from seedner.methods.emboot.label_propagation import propagate


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("random_state", "steps"), [(0, 1000), (1, 1000), (2, 3)])
def test_it_agrees_with_scikit_learn(random_state, steps):
    counts = np.random.default_rng(random_state).poisson(0.25, (60, 30)).astype(float)
    counts = counts[counts.any(axis=1)]
    labels = np.full(len(counts), -1)
    labels[:9] = np.arange(9) % 3
    reference = LabelPropagation(cosine_similarity, max_iter=steps, tol=1e-9).fit(counts, labels)
    found = propagate(sparse.csr_array(counts), labels, 3, steps=steps, tolerance=1e-9)
    np.testing.assert_allclose(found, reference.label_distributions_, atol=1e-7)


def test_a_name_cut_off_from_every_seed_gets_no_label():
    counts = sparse.csr_array(np.array([[2, 0], [1, 0], [0, 3], [0, 0]]))
    assert propagate(counts, np.array([1, -1, -1, -1]), 2, steps=9).tolist() == [
        [0, 1],
        [0, 1],
        [0, 0],
        [0, 0],
    ]
