"""Renaming, merging and dropping a model's labels, with no learning."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from seedner.api import Model
from seedner.errors import InputError, some
from seedner.learning.corpus_counts import relabel_counts
from seedner.model.changes import Change, Renaming
from seedner.model.folder import CORPUS_COUNTS, INPUT
from seedner.model.lexicon import Entry, case_key
from seedner.model.listing import Listing
from seedner.model.working_cache import opened, read_input, write_input
from seedner.records import OTHER, Seed
from seedner.rules.decision_list import Rule
from seedner.text.matching import tidy_name

Labelled = TypeVar("Labelled", Entry, Rule, Seed)
Moves = Mapping[str, str | None]
"""What each label, folded, becomes; `None` if it is dropped."""


def with_labels(model: Model, rename: Iterable[tuple[str, str]], drop: Iterable[str]) -> Model:
    """Drop labels, and then rename others in order. A label that is renamed to another merges with it."""
    moves: dict[str, str | None] = {label.casefold(): label for label in model.labels}
    changes: list[Change] = []
    for label in drop:
        moves[old := _existing(label, moves).casefold()] = None
        # A pattern would bring its label back.
        changes += [replace(r, weight=None) for r in model.edits.regex_rules if r.label.casefold() == old]
    for old, new in rename:
        old, new = _existing(old, moves), tidy_name(str(new))
        if new.casefold() in ("", OTHER.casefold()):
            raise InputError(f"a label cannot be renamed to {new!r}; to be rid of {old}, drop it")
        new = next(
            (own for own in moves.values() if own and own != old and own.casefold() == new.casefold()), new
        )
        moves = {key: new if own == old else own for key, own in moves.items()}
        changes.append(Renaming(old, new))
    if not (labels := list(dict.fromkeys(filter(None, moves.values())))):
        raise InputError("that would leave the model with no label")
    moves[OTHER.casefold()] = OTHER
    changed = replace(
        model,
        labels=labels,
        unedited=_moved_listing(model.learned, moves),
        tagger_labels=[moves[label.casefold()] or OTHER for label in model.outputs],
        doubted={name: like for name, label in model.doubted.items() if (like := moves[label.casefold()])},
        cache=_moved_cache(model, moves),
    ).under(model.record.adding_in_memory(changes))
    return changed if model.stale else replace(changed, lessons=changed.edits.digest(changed.learned, labels))


def _existing(label: str, moves: Moves) -> str:
    labels = {own.casefold(): own for own in moves.values() if own}
    if (found := labels.get(str(label).casefold())) is None:
        raise InputError(f"{label!r:.60} is not a label; the model has {some(labels.values(), 20)}")
    return found


def _moved(items: Sequence[Labelled], moves: Moves) -> list[Labelled]:
    return [replace(item, label=label) for item in items if (label := moves.get(item.label.casefold()))]


def _moved_listing(listing: Listing, moves: Moves) -> Listing:
    """Of two names or rules that a merge makes the same, the first stays."""
    entries: dict[tuple[str, str, str], Entry] = {}
    rules: dict[str, Rule] = {}
    for entry in _moved(listing.lexicon, moves):
        entries.setdefault((case_key(entry.name), entry.label, entry.origin), entry)
    for rule in _moved(listing.rules, moves):
        rules.setdefault(rule.key, rule)
    return replace(listing.only(list(entries.values())), rules=list(rules.values()))


def _moved_cache(model: Model, moves: Moves) -> dict[str, bytes]:
    cache = dict(model.cache)
    if INPUT in cache:
        source = read_input(cache)
        seeds, remembered = _moved(source.seeds, moves), _moved_listing(source.remembered, moves)
        cache[INPUT] = write_input(replace(source, seeds=seeds, remembered=remembered))
    if CORPUS_COUNTS in cache:
        with opened(cache, CORPUS_COUNTS) as counts:
            cache[CORPUS_COUNTS] = relabel_counts(counts, partial(_moved, moves=moves))
    return cache
