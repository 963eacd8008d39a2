"""The scorer's parts, against plain loops and scikit-learn."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge
from sklearn.neighbors import NearestNeighbors

import seedner
from seedner.arrays import unit_rows
from seedner.methods.auto import bootstrap_features, relations
from seedner.methods.auto.candidates import find_candidates
from seedner.methods.auto.scoring import score_candidates
from seedner.methods.auto.seed_matching import match_seeds
from seedner.methods.auto.type_transfer import embed_labels, shipped_types
from seedner.nn.featurizer import Featurizer
from seedner.text.documents import corpus_of

EXAMPLES = Path(__file__).parents[3] / "examples"
SEEDS = seedner.read_seeds(EXAMPLES / "seeds.yaml")
VECTORS = unit_rows(np.random.default_rng(0).standard_normal((80, 6)).astype(np.float32))


@pytest.fixture(scope="module")
def score():
    corpus, featurizer = (
        corpus_of(list(seedner.read_documents(EXAMPLES / "docs"))[:8]),
        Featurizer.shipped("english"),
    )
    candidates = find_candidates(
        featurizer, featurizer.tokens(corpus, featurizer.encode(corpus)), np.zeros((0, 2), int)
    )

    def run(labels, seeds=SEEDS, answered=0):
        known = match_seeds(candidates, seeds, labels, answered)
        return score_candidates(
            candidates, known, embed_labels(featurizer, labels), shipped_types("english")
        )[-1]

    run.spelled = np.array(corpus.spell(candidates.spans.mentions))
    return run


def test_the_order_of_labels_changes_nothing_and_one_without_seeds_scores_zero(score):
    labels = ["CITY", "COMPANY", "INGREDIENT", "PERSON"]
    forward, backward = score(labels), score(["EMPTY", *labels[::-1]])
    assert forward.max(0).min() > 0.8 and forward.sum(1).max() <= 1.001
    np.testing.assert_allclose(
        backward, np.column_stack([np.zeros(len(forward)), forward[:, ::-1]]), atol=0.01
    )


def test_an_answer_of_other_takes_a_name_out(score):
    labels, rows = ["CITY", "COMPANY", "INGREDIENT", "PERSON"], score.spelled == "Antwerp"
    assert score(labels)[rows, 0].min() > 0.5
    assert score(labels, [*SEEDS, seedner.Seed("Antwerp", "OTHER")], 1)[rows, 0].max() < 0.3


@given(st.sets(st.tuples(st.integers(0, 9), st.integers(1, 4)), min_size=1))
def test_overlaps_are_sorted_into_their_kinds(places):
    spans = sorted((first, first + size) for first, size in places)
    kinds = [
        lambda a, b: b[0] < a[0] and b[1] == a[1],
        lambda a, b: b[0] == a[0] and b[1] > a[1],
        lambda a, b: b[0] > a[0] and b[1] == a[1],
        lambda a, b: b[0] == a[0] and b[1] < a[1],
        lambda a, b: b[0] != a[0] and b[1] != a[1] and b[0] < a[1] and a[0] < b[1],
    ]
    for matrix, kind in zip(relations.overlaps(np.array(spans)), kinds, strict=True):
        assert matrix.toarray().tolist() == [[kind(a, b) for b in spans] for a in spans]


def test_nearest_names_are_scikit_learns_among_the_weightiest():
    rows, cosines = relations.nearest_names(VECTORS, np.arange(80.0)[::-1])
    wanted = NearestNeighbors().fit(VECTORS[:40]).kneighbors(VECTORS, rows.shape[1], return_distance=False)
    assert (rows == wanted).all() and (cosines[:40, 0] == -1).all()


def test_smoothing_is_scikit_learns_ridge():
    generator = np.random.default_rng(1)
    weights, beliefs = generator.random(80), generator.random((80, 2))
    penalty = bootstrap_features._RIDGE * np.cov(VECTORS.T, aweights=weights, bias=True).diagonal().mean()
    wanted = Ridge(penalty * weights.sum()).fit(VECTORS, beliefs, weights).predict(VECTORS)
    np.testing.assert_allclose(bootstrap_features._ridge_fit(VECTORS, weights, beliefs), wanted, atol=1e-4)
