"""Which patterns match which mentions and names, as sparse matrices."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from seedner.arrays import Indices
from seedner.rules.patterns import Pattern, find_matches
from seedner.text.tokens import Corpus


def match_patterns(corpus: Corpus, mentions: Indices, patterns: Sequence[Pattern]) -> sparse.csr_array:
    """(M, P) ones where a pattern matches a mention."""
    rows, columns = find_matches(corpus, mentions, patterns).astype(np.int32).T
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), (len(mentions), len(patterns)))


def sum_rows(matrix: sparse.csr_array, groups: Indices, group_count: int) -> sparse.csr_array:
    """(groups, P) sums of the rows of an (M, P) matrix, such as those of each name's mentions."""
    ones = np.ones(len(groups), np.float32)
    return sparse.csr_array((ones, (groups, np.arange(len(groups)))), (group_count, len(groups))) @ matrix
