"""The linear SVM with asymmetric costs (Liu et al. 2003), for positive and unlabelled examples."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.svm import LinearSVC

from seedner.arrays import Indices


def fit_svm(
    features: sparse.csr_array,
    labels: Indices,
    label_count: int,
    *,
    cost: float,
    positive_weight: float,
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """(d, K + 1) weights and (K + 1,) intercepts: each label's margin against the rest; 0 for OTHER.

    `labels` is (N,), with -1 for unlabelled rows. A label's rows together cost `positive_weight` times
    what the rest do, since many of the rest are positives that no seed matched. `cost` is C · N.
    """
    weights, intercept = np.zeros((features.shape[1], label_count + 1)), np.zeros(label_count + 1)
    for label in range(label_count):
        positive = labels == label
        if positive.all() or not positive.any() or not features.shape[1]:
            intercept[label] = 1 if positive.all() else -1
            continue
        costs = {False: 1.0, True: positive_weight * (~positive).sum() / positive.sum()}
        machine = LinearSVC(C=cost / len(labels), class_weight=costs, dual=False, intercept_scaling=10)
        machine.fit(features, positive)
        weights[:, label], intercept[label] = machine.coef_[0], machine.intercept_[0]
    return weights, intercept
