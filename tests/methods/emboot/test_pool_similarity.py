import numpy as np

from seedner.methods.emboot.pool_similarity import NameSimilarity, PoolSimilarity


def test_a_pool_name_is_never_compared_with_itself():
    similarities = np.array(
        [[1, 0.2, -0.4, 0.5], [0.2, 1, 0.6, 0.1], [-0.4, 0.6, 1, 0.3], [0.5, 0.1, 0.3, 1]]
    )
    closeness = PoolSimilarity(4, 2)
    for pool, members in ((0, [0]), (1, [3]), (0, [2, 1]), (1, [])):
        closeness.add(pool, similarities[:, members], np.array(members, np.int64))
    wanted = [[-0.1, 0.5, 0.2, 0.5], [0.4, 0.1, 0.6, 0.1], [0.1, 0.3, 0.6, 0.3], [0.3, 0, 0.5, 0]]
    np.testing.assert_allclose(closeness.features(), wanted, atol=1e-12)


def test_similarity_is_edit_similarity_and_then_cosine():
    similarity = NameSimilarity(["kitten"], np.array([[0.6, 0.8]]), 1)
    similarity.add(0, ["sitting", "mitten"], np.eye(2))
    np.testing.assert_allclose(similarity.features(), [[(4 / 7 + 5 / 6) / 2, 5 / 6, 0.7, 0.8]], rtol=1e-6)
