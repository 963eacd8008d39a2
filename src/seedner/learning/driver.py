"""From the user's documents and seeds to a model, by any method."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from seedner.api import Model
from seedner.arrays import Indices
from seedner.encoder.references import without_paths
from seedner.errors import InputError, some
from seedner.learning.corpus_counts import sum_counts, with_corpus_counts
from seedner.learning.given_patterns import (
    Patterns,
    list_patterns,
    outside_patterns,
    pattern_labels,
    with_patterns,
)
from seedner.learning.large_corpus import Scan, scan_corpus
from seedner.learning.seeds import (
    Seeds,
    count_entries,
    distinct_seeds,
    list_seeds,
    overruled_seeds,
    seed_aliases,
    unify_labels,
)
from seedner.methods.catalogue import Learner, find_learner
from seedner.methods.task import Learned, Task
from seedner.model.decisions import Record
from seedner.model.folder import CORPUS_COUNTS, INPUT, Folder, check_destination, locked
from seedner.model.lexicon import Entry, Lookup, case_key, learned_score
from seedner.model.listing import Listing
from seedner.model.precedence import is_typed, resolve
from seedner.model.short_forms import sure_short_forms
from seedner.model.storage import earlier_listing, read_ledger
from seedner.model.working_cache import Cache, TrainingInput, opened, read_input, write_input
from seedner.progress import Progress, silent
from seedner.records import OTHER, Document, DocumentLike, Seed
from seedner.report.quotes import quote_names
from seedner.settings import Method, Settings
from seedner.text.documents import bare_mentions, corpus_of
from seedner.text.matching import name_key, tidy_name
from seedner.text.names import given_mentions as find_given
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus, tokenise


@dataclass(frozen=True)
class Past:
    """What an earlier model leaves to this one."""

    record: Record
    lexicon: Sequence[Entry]
    """As it was learned."""


def learn(
    documents: DocumentLike | Iterable[DocumentLike],
    seeds: Seeds = (),
    *,
    patterns: Patterns | None = None,
    method: Method = Settings.method,
    given_mentions: bool = Settings.given_mentions,
    encoder: str | os.PathLike[str] | None = Settings.encoder,
    language: str | None = Settings.language,
    random_state: int = Settings.random_state,
    options: Mapping[str, Any] | None = None,
    previous: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> Model:
    """Learn a lexicon and a tagger from unlabelled documents and a few names a label.

    `documents` are strings, records with a "text", or `Document`s, and `seeds` map each label to its names
    or come from `read_seeds`. With `given_mentions`, only the documents' own spans are candidates; their
    labels are never read. `options` are the method's own settings. Remarks are in the model's `notes`.
    `patterns` map labels to regular expressions, which find spans by themselves.
    If the folder `previous` holds a model, its edits and answers are kept and learned from.
    """
    settings = Settings(
        method=method,
        given_mentions=given_mentions,
        encoder=None if encoder is None else os.fspath(encoder),
        language=language,
        random_state=random_state,
        options=dict(options or {}),
    )
    rules = list_patterns(patterns)
    settings, listed = (
        without_paths(settings),
        list_seeds(seeds, needed=all(r.label.upper() == OTHER for r in rules)),
    )
    past = Past(Record(), ()) if previous is None else _past_in(Path(previous), listed)
    past = replace(past, record=with_patterns(past.record, rules, afresh=True))
    with scan_corpus(documents, listed, find_learner(settings).most_tokens, given_mentions, progress) as scan:
        corpus, given = read_tokens(scan.documents, given_mentions)
        source = TrainingInput(corpus.texts, listed, given, ids=scan.ids)
        return fit(source, corpus, past, settings, progress, {}, scan=scan)


def relearn(model: Model, progress: Progress = silent) -> Model:
    """Learn again from the model's working cache, with all its edits and answers."""
    source = read_input(model.cache)
    cache = {name: model.cache[name] for name in (INPUT, CORPUS_COUNTS) if name in model.cache}
    corpus = tokenise(source.texts)
    past = Past(model.record, model.learned.lexicon)
    return fit(source, corpus, past, model.settings, progress, cache, earlier=model.cache)


def _past_in(path: Path, seeds: Sequence[Seed]) -> Past:
    if check_destination(path) is None:
        return Past(Record(), ())
    with locked(path):
        folder = Folder(path)
        record = read_ledger(folder, sorted({seed.label for seed in seeds})).record
        return Past(record, earlier_listing(folder).lexicon if record.decisions else ())


def fit(
    source: TrainingInput,
    corpus: Corpus,
    past: Past,
    settings: Settings,
    progress: Progress,
    cache: dict[str, bytes],
    *,
    scan: Scan | None = None,
    earlier: Cache | None = None,
) -> Model:
    """Learn from a new corpus's `scan`, the `earlier` cache or both. `cache` gains the new files."""
    notes: list[str] = []
    learner, edits = find_learner(settings), past.record.edits
    seeds = listed = unify_labels(source.seeds, notes)
    seeded = sorted({seed.label for seed in seeds} - {OTHER})
    # To a method, a label that has only patterns is OTHER.
    labels = [*seeded, *pattern_labels(edits, seeded)]
    seeds = distinct_seeds(seeds, labels, notes)
    typed = [Entry(seed.name, seed.label, 1.0, 0, "seed", seed.id) for seed in seeds]
    given = Listing(count_entries(typed, corpus, source.given))
    out, answers = edits.lessons(given, labels)
    notes += overruled_seeds(given, out, edits, labels)
    taught = [seeds[row] for row in sorted(set(range(len(seeds))).difference(out))]
    taught += [Seed(a.name, a.label if a.label in seeded else OTHER, a.id) for a in answers]

    # What was learned of a name before its answer stays underneath, for an undo and for its other case.
    answered = {name_key(answer.name) for answer in answers}
    beneath = [e for e in past.lexicon if answered and e.origin == "learned" and name_key(e.name) in answered]
    entries = [*given.lexicon, *(entry for entry in beneath if entry.label in labels)]
    entries += count_entries(answers, corpus, source.given) if answers else []
    edited = edits.on(Listing(entries), labels)
    lookup = Lookup(edited.lexicon, labels)
    known = lookup.label(*lookup.match(corpus, source.given))
    known = known[is_typed(known)]
    # Where no seed of a label occurs, as when its documents are lost, its remembered names stand in.
    remembered = [e for e in _unlisted(source.remembered.lexicon, entries) if e.label in (*labels, OTHER)]
    unseen = {label for number, label in enumerate(seeded) if number not in known.labels}
    if stand_ins := [e for e in remembered if e.label in unseen and name_key(e.name) not in edits.closed]:
        standing = Lookup(stand_ins, labels)
        known = resolve(known + standing.label(*standing.match(corpus, source.given)))
        taught = [*(Seed(entry.name, entry.label) for entry in stand_ins), *taught]
    notes += _check_occurrences(known, seeded, settings, learner)

    numbers = known.labels.clip(max=len(seeded))
    task = Task(corpus, taught, seeded, known.mentions, numbers, source.given, settings, progress)
    task = replace(task, cache=earlier, extended=scan is not None, answered=len(answers))
    learned = learner.learn(task) if seeded else Learned()
    cache |= learned.cache

    names = _unlisted(_new_entries(learned.names, lookup), stand_ins)
    kept = source.remembered.only(_unlisted(remembered, names))
    entries += outside_patterns([*names, *kept.lexicon], corpus, edited.rules, labels)
    if scan:
        cache[INPUT] = write_input(replace(source, remembered=kept))
    if scan and (corpus_counts := scan.corpus_counts(entries, labels, learned, seeded)):
        old_counts = cache.get(CORPUS_COUNTS)
        cache[CORPUS_COUNTS] = sum_counts(old_counts, corpus_counts) if old_counts else corpus_counts
    if CORPUS_COUNTS in cache:
        with opened(cache, CORPUS_COUNTS) as corpus_counts:
            entries = _in_their_own_case(entries, with_corpus_counts(entries, corpus_counts))
    order = {label: number for number, label in enumerate([*labels, OTHER])}
    entries.sort(key=lambda entry: order[entry.label])
    embeddings = learned.embeddings
    model = Model(
        labels,
        entries,
        learned.tagger,
        settings,
        [*notes, *learned.notes],
        learned.rules,
        {
            **kept.short_forms,
            **sure_short_forms(learned.short_forms, entries),
            **seed_aliases(listed, entries),
        },
        None if embeddings is None else lambda: embeddings,
        learned.fast,
        learned.rounds,
        {name: label for name, label in learned.doubted.items() if name_key(name) not in edits.closed},
        lessons=edits.digest(given, labels),
        cache=cache,
        tagger_labels=None if seeded == labels else seeded,
    ).under(past.record)
    return replace(model, quotes=quote_names(labels, model.lexicon, corpus))


def read_tokens(read: Sequence[Document], given_mentions: bool) -> tuple[Corpus, Indices | None]:
    """Tokenise documents to learn from, and find their (M, 2) given mentions if those are wanted."""
    corpus = corpus_of(read)
    if not len(corpus):
        cause = "its documents hold no text" if read else "it holds no documents"
        raise InputError(f"the corpus is empty: {cause}")
    if not given_mentions:
        return corpus, None
    given = find_given(corpus, list(map(bare_mentions, read)))
    if not len(given):
        raise InputError(
            'no document has spans; drop --given-mentions, or give "spans" with a start and an end'
        )
    return corpus, given


def _check_occurrences(
    known: Spans, labels: Sequence[str], settings: Settings, learner: Learner
) -> list[str]:
    """Notes on the labels whose seeds never occur. If that is all of them, there is nothing to learn from."""
    occurring = set(known.labels.tolist())
    absent = [label for number, label in enumerate(labels) if number not in occurring]
    where = "among the given mentions" if settings.given_mentions else "in the corpus"
    if absent and absent == labels and learner.needs_mentions:
        raise InputError(
            f"no seed occurs {where} under a single label; give names as the documents spell them, "
            "or add documents"
        )
    return (
        [f"no seed of {some(absent, 20)} occurs {where}, so there is nothing to learn from"] if absent else []
    )


def _new_entries(names: Iterable[Entry], listed: Lookup) -> list[Entry]:
    """Round and tidy the learned names, so that a saved model tags exactly as this one does."""
    return [
        Entry(tidy_name(entry.name), entry.label, learned_score(entry.score), int(entry.count))
        for entry in names
        if listed.matcher.lookup(entry.name) is None and tidy_name(entry.name)
    ]


def _unlisted(entries: Sequence[Entry], listed: Sequence[Entry]) -> list[Entry]:
    keys = {name_key(entry.name) for entry in listed} if entries else set()
    return [entry for entry in entries if name_key(entry.name) not in keys]


def _in_their_own_case(entries: Sequence[Entry], recounted: list[Entry]) -> list[Entry]:
    """Let no name take a commoner spelling that would make it another name, as "go" would "Go"."""
    for row, entry in enumerate(entries):
        if case_key(recounted[row].name) != case_key(entry.name):
            recounted[row] = replace(recounted[row], name=entry.name)
    return recounted
