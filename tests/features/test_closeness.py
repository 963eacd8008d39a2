import numpy as np

from seedner.features.closeness import Closeness, Likeness


def test_a_pool_name_is_never_compared_with_itself():
    similarities = np.array(
        [[1, 0.2, -0.4, 0.5], [0.2, 1, 0.6, 0.1], [-0.4, 0.6, 1, 0.3], [0.5, 0.1, 0.3, 1]]
    )
    closeness = Closeness(4, 2)
    for pool, members in ((0, [0]), (1, [3]), (0, [2, 1]), (1, [])):
        closeness.add(pool, similarities[:, members], np.array(members, np.int64))
    wanted = [[-0.1, 0.5, 0.2, 0.5], [0.4, 0.1, 0.6, 0.1], [0.1, 0.3, 0.6, 0.3], [0.3, 0, 0.5, 0]]
    np.testing.assert_allclose(closeness.features(), wanted, atol=1e-12)


def test_likeness_is_edit_similarity_and_then_cosine():
    likeness = Likeness(["kitten"], np.array([[0.6, 0.8]]), 1)
    likeness.add(0, ["sitting", "mitten"], np.eye(2))
    np.testing.assert_allclose(likeness.features(), [[(4 / 7 + 5 / 6) / 2, 5 / 6, 0.7, 0.8]], rtol=1e-6)
