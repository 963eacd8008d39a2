import numpy as np
from scipy import sparse

from seedner.methods.grave.biased_svm import fit_svm


def test_asymmetric_costs_recover_the_positives_that_no_seed_matched():
    truth = np.repeat([0, 2], [100, 300])
    features = sparse.csr_array(np.random.default_rng(0).normal(size=(400, 2)) + 6 * (truth == 0)[:, None])
    labels = np.where(np.arange(400) < 10, 0, -1)

    def predict(positive_weight):
        weights, intercept = fit_svm(features, labels, 2, cost=6, positive_weight=positive_weight)
        return (features @ weights + intercept).argmax(axis=1)

    assert np.mean(predict(1.0) == truth) > 0.97
    assert np.all(predict(10 / 390) == 2)
