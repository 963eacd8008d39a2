import tracemalloc

import cvxpy as cp
import numpy as np
import pytest
from scipy import sparse

from seedner.errors import InputError
from seedner.methods.grave.solver import INTERCEPT_PENALTY, solve_pu


def problem(random_state, rows=40, width=6, label_count=2):
    rng = np.random.default_rng(random_state)
    features = rng.normal(size=(rows, width)) * (rng.random((rows, width)) < 0.6) + 0.3 * (random_state % 2)
    labels = np.full(rows, -1)
    labels[: 4 * (label_count + 1)] = np.arange(4 * (label_count + 1)) % (label_count + 1)
    return features, labels


def reference(features, labels, count, share, ridge, at_least, intercept):
    """The problem as section 2.3 of the paper writes it."""
    rows = len(labels)
    y, w = cp.Variable((rows, count + 1), nonneg=True), cp.Variable((features.shape[1], count + 1))
    b = cp.Variable((1, count + 1))
    scores = (features - features.mean(0)) @ w + np.ones((rows, 1)) @ b if intercept else features @ w
    constraints = [cp.sum(y, axis=1) == 1, y[labels == count, count] == 1]
    constraints.append(cp.sum(y[(labels == -1) | (labels == count), count]) >= share * rows)
    for k in range(count):
        column = y[labels == k, k]
        constraints.append(column == 1 if at_least is None else cp.sum(column) >= at_least[k])
    cost = (
        cp.sum_squares(y - scores) + ridge * cp.sum_squares(w) + INTERCEPT_PENALTY * rows * cp.sum_squares(b)
    )
    return cp.Problem(cp.Minimize(cost / 2), constraints).solve(cp.CLARABEL), y.value, scores.value


@pytest.mark.parametrize("random_state", range(6))
@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("relaxed", [False, True])
def test_the_optimum_is_cvxpys(random_state, intercept, relaxed):
    count = 1 + random_state % 3
    share, ridge = [0.0, 0.3, 0.65][random_state // 2], [0.1, 5.0][random_state % 2]
    features, labels = problem(random_state, label_count=count)
    at_least = np.linspace(3.5, 1, count) if relaxed else None
    value, assignments, scores = reference(features, labels, count, share, ridge, at_least, intercept)
    found = solve_pu(
        features,
        labels,
        count,
        other_share=share,
        ridge=ridge,
        at_least=at_least,
        intercept=intercept,
        tolerance=1e-9,
    )
    assert found.converged
    assert found.objective == pytest.approx(value, rel=1e-6)
    np.testing.assert_allclose(found.assignments, assignments, atol=2e-3)
    np.testing.assert_allclose(features @ found.weights + found.intercept, scores, atol=2e-3)


def test_an_early_stop_is_feasible_and_its_gap_bounds_its_error():
    features, labels = problem(1)
    value = reference(features, labels, 2, 0.7, 0.1, None, True)[0]
    found = solve_pu(features, labels, 2, other_share=0.7, ridge=0.1, max_steps=12)
    assert not found.converged
    assert 1e-5 < found.objective - value <= found.gap
    np.testing.assert_allclose(found.assignments.sum(1), 1)
    assert found.assignments[:, 2].sum() >= 0.7 * 40 - 1e-6
    assert np.all(found.assignments[labels >= 0, labels[labels >= 0]] == 1)


def test_sparse_and_mixed_blocks_agree_with_a_dense_matrix():
    features, labels = problem(0)
    settings = {"other_share": 0.5, "ridge": 1.0, "tolerance": 1e-6}
    dense = solve_pu(features, labels, 2, **settings)
    mixed = [sparse.csr_array(features[:, :4]), features[:, 4:].astype(np.float32)]
    for same in (sparse.csr_matrix(features), mixed):
        np.testing.assert_allclose(solve_pu(same, labels, 2, **settings).weights, dense.weights, atol=1e-3)


def test_the_largest_feasible_share_makes_every_unlabelled_row_other():
    features, labels = problem(0)
    found = solve_pu(features, labels, 2, other_share=0.8, ridge=1.0)
    np.testing.assert_allclose(found.assignments[labels == -1, 2], 1, atol=1e-6)


def test_at_least_lets_a_wrong_seed_match_go():
    features = np.repeat(np.eye(3), 20, axis=0)
    labels = np.full(60, -1)
    labels[:10], labels[20:30], labels[39] = 0, 1, 0
    settings = {"other_share": 0.33, "ridge": 0.1}
    assert solve_pu(features, labels, 2, **settings).assignments[39].argmax() == 0
    assert solve_pu(features, labels, 2, at_least=[9, 9], **settings).assignments[39].argmax() == 1


def test_infeasible_constraints_say_what_would_do():
    features, labels = problem(0)
    with pytest.raises(InputError, match=r"p = 0.9 is infeasible.*8 of 40.*0 to 0.8"):
        solve_pu(features, labels, 2, other_share=0.9, ridge=1.0)
    with pytest.raises(InputError, match="infeasible"):
        solve_pu(features, labels, 2, other_share=0.5, ridge=1.0, at_least=[5, 1])


def test_features_that_are_all_zero_are_solved():
    found = solve_pu(np.zeros((4, 2)), np.array([0, -1, -1, -1]), 1, other_share=0, ridge=1, intercept=False)
    np.testing.assert_allclose(found.assignments, [[1, 0], [0.5, 0.5], [0.5, 0.5], [0.5, 0.5]])


def test_memory_is_linear_in_the_rows():
    features, labels = problem(0, rows=20_000)
    solve_pu(features[:40], labels[:40], 2, other_share=0.5, ridge=1.0)
    tracemalloc.start()
    solve_pu(features, labels, 2, other_share=0.5, ridge=2000.0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1000 * len(labels)
