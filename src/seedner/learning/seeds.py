"""The user's seeds, checked and tidied, and what the corpus shows of them."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from seedner import limits
from seedner.arrays import Indices
from seedner.errors import InputError, some
from seedner.model.edits import Edits
from seedner.model.lexicon import Entry, Lookup
from seedner.model.listing import Listing
from seedner.records import OTHER, Seed
from seedner.text.matching import Matcher, name_key, tidy_name
from seedner.text.names import count_spellings, usual_spellings
from seedner.text.tokens import TOKEN, Corpus

Seeds = Mapping[str, Iterable[str] | str] | Iterable[Seed]


def list_seeds(seeds: Seeds, *, needed: bool = True) -> list[Seed]:
    """Without stray white space or empty names."""
    listed = list(_listed(seeds))
    if needed and all(seed.label.casefold() == OTHER.casefold() for seed in listed):
        raise InputError(
            f'there are no seeds for any label but {OTHER}; give some, as in {{"DRUG": ["Opdivo"]}}'
        )
    return listed


def unify_labels(listed: list[Seed], notes: list[str]) -> list[Seed]:
    """Without labels that differ only in case."""
    spellings = Counter(seed.label for seed in listed)
    spelled = {OTHER.casefold(): OTHER}
    for label in sorted(spellings, key=lambda label: (-spellings[label], label)):
        if spelled.setdefault(label.casefold(), label) != label:
            notes.append(f"the label {label} was read as {spelled[label.casefold()]}")
    labels = {label: spelled[label.casefold()] for label in spellings}
    if any(label != chosen for label, chosen in labels.items()):
        listed = [replace(seed, label=labels[seed.label]) for seed in listed]
    return listed


def overruled_seeds(seeds: Listing, out: Sequence[int], edits: Edits, labels: Sequence[str]) -> Iterator[str]:
    """Remark on the rows of seeds that the user's decisions put `out`."""
    verdicts = list(edits.verdicts(seeds, edits.entries(labels))) if out else []
    pairs = [(seeds.lexicon[row].name, verdicts[row]) for row in out]
    if overruled := [f"{name} ({answer.label})" for name, answer in pairs if answer]:
        yield f"seeds that your answers overrule: {some(overruled)}; see answers.csv"
    if deleted := [name for name, answer in pairs if answer is None]:
        yield f"seeds that you deleted or corrected: {some(deleted)}; a new row in lexicon.csv restores one"


def _listed(seeds: Seeds) -> Iterator[Seed]:
    if isinstance(seeds, str | bytes | os.PathLike) or not isinstance(seeds, Iterable):
        raise InputError(
            "seeds are a mapping from labels to names; read a file with seedner.read_seeds(path)"
        )
    if isinstance(seeds, Mapping):
        seeds = [
            Seed(name, label)
            for label, names in seeds.items()
            for name in (names if isinstance(names, Iterable) and not isinstance(names, str) else [names])
        ]
    for seed in seeds:
        if not (isinstance(seed, Seed) and isinstance(seed.name, str) and isinstance(seed.label, str)):
            raise InputError(f"{seed!r:.80} is not a name with a label, both strings")
        name, label = tidy_name(seed.name), tidy_name(seed.label)
        if len(name) > limits.NAME_CHARACTERS:
            raise InputError(
                f"the seed {name[:40]!r}... is past the limit of {limits.NAME_CHARACTERS:,} characters"
            )
        if not label:
            raise InputError(f"the seed {name!r} has an empty label")
        if name[:1].isalnum() or TOKEN.search(name):
            yield seed if (name, label) == (seed.name, seed.label) else replace(seed, name=name, label=label)


def distinct_seeds(seeds: Sequence[Seed], labels: Sequence[str], notes: list[str]) -> list[Seed]:
    """Of the spellings of a name under one label, keep the first with an ID, or the first."""
    lookup = Lookup([Entry(seed.name, seed.label, 1.0, 0, "seed") for seed in seeds], labels)
    kept: dict[tuple[int, str], Seed] = {}
    undecided: dict[int, dict[str, str]] = {}
    clashing = []
    for first, seed, label in zip(lookup.matcher.firsts, seeds, lookup.settled_labels(), strict=True):
        earlier = kept.setdefault((first, seed.label), seed)
        if earlier.id is None and seed.id is not None:
            kept[first, seed.label] = seed
        elif seed.id not in (None, earlier.id):
            clashing.append(seed.name)
        if seed.name.islower() and not kept[first, seed.label].name.islower():  # Then it holds in any case.
            kept[first, seed.label] = replace(kept[first, seed.label], name=seed.name)
        if label is None:
            undecided.setdefault(first, {})[seed.label] = seed.name
    if clashing:
        notes.append(f"listed with several IDs, of which the first is used: {some(dict.fromkeys(clashing))}")
    if undecided:
        shown = (f"{min(both.values())} ({' and '.join(sorted(both))})" for both in undecided.values())
        notes.append(f"under more than one label, so left to context: {some(sorted(shown), 10)}")
    return list(kept.values())


def seed_aliases(seeds: Sequence[Seed], entries: Sequence[Entry]) -> dict[str, str]:
    """Map entries to the names that they stand for: as an alias, or as a later seed with the same ID.

    A name that is given for two things stands for neither.
    """
    firsts = {(seed.label, seed.id): seed.name for seed in reversed(seeds) if seed.id and not seed.alias_of}
    fulls = [firsts.get((seed.label, seed.id or "")) or seed.alias_of or seed.name for seed in seeds]
    if all(full == seed.name for seed, full in zip(seeds, fulls, strict=True)):
        return {}
    meanings: dict[tuple[str, str], dict[str, str]] = {}
    for seed, full in zip(seeds, fulls, strict=True):
        meanings.setdefault((name_key(seed.name), seed.label), {}).setdefault(name_key(full), full)
    return {
        entry.name: tidy_name(*own.values())
        for entry in entries
        if entry.origin == "seed"
        and len(own := meanings.get((key := name_key(entry.name), entry.label), {})) == 1
        and key not in own
    }


def count_entries(entries: Sequence[Entry], corpus: Corpus, given: Indices | None) -> list[Entry]:
    """Give each name that the user typed its count and its commonest spelling."""
    matcher = Matcher(entry.name for entry in entries)
    spellings, counted = count_spellings(matcher, corpus, given), []
    cases = Counter(
        first for first, _ in {(f, e.name.islower()) for f, e in zip(matcher.firsts, entries, strict=True)}
    )
    for first, entry in zip(matcher.firsts, entries, strict=True):
        if own := spellings.get(first):
            # A typed capital stays. A seed in lower case may take one, unless both are listed.
            free = entry.origin == "seed" and entry.name.islower() and cases[first] == 1
            alike = Counter({t: n for t, n in own.items() if free or t.islower() == entry.name.islower()})
            name = next(usual_spellings(entry.name, alike), entry.name)
            count = (own if cases[first] == 1 else alike).total()
            entry = replace(entry, name=name, count=count, any_case=free and not name.islower())
        counted.append(entry)
    return counted
