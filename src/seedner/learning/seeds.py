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
from seedner.records import OTHER, Seed
from seedner.text.matching import Matcher, name_key, tidy_name
from seedner.text.names import count_spellings, usual_spellings
from seedner.text.tokens import TOKEN, Corpus

Seeds = Mapping[str, Iterable[str] | str] | Iterable[Seed]


def list_seeds(seeds: Seeds) -> list[Seed]:
    """Without stray white space or empty names."""
    listed = list(_listed(seeds))
    if all(seed.label.casefold() == OTHER.casefold() for seed in listed):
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


def with_answers(
    seeds: list[Seed], edits: Edits, labels: Sequence[str], notes: list[str]
) -> tuple[list[Seed], list[Seed]]:
    """The seeds that the user has not deleted or answered on since, and the answers as further seeds."""
    answers = edits.entries(labels)
    dropped = edits.deleted_seeds | {key for key, answer in edits.answers.items() if answer.corrected}
    if not answers and not dropped:
        return seeds, []
    kept: list[Seed] = []
    deleted: list[Seed] = []
    overruled = []
    for seed in seeds:
        if (key := name_key(seed.name)) not in answers:
            (deleted if key in dropped else kept).append(seed)
        elif answers[key].label != seed.label:
            overruled.append(f"{seed.name} ({answers[key].label})")
        elif answers[key].id is None:
            answers[key] = replace(answers[key], id=seed.id)
    if overruled:
        notes.append(f"seeds that your answers overrule: {some(overruled)}; see answers.csv")
    if deleted:
        names = some(seed.name for seed in deleted)
        notes.append(
            f"seeds that you deleted or corrected: {names}; add a row to lexicon.csv to have one back"
        )
    return kept, [Seed(entry.name, entry.label, entry.id) for entry in answers.values()]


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
            yield seed if (name, label) == (seed.name, seed.label) else Seed(name, label, seed.id)


def distinct_seeds(seeds: Sequence[Seed], lookup: Lookup, notes: list[str]) -> list[int]:
    """The rows to keep: of the spellings of a name under one label, the first with an ID, or the first."""
    rows: dict[tuple[int, str], int] = {}
    clashing = []
    for row, (first, seed) in enumerate(zip(lookup.matcher.firsts, seeds, strict=True)):
        kept = seeds[rows.setdefault((first, seed.label), row)]
        if kept.id is None and seed.id is not None:
            rows[first, seed.label] = row
        elif seed.id not in (None, kept.id):
            clashing.append(seed.name)
    if clashing:
        notes.append(f"listed with several IDs, of which the first is used: {some(dict.fromkeys(clashing))}")
    labels: dict[int, list[Seed]] = {}
    for ((first, _), row), label in zip(
        rows.items(), map(lookup.settled_labels().__getitem__, rows.values()), strict=True
    ):
        if label is None:
            labels.setdefault(first, []).append(seeds[row])
    if labels:
        shown = (
            f"{min(s.name for s in both)} ({' and '.join(sorted(s.label for s in both))})"
            for both in labels.values()
        )
        notes.append(f"under more than one label, so left to context: {some(sorted(shown), 10)}")
    return list(rows.values())


def seed_entries(seeds: Sequence[Seed], corpus: Corpus, given: Indices | None) -> list[Entry]:
    """Give each seed its count and its commonest spelling."""
    matcher = Matcher(seed.name for seed in seeds)
    spellings, entries = count_spellings(matcher, corpus, given), []
    for first, seed in zip(matcher.firsts, seeds, strict=True):
        own = spellings.get(first)
        name = next(usual_spellings(seed.name, own), seed.name) if own else seed.name
        entries.append(Entry(name, seed.label, 1.0, own.total() if own else 0, "seed", seed.id))
    return entries
