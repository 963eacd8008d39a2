"""The default method's learners, on planted clusters and against independent references."""

import numpy as np
import pytest
from seedner.methods.auto.clusters import cluster_names
from seedner.methods.auto.kernel import fit_kernel
from seedner.methods.auto.pattern_votes import Votes
from seedner.methods.auto.pool_growth import grow_pools
from seedner.methods.auto.pu_propensity import revise
from seedner.methods.auto.ridge import Ridge
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge as Reference

from seedner.arrays import unit_rows

KINDS = np.repeat(np.arange(4), 150)
ONES = np.ones(len(KINDS), np.float32)


@pytest.fixture(params=range(3))
def vectors(request):
    generator = np.random.default_rng(request.param)
    rows = generator.normal(size=(4, 40))[KINDS] + 0.7 * generator.normal(size=(len(KINDS), 40))
    return unit_rows((rows - rows.mean(0)).astype(np.float32))


def seeds_of(*counts):
    seeds = np.full(len(KINDS), -1)
    for kind, count in enumerate(counts):
        seeds[np.flatnonzero(kind == KINDS)[:count]] = kind
    return seeds


def test_kernel_regression_is_scikit_learns(vectors):
    targets = np.eye(4, dtype=np.float32)[KINDS[::20]]
    reference = KernelRidge(alpha=0.3, kernel="rbf", gamma=1).fit(vectors[::20], targets)
    ours = fit_kernel(vectors[::20], targets, sharpness=2, noise=0.3)
    assert ours.predict(vectors) == pytest.approx(reference.predict(vectors), abs=1e-4)


def test_ridge_is_scikit_learns(vectors):
    weights, targets = np.linspace(0.5, 3, len(KINDS), dtype=np.float32), np.eye(4, dtype=np.float32)[KINDS]
    ridge = Ridge(vectors, weights, freedom=10)
    slopes, intercepts = ridge.fit(targets)
    reference = Reference(ridge.penalty * weights.sum()).fit(vectors, targets, weights)
    assert vectors @ slopes + intercepts == pytest.approx(reference.predict(vectors), abs=1e-3)


def test_affinity_parts_the_seeds_kinds_from_the_rest(vectors):
    affinity = cluster_names(vectors, ONES, 0).affinity(vectors, seeds_of(5, 5), 2)
    for kind in range(2):
        assert affinity[kind == KINDS, kind].min() > 0.7 > 0.4 > affinity[kind != KINDS, kind].max()


def test_pools_grow_within_their_kinds_and_stop(vectors):
    seeds, eligible = seeds_of(5, 5), np.repeat((KINDS < 2)[:, None], 2, 1).astype(np.float32)
    pools, rounds = grow_pools(Ridge(vectors, ONES, 10), seeds, eligible)
    assert (pools == KINDS)[pools >= 0].all() and 100 < (pools >= 0).sum() < 200
    assert ((rounds == 0) == (seeds >= 0))[pools >= 0].all()


def test_a_cluster_that_a_long_list_never_touches_is_other(vectors):
    prior = np.where(KINDS < 2, 1.0, -3.0)[:, None].astype(np.float32)
    probabilities = revise(
        prior, vectors, np.zeros((len(KINDS), 1)), seeds_of(50), 0.85 * ONES[:1], np.arange(len(KINDS))
    )
    assert np.median(probabilities[50:150, 0]) > 0.6 > 0.4 > np.median(probabilities[KINDS == 1, 0])


def test_a_name_is_judged_by_the_others_in_its_patterns():
    names, patterns = np.arange(9), np.array([0, 0, 0, 0, 1, 1, 1, 1, 2])[:, None]
    logits = Votes.count(names, patterns, np.ones(9)).logits(np.eye(2)[[0, 0, 0, 1, 1, 1, 1, 1, 0]])
    assert logits[3, 0] > 0 > logits[3, 1] and logits[4, 1] > 0
    assert logits[8] == pytest.approx([0, 0], abs=1e-6)


def test_a_short_list_is_not_taken_for_the_whole_label(vectors, monkeypatch):
    wide = unit_rows(np.hstack([vectors, np.random.default_rng(0).normal(0, 0.1, (len(KINDS), 160))]))
    prior = np.where(KINDS == 0, 1.0, -3.0)[:, None].astype(np.float32)
    arguments = prior, wide, np.zeros((len(KINDS), 1)), seeds_of(30), ONES[:1], np.arange(len(KINDS))
    guarded = revise(*arguments)
    monkeypatch.setattr("seedner.methods.auto.pu_propensity._TRIES", 1)
    assert guarded[30:150, 0].mean() > revise(*arguments)[30:150, 0].mean() + 0.02
