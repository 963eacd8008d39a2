import numpy as np
import pytest
import torch
from torch.nn.functional import logsigmoid

from seedner.errors import InputError
from seedner.methods.emboot.embeddings import Embeddings, ascend, draw_batch, unseen_patterns
from seedner.methods.emboot.simd import padded_rows

NAMES, ROWS, NEGATIVES = 6, 15, 7
PAIRS = np.array([[0, 6], [0, 7], [1, 7], [3, 14], [5, 9]], np.int32)
UNSEEN = unseen_patterns(PAIRS, NAMES, ROWS)
POOLS = [[0, 1, 6, 7], [], [2], [3, 4, 13]]
MEMBERS = np.array([row for pool in POOLS for row in pool], np.int32)
BOUNDS = np.cumsum([0, *map(len, POOLS)])


def random_vectors(dimensions, scale=1.0):
    vectors = padded_rows(ROWS, dimensions)
    vectors[:, :dimensions] = scale * np.random.default_rng(0).normal(size=(ROWS, dimensions))
    return vectors


def step(vectors, batch):
    moved = vectors.copy()
    ascend(moved, batch, 0.5)
    return (moved - vectors) / 0.5


def autograd(objective, vectors):
    tensor = torch.tensor(vectors, dtype=torch.float64, requires_grad=True)
    objective(tensor).backward()
    return tensor.grad.numpy()


@pytest.mark.parametrize(("dimensions", "scale"), [(15, 0.5), (3, 1.0), (40, 0.3), (15, 4.0)])
def test_a_step_is_autograds_gradient_of_its_batch(dimensions, scale):
    vectors = random_vectors(dimensions, scale)
    batch = draw_batch(PAIRS, UNSEEN, MEMBERS, BOUNDS, NEGATIVES, 1)
    anchors, partners, weights = map(torch.from_numpy, batch)

    def objective(v):
        dots = (v[anchors.long(), None] * v[partners.long()]).sum(-1)
        return (weights.abs() * logsigmoid(weights.sign() * dots)).sum()

    np.testing.assert_allclose(step(vectors, batch), autograd(objective, vectors), atol=2e-5)


def test_the_mean_step_is_the_gradient_of_equations_1_to_4():
    def objective(v):
        names, patterns = v[PAIRS[:, 0].tolist()], v[PAIRS[:, 1].tolist()]
        unseen = [[p for p in range(NAMES, ROWS) if [n, p] not in PAIRS.tolist()] for n in PAIRS[:, 0]]
        means = [logsigmoid(-v[rows] @ name).mean() for name, rows in zip(names, unseen, strict=True)]
        negative = NEGATIVES * torch.stack(means)
        skip_gram = (logsigmoid((names * patterns).sum(1)) + negative).mean()
        attract = [logsigmoid(v[a] @ v[b]) for pool in POOLS for a in pool for b in pool if a != b]
        repel = [logsigmoid(-v[a] @ v[b]) for p in POOLS for q in POOLS if p is not q for a in p for b in q]
        return skip_gram + torch.stack(attract).mean() + torch.stack(repel).mean()

    vectors = random_vectors(15, 0.5)
    keys = np.random.default_rng(0).integers(1 << 32, size=20_000)
    steps = [step(vectors, draw_batch(PAIRS, UNSEEN, MEMBERS, BOUNDS, NEGATIVES, key)) for key in keys]
    np.testing.assert_allclose(np.mean(steps, axis=0), autograd(objective, vectors), atol=6e-3)


def test_negatives_are_all_the_patterns_that_a_name_lacks_and_no_others():
    links = np.random.default_rng(0).random((30, 20)) < np.linspace(0.05, 1, 30)[:, None]
    pairs = np.random.default_rng(1).permutation(np.argwhere(links) + np.array([0, 30])).astype(np.int32)
    batch = draw_batch(pairs, unseen_patterns(pairs, 30, 50), MEMBERS[:0], BOUNDS[:1], 400, 1)
    for name, partners, weights in zip(*batch, strict=True):
        assert set(partners[weights < 0] - 30) == set(np.flatnonzero(~links[name]))


def trained(random_state, pools=()):
    """Names 0 to 19 share 20 patterns, and names 20 to 39 share 20 others."""
    pairs = np.array([(n, p) for n in range(40) for p in range(40) if n // 20 == p // 20 and (n + p) % 3])
    settings = {"dimensions": 15, "negatives": 5, "batch_size": 64, "rate": 1.0}
    embeddings = Embeddings(pairs, 40, 40, random_state=random_state, **settings)
    assert 0.6 < np.abs(embeddings.vectors).max() <= np.sqrt(6 / 15)
    embeddings.train(100, pools)
    return embeddings.vectors


def test_names_that_share_patterns_end_up_close():
    names = trained(0)[:40]
    names = names / np.linalg.norm(names, axis=1, keepdims=True)
    assert (names[:20] @ names[:20].T).min() > (names[:20] @ names[20:].T).max()


def test_pools_pull_together_and_push_apart():
    free, pooled = trained(0), trained(0, [np.array([0, 20]), np.array([1, 21])])
    assert pooled[0] @ pooled[20] > free[0] @ free[20] + 1
    assert pooled[0] @ pooled[1] < free[0] @ free[1] - 1


def test_the_random_state_fixes_the_result():
    assert np.array_equal(trained(1), trained(1))
    assert not np.array_equal(trained(1), trained(2))


@pytest.mark.parametrize(("names", "patterns"), [(1, 1), (1, 600), (600, 1), (20, 26), (3, 0)])
def test_a_small_or_lopsided_corpus_does_not_diverge(names, patterns):
    pairs = np.argwhere(np.ones((names, patterns)))
    embeddings = Embeddings(
        pairs, names, patterns, dimensions=15, negatives=40, batch_size=512, rate=1, random_state=0
    )
    embeddings.train(300, [np.array([0, 1])])
    assert np.abs(embeddings.vectors).max() < 20


def test_too_high_a_rate_is_reported():
    pairs = np.argwhere(np.ones((30, 30)))
    embeddings = Embeddings(
        pairs, 30, 30, dimensions=15, negatives=40, batch_size=512, rate=1e4, random_state=0
    )
    with pytest.raises(InputError, match="lower the setting rate"):
        embeddings.train(50)
