"""What a whole archive says of names: how often the listed ones occur, and which the sample never showed."""

import heapq
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import astuple, replace

from seedner.learning.archive import Archive, open_shard
from seedner.model.label_mapping import MappedTagger
from seedner.model.lexicon import Entry, Lookup, learned_score
from seedner.text.matching import Matcher, name_key, tidy_name
from seedner.text.names import count_spellings, usual_spellings
from seedner.text.tokens import Corpus

_LEAST_AGREEMENT = 0.4
"""A new name is listed if the tagger's scores for one label, over all its mentions, average this."""
_DISCOUNT = 0.5
"""The encoder never saw such a name, so it ranks below those that it was sure of."""
_MOST_NEW_NAMES = 200_000


def count_corpus(
    archive: Archive,
    entries: Sequence[Entry],
    labels: Sequence[str],
    tagger: MappedTagger | None,
    sample: Corpus | None,
) -> bytes:
    """Count the `entries`, and any names that `tagger` finds and the `sample` lacks."""
    new = [] if tagger is None or sample is None else _find_new(archive, entries, labels, tagger, sample)
    counted = _count(archive, [*entries, *new])
    totals = (
        (entry, found.score / max(entry.count, found.count))
        for entry, found in zip(counted[len(entries) :], new, strict=True)
    )
    agreed = [
        replace(e, score=learned_score(_DISCOUNT * share)) for e, share in totals if share >= _LEAST_AGREEMENT
    ]
    if len(agreed) < len(new):  # Those that were dropped had hidden the shorter names inside them.
        counted = _count(archive, [*entries, *agreed])
    else:
        counted[len(entries) :] = agreed
    outside = sorted(counted[len(entries) :], key=lambda entry: (-entry.score, -entry.count))
    counts = {entry.name: entry.count for entry in counted[: len(entries)]}
    return json.dumps({"counts": counts, "outside": list(map(astuple, outside))}).encode()


def sum_counts(earlier: bytes, later: bytes) -> bytes:
    """Add to the counts of some documents those that the same names had in earlier ones."""
    old, new = json.loads(earlier), json.loads(later)
    before = {name_key(name): count for name, count in old["counts"].items()}
    before |= {name_key(entry.name): entry.count for entry in (Entry(*row) for row in old["outside"])}
    counts = {name: count + before.get(name_key(name), 0) for name, count in new["counts"].items()}
    return json.dumps(new | {"counts": counts}).encode()


def with_corpus_counts(entries: Sequence[Entry], corpus_counts: bytes) -> list[Entry]:
    """With the whole corpus's counts and spellings, and then the names from outside the sample."""
    saved = json.loads(corpus_counts)
    outside = [Entry(*row) for row in saved["outside"]]
    counts = {name_key(name): (name, count) for name, count in saved["counts"].items()}
    counts |= {name_key(entry.name): (entry.name, entry.count) for entry in outside}
    keys = [name_key(entry.name) for entry in entries]
    found = (counts.get(key, (entry.name, 0)) for key, entry in zip(keys, entries, strict=True))
    known = [
        replace(e, name=name, count=max(count, e.count))
        for e, (name, count) in zip(entries, found, strict=True)
    ]
    listed = set(keys)
    return known + [entry for entry in outside if name_key(entry.name) not in listed]


def relabel_counts(corpus_counts: bytes, relabel: Callable[[list[Entry]], list[Entry]]) -> bytes:
    saved = json.loads(corpus_counts)
    outside = relabel([Entry(*row) for row in saved["outside"]])
    return json.dumps(saved | {"outside": list(map(astuple, outside))}).encode()


def _find_new(
    archive: Archive, entries: Sequence[Entry], labels: Sequence[str], tagger: MappedTagger, sample: Corpus
) -> list[Entry]:
    """Each with the number of times that it was tagged, and the sum of its scores."""
    found: dict[tuple[str, str], Entry] = {}
    shared = (Lookup(entries, labels), tagger, labels, archive.given)
    for own in archive.map("Looking for more names", _tag_shard, shared):
        for entry in own:
            key = (name_key(entry.name), entry.label)
            old = found.get(key)
            found[key] = (
                replace(old, score=old.score + entry.score, count=old.count + entry.count) if old else entry
            )
        if len(found) > 2 * _MOST_NEW_NAMES:
            found = dict(heapq.nlargest(_MOST_NEW_NAMES, found.items(), lambda item: item[1].score))
    best = {key: entry for (key, _), entry in sorted(found.items(), key=lambda item: item[1].score)}
    names = [entry for entry in best.values() if entry.score >= _LEAST_AGREEMENT * entry.count]
    # A name in the sample was judged there, on better evidence.
    matcher = Matcher(entry.name for entry in names)
    seen = set(matcher.find(sample)[1].tolist())
    return [entry for first, entry in zip(matcher.firsts, names, strict=True) if first not in seen]


def _tag_shard(shared: tuple[Lookup, MappedTagger, Sequence[str], bool], shard: bytes) -> list[Entry]:
    lookup, tagger, labels, given = shared
    corpus, mentions = open_shard(shard, given)
    known = lookup.label(*lookup.match(corpus, mentions), keep_unknown=given)
    if not len(corpus if mentions is None else mentions):
        return []
    found = tagger.classify(corpus, known) if given else tagger.tag(corpus, known)
    found = found[found.labels < len(labels)]
    scores: defaultdict[tuple[str, int], list[float]] = defaultdict(list)
    for text, label, score in zip(
        corpus.spell(found.mentions), found.labels.tolist(), found.scores.tolist(), strict=True
    ):
        scores[tidy_name(text), label].append(score)
    return [
        Entry(name, labels[label], sum(own), len(own))
        for (name, label), own in scores.items()
        if lookup.matcher.lookup(name) is None
    ]


def _count(archive: Archive, entries: Sequence[Entry]) -> list[Entry]:
    """A learned name is not counted inside a longer listed one. A seed is, unless that is a seed too."""
    seeds = [row for row, entry in enumerate(entries) if entry.origin != "learned"]
    matchers = [Matcher(entry.name for entry in entries), Matcher(entries[row].name for row in seeds)]
    spellings: defaultdict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    for own in archive.map("Counting names", _count_shard, (matchers, archive.given)):
        for which, of_matcher in enumerate(own):
            for first, counts in of_matcher.items():
                spellings[which, first].update(counts)
    keys = [(0, first) for first in matchers[0].firsts]
    for row, first in zip(seeds, matchers[1].firsts, strict=True):
        keys[row] = (1, first)
    counted = []
    for entry, key in zip(entries, keys, strict=True):
        same = usual_spellings(entry.name, spellings[key])
        if entry.origin == "learned":  # "Ensure" may be a name where "ensure" is far commoner.
            same = (text for text in same if text.islower() == entry.name.islower())
        counted.append(replace(entry, name=next(same, entry.name), count=spellings[key].total()))
    return counted


def _count_shard(shared: tuple[list[Matcher], bool], shard: bytes) -> list[dict[int, Counter[str]]]:
    matchers, given = shared
    corpus, mentions = open_shard(shard, given)
    return [count_spellings(matcher, corpus, mentions) for matcher in matchers]
