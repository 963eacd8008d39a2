"""A short list of rules that labels unlisted names as the accurate tagger does."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from seedner.arrays import Floats, Indices
from seedner.records import OTHER
from seedner.rules.decision_list import Rule
from seedner.rules.patterns import Context, Pattern, contexts, cut, find_matches
from seedner.rules.set_cover import choose_rules
from seedner.rules.spelling import SpellingTest, propose_tests, qualifiers
from seedner.text.matching import Matcher
from seedner.text.names import Names, group_names, names_by_document
from seedner.text.ranges import rows_of
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus

MOST_RULES = 100
"""For each label."""
_SHAPES = [(1, 0), (0, 1), (2, 0), (0, 2), (1, 1), (3, 0), (0, 3)]
_LEAST_NAMES, _LEAST_WORDS = 3, 6
"""A pattern must match so many different names of one label. With fewer it only repeats the lexicon."""
_SIDES = {"starts with": 1, "ends with": 2}
_LEAST_GAINS = 1.2, 3.0
"""How many names a rule must mend, in a small corpus and in a large one."""
_LISTED_WORTH = 0.15


def learn_rules(
    corpus: Corpus, candidates: Indices, tagged: Spans, listed: Iterable[str], labels: Sequence[str]
) -> list[Rule]:
    """Rules for (M, 2) candidates, by label and best first. `listed` are the lexicon's names."""
    if not len(candidates):
        return []
    tagged = tagged[np.lexsort(tagged.mentions.T[::-1])]
    truth = np.append(tagged.labels, len(labels))[rows_of(candidates, tagged.mentions)]
    names, groups = group_names(corpus, candidates), names_by_document(corpus, candidates)[1]
    proposals = _propose(corpus, names, groups, truth, len(labels) + 1)
    counts = _weigh(names, groups, truth, Matcher(listed), len(labels))
    least_gain = float(np.clip(counts[:, :-1].sum() / 600, *_LEAST_GAINS))
    chosen = choose_rules(
        proposals.links, proposals.pairs[:, 0], counts, most=MOST_RULES, least_gain=least_gain
    )
    chosen.sort(key=lambda rule: (rule[1], -rule[2]))

    patterns = [proposals.pattern(row) for row, _, _ in chosen]
    hits = find_matches(corpus, candidates, patterns)
    rules = []
    for position, (pattern, (_, label, weight)) in enumerate(zip(patterns, chosen, strict=True)):
        rows = hits[hits[:, 1] == position, 0]
        if len(right := rows[truth[rows] == label]):
            shown = candidates[[right[names.counts[names.of_mention[right]].argmax()]]]
            example = " ".join(
                corpus.spell(shown + np.array([-len(pattern.left), len(pattern.right)]))[0].split()
            )
            rules.append(
                Rule(pattern, [*labels, OTHER][label], min(round(weight, 2), 0.99), len(rows), example)
            )
    return rules


def _weigh(names: Names, groups: Indices, truth: Indices, listed: Matcher, label_count: int) -> Floats:
    """(G, labels + 1) how much each name of each document counts for each label.

    Rules matter where the lexicon is silent. A listed name that is in one document only stands for the
    unlisted names of the next document, so it counts in full.
    """
    counts = np.zeros((groups.max() + 1, label_count + 1))
    np.add.at(counts, (groups, truth), 1)
    of_group = np.zeros(len(counts), np.int64)
    of_group[groups] = names.of_mention
    documents = np.bincount(of_group)
    known = np.array([listed.lookup(name) is not None for name in names.spellings]) & (documents > 1)
    worth = np.where(known, _LISTED_WORTH / np.sqrt(documents), 1)
    return counts * (worth[of_group] / np.sqrt(counts.sum(1)))[:, None]


@dataclass(frozen=True)
class _Proposals:
    """P patterns: each a context or a test, perhaps narrowed by case or shape."""

    bases: Sequence[Context | SpellingTest]
    extras: Sequence[SpellingTest | None]
    pairs: Indices
    """(P, 2) positions in those two."""
    links: sparse.csr_array
    """(P, G) ones where a pattern matches a name of a document."""

    def pattern(self, row: int) -> Pattern:
        base, extra = self.bases[self.pairs[row, 0]], self.extras[self.pairs[row, 1]]
        tests = tuple(test for test in (base, extra) if isinstance(test, SpellingTest))
        return Pattern((), (), tests) if isinstance(base, SpellingTest) else Pattern(base[0], base[1], tests)


def _propose(corpus: Corpus, names: Names, groups: Indices, truth: Indices, classes: int) -> _Proposals:
    bases: dict[Context | SpellingTest, int] = {}
    around = contexts(corpus, names.mentions, max(map(max, _SHAPES)), numbers=True)
    found = [
        (row, bases.setdefault(context, len(bases)))
        for shape in _SHAPES
        for row, context in cut(around, *shape)
    ]
    context_count = len(bases)
    texts: dict[str, int] = {}
    of_mention = np.array([texts.setdefault(text, len(texts)) for text in corpus.spell(names.mentions)])
    tests = [
        (row, bases.setdefault(t, len(bases))) for row, text in enumerate(texts) for t in propose_tests(text)
    ]
    matches = _ones(found, (len(groups), len(bases))) + _ones(tests, (len(texts), len(bases)))[of_mention]
    rows, columns = np.array(matches.nonzero(), np.int64)
    common = np.bincount(columns)[columns] >= _LEAST_NAMES
    rows, columns = rows[common], columns[common]

    # Each of these is tried alone and with the name's case, and a context with the name's shape too.
    extras: dict[SpellingTest | None, int] = {None: 0}
    own = np.array([[extras.setdefault(t, len(extras)) for t in qualifiers(text)] for text in texts])[
        of_mention
    ]
    keys, shaped = columns * len(extras), columns < context_count
    keys = np.concatenate([keys, keys + own[rows, 0], (keys + own[rows, 1])[shaped]])
    rows = np.concatenate([rows, rows, rows[shaped]])
    distinct, of_hit = np.unique(keys, return_inverse=True)

    # Any few words share some letters by chance, so an affix needs more witnesses, and each a different word.
    witnesses = np.column_stack(
        [names.of_mention, _word_numbers(texts, 0)[of_mention], _word_numbers(texts, -1)[of_mention]]
    )
    sides = np.array([_SIDES.get(base.kind, 0) if isinstance(base, SpellingTest) else 0 for base in bases])
    side = sides[distinct // len(extras)]
    seen = np.sort((of_hit * classes + truth[rows]) << 32 | witnesses[rows, side[of_hit]])
    seen = seen[np.diff(seen, prepend=-1) > 0]
    support = np.bincount(seen >> 32, minlength=len(distinct) * classes).reshape(-1, classes)
    telling = np.array(list(map(_says_something, bases)))[distinct // len(extras)]
    kept = np.flatnonzero(telling & (support.max(1) >= np.where(side > 0, _LEAST_WORDS, _LEAST_NAMES)))
    links = _ones(np.column_stack([of_hit, groups[rows]]), (len(distinct), groups.max() + 1))[kept]
    return _Proposals(
        list(bases), list(extras), np.column_stack(np.divmod(distinct[kept], len(extras))), links
    )


def _says_something(base: Context | SpellingTest) -> bool:
    """Punctuation alone, or a shape such as "Xx Xx", may fit one corpus, but gives a reader no reason."""
    if isinstance(base, SpellingTest):
        return base.kind != "looks like" or bool(set(base.value) - set("Xx "))
    return any(word[0].isalpha() for word in base[0] + base[1])


def _word_numbers(texts: Iterable[str], position: int) -> Indices:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(text.lower().split()[position], len(numbers)) for text in texts])


def _ones(pairs: Indices | list[tuple[int, int]], shape: tuple[int, int]) -> sparse.csr_array:
    rows, columns = np.array(pairs, np.int64).reshape(-1, 2).T
    return sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape)
