"""From the user's documents and seeds to a model, by any method."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from seedner.errors import InputError, some
from seedner.methods.scanning import Scan, scan_corpus
from seedner.methods.seeding import (
    Seeds,
    distinct_seeds,
    list_seeds,
    seed_entries,
    unify_labels,
    with_answers,
)
from seedner.methods.task import Learned, Task
from seedner.model.cache import Input, opened, read_input, write_input, write_survey
from seedner.model.edits import Edits
from seedner.model.folder import CENSUS, ENCODED, INPUT, SURVEY, Folder, check_destination, locked
from seedner.model.lexicon import Entry, Lookup, learned_score
from seedner.model.model import Model
from seedner.model.storage import read_edits
from seedner.model.tagger import Tagging
from seedner.progress import Progress, silent
from seedner.records import OTHER, Document, DocumentLike
from seedner.report.quotes import quote_names
from seedner.scale.census import with_census
from seedner.settings import Method, Settings
from seedner.text.documents import bare_mentions, corpus_of
from seedner.text.matching import Matcher, name_key, tidy_name
from seedner.text.names import given_mentions as find_given
from seedner.text.tokens import Corpus, Indices, tokenise

_ENCODED = "seedner.methods.encoded"


def learn(
    documents: DocumentLike | Iterable[DocumentLike],
    seeds: Seeds,
    *,
    method: Method = Settings.method,
    given_mentions: bool = Settings.given_mentions,
    encoder: str | os.PathLike[str] | None = Settings.encoder,
    random_state: int = Settings.random_state,
    options: Mapping[str, Any] | None = None,
    previous: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> Model:
    """Learn a lexicon and a tagger from unlabelled documents and a few names a label.

    `documents` are strings, records with a "text", or `Document`s, and `seeds` map each label to its names
    or come from `read_seeds`. With `given_mentions`, only the documents' own spans are candidates; their
    labels are never read. `options` are the method's own settings. Remarks are in the model's `notes`.
    If the folder `previous` holds a model, its edits and answers are kept and learned from.
    """
    settings = Settings(
        method=method,
        given_mentions=given_mentions,
        encoder=None if encoder is None else os.fspath(encoder),
        random_state=random_state,
        options=dict(options or {}),
    )
    listed = list_seeds(seeds)
    edits = Edits() if previous is None else _edits_in(Path(previous))
    with scan_corpus(documents, listed, settings, progress) as scan:
        corpus, given = _corpus(scan.documents, given_mentions)
        source = Input(corpus.texts, listed, given)
        return _fit(source, corpus, edits, settings, progress, {INPUT: write_input(source)}, scan)


def relearn(model: Model, progress: Progress = silent) -> Model:
    """Learn again from the model's working cache, with all its edits and answers."""
    source = read_input(model.cache)
    cache = {name: model.cache[name] for name in (INPUT, CENSUS) if name in model.cache}
    if model.settings.method == "auto":
        with opened(model.cache, ENCODED) as data:
            cache[ENCODED] = data
    return _fit(source, tokenise(source.texts), model.edits, model.settings, progress, cache)


def _edits_in(path: Path) -> Edits:
    if check_destination(path) is None:
        return Edits()
    with locked(path):
        return read_edits(Folder(path))


def _fit(
    source: Input,
    corpus: Corpus,
    edits: Edits,
    settings: Settings,
    progress: Progress,
    cache: dict[str, bytes],
    scan: Scan | None = None,
) -> Model:
    """Without a `scan`, the whole corpus's counts come from the cache."""
    notes: list[str] = []
    seeds = unify_labels(source.seeds, notes)
    labels = sorted({seed.label for seed in seeds} - {OTHER})
    seeds, answers = with_answers(seeds, edits, labels, notes)
    listed = [*seeds, *answers]
    lookup = Lookup([Entry(seed.name, seed.label, 1.0, 0, "seed") for seed in listed], labels)
    kept = distinct_seeds(listed, lookup, notes)
    distinct = [listed[row] for row in kept]

    mentions, rows = lookup.match(corpus, source.given)
    known = lookup.label(mentions, rows)
    notes += _check_occurrences(known, labels, settings)
    entries = seed_entries(distinct, [lookup.matcher.firsts[row] for row in kept], corpus, mentions, rows)

    # Imported here, so that a method's heavy libraries load only when it is used.
    method = import_module(f"seedner.methods.{settings.method}")
    task = Task(corpus, distinct, labels, known.mentions, known.labels, source.given, settings, progress)
    encoded = import_module(_ENCODED).read_encoded(cache, corpus.texts) if ENCODED in cache else None
    learned: Learned = method.learn(replace(task, encoded=encoded, answered=len(answers)))
    if learned.encoded is not None and encoded is None:
        cache[ENCODED] = import_module(_ENCODED).write_encoded(learned.encoded)
    if learned.survey is not None:
        cache[SURVEY] = write_survey(learned.survey)

    entries += _new_entries(learned.names, lookup.matcher)
    if scan and (census := scan.census(entries, labels, learned)):
        cache[CENSUS] = census
    if CENSUS in cache:
        with opened(cache, CENSUS) as census:
            entries = with_census(entries, census)
    order = {label: number for number, label in enumerate([*labels, OTHER])}
    entries.sort(key=lambda entry: order[entry.label])
    embeddings, answered = learned.embeddings, edits.entries(labels)
    model = Model(
        labels,
        entries,
        learned.tagger,
        settings,
        [*notes, *learned.notes],
        learned.rules,
        _short_forms(learned.short_forms, entries),
        None if embeddings is None else lambda: embeddings,
        learned.fast,
        learned.rounds,
        {name: label for name, label in learned.doubted.items() if name_key(name) not in answered},
        lessons=edits.lessons,
        cache=cache,
    ).under(edits)
    return replace(model, quotes=quote_names(labels, model.lexicon, corpus))


def _corpus(read: Sequence[Document], given_mentions: bool) -> tuple[Corpus, Indices | None]:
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


def _check_occurrences(known: Tagging, labels: Sequence[str], settings: Settings) -> list[str]:
    """Notes on the labels whose seeds never occur. If that is all of them, there is nothing to learn from."""
    occurring = set(known.labels.tolist())
    absent = [label for number, label in enumerate(labels) if number not in occurring]
    where = "among the given mentions" if settings.given_mentions else "in the corpus"
    if absent == labels and settings.method != "match":
        raise InputError(
            f"no seed occurs {where} under a single label; give names as the documents spell them, "
            "or add documents"
        )
    return (
        [f"no seed of {some(absent, 20)} occurs {where}, so there is nothing to learn from"] if absent else []
    )


def _new_entries(names: Iterable[Entry], seeds: Matcher) -> list[Entry]:
    """As they will be read back, so that a saved model tags exactly as this one does."""
    return [
        Entry(tidy_name(entry.name), entry.label, learned_score(entry.score), int(entry.count))
        for entry in names
        if seeds.lookup(entry.name) is None and tidy_name(entry.name)
    ]


def _short_forms(found: Mapping[str, str], entries: Sequence[Entry]) -> dict[str, str]:
    """Under the lexicon's own spellings."""
    full_names = {name_key(short): tidy_name(full) for short, full in found.items()}
    keyed = ((entry.name, name_key(entry.name)) for entry in entries) if found else ()
    return {name: full_names[key] for name, key in keyed if key in full_names}
