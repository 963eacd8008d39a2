"""Grave's (2014, section 3.2) sparse features of a mention: its words, its neighbours and its ancestors."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from seedner.features.patterns import contexts, plain
from seedner.features.syntax import ROOT, Parse
from seedner.text.tokens import Corpus, Indices


def mention_cues(
    corpus: Corpus, mentions: Indices, parsed: Parse | None, window: int, ancestors: int
) -> Iterator[set[str]]:
    """Each mention's features. Windows and ancestors come in every length from one up."""
    for (first, last), (left, right) in zip(
        mentions.tolist(), contexts(corpus, mentions, window), strict=True
    ):
        cues = {f"word {plain(word)}" for word in corpus.words[first:last]}
        cues.update(" ".join(["left", *left[start:]]) for start in range(len(left)))
        cues.update(" ".join(["right", *right[: end + 1]]) for end in range(len(right)))
        if parsed:
            token = max(token for token in range(first, last) if not first <= parsed.heads[token] < last)
            path = "up"
            for _ in range(ancestors):
                if parsed.heads[token] == ROOT:
                    break
                path += f" {parsed.roles[token]} {plain(corpus.words[parsed.heads[token]])}"
                cues.add(path)
                token = parsed.heads[token]
        yield cues


def repeated_cues(cues: Iterator[set[str]]) -> list[str]:
    """The features of more than one mention, sorted: no other can carry a label from one to the next."""
    return sorted(cue for cue, count in Counter(cue for own in cues for cue in own).items() if count > 1)


def cue_matrix(cues: Iterator[set[str]], vocabulary: Sequence[str]) -> sparse.csr_array:
    """(M, V) ones where a mention has a feature."""
    numbers = {cue: number for number, cue in enumerate(vocabulary)}
    columns: list[int] = []
    bounds = [0]
    for own in cues:
        columns += sorted(numbers[cue] for cue in own if cue in numbers)
        bounds.append(len(columns))
    entries = (np.ones(len(columns), np.float32), np.array(columns, np.int32), np.array(bounds, np.int32))
    return sparse.csr_array(entries, (len(bounds) - 1, len(vocabulary)))
