"""Grave's (2014, section 3.2) sparse features of a mention: its words, its neighbours and its ancestors."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from seedner.arrays import Indices
from seedner.methods.grave.syntax import ROOT, Parse
from seedner.rules.patterns import contexts, plain
from seedner.text.tokens import Corpus


def mention_features(
    corpus: Corpus, mentions: Indices, parsed: Parse | None, window: int, ancestors: int
) -> Iterator[set[str]]:
    """Each mention's features. Windows and ancestors come in every length from one up."""
    for (first, last), (left, right) in zip(
        mentions.tolist(), contexts(corpus, mentions, window), strict=True
    ):
        features = {f"word {plain(word)}" for word in corpus.words[first:last]}
        features.update(" ".join(["left", *left[start:]]) for start in range(len(left)))
        features.update(" ".join(["right", *right[: end + 1]]) for end in range(len(right)))
        if parsed:
            token = max(token for token in range(first, last) if not first <= parsed.heads[token] < last)
            path = "up"
            for _ in range(ancestors):
                if parsed.heads[token] == ROOT:
                    break
                path += f" {parsed.roles[token]} {plain(corpus.words[parsed.heads[token]])}"
                features.add(path)
                token = parsed.heads[token]
        yield features


def repeated_features(features: Iterator[set[str]]) -> list[str]:
    """The features of more than one mention, sorted: no other can carry a label from one to the next."""
    return sorted(
        feature
        for feature, count in Counter(feature for own in features for feature in own).items()
        if count > 1
    )


def feature_matrix(features: Iterator[set[str]], vocabulary: Sequence[str]) -> sparse.csr_array:
    """(M, V) ones where a mention has a feature."""
    numbers = {feature: number for number, feature in enumerate(vocabulary)}
    columns: list[int] = []
    bounds = [0]
    for own in features:
        columns += sorted(numbers[feature] for feature in own if feature in numbers)
        bounds.append(len(columns))
    entries = (np.ones(len(columns), np.float32), np.array(columns, np.int32), np.array(bounds, np.int32))
    return sparse.csr_array(entries, (len(bounds) - 1, len(vocabulary)))
