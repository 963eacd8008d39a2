"""From the user's documents and seeds to a model, by any method."""

from collections import Counter
from collections.abc import Iterable, Mapping
from importlib import import_module
from typing import Any

import numpy as np

from seedner.methods.task import Learned, Task
from seedner.model.lexicon import Entry
from seedner.model.model import Model
from seedner.progress import Progress, silent
from seedner.records import OTHER, DocumentLike, Seed, as_documents
from seedner.settings import Method, Settings
from seedner.text.matching import Matcher, name_key
from seedner.text.names import given_mentions as find_given
from seedner.text.tokens import tokenise


def learn(
    documents: DocumentLike | Iterable[DocumentLike],
    seeds: Mapping[str, Iterable[str]],
    *,
    method: Method = Settings.method,
    given_mentions: bool = Settings.given_mentions,
    encoder: str | None = Settings.encoder,
    random_state: int = Settings.random_state,
    options: Mapping[str, Any] | None = None,
    progress: Progress = silent,
) -> Model:
    """Learn a lexicon and a tagger from unlabelled documents and a few names a label."""
    settings = Settings(method=method, given_mentions=given_mentions, encoder=encoder, random_state=random_state, options=dict(options or {}))
    listed = [Seed(name, label) for label, names in seeds.items() for name in names]
    labels = sorted({seed.label for seed in listed} - {OTHER})
    read = list(as_documents(documents))
    corpus = tokenise([document.text for document in read])
    matcher = Matcher(seed.name for seed in listed)
    given = find_given(corpus, read) if given_mentions else None
    if given is None:
        mentions, rows = matcher.find(corpus)
    else:
        looked_up = [matcher.lookup(text) for text in corpus.spell(given)]
        mentions = given[[row is not None for row in looked_up]]
        rows = np.array([row for row in looked_up if row is not None], np.int64)
    numbers = np.array([[*labels, OTHER].index(seed.label) for seed in listed])
    task = Task(corpus, listed, labels, mentions, numbers[rows], given, settings, progress)
    # Imported here, so that a method's heavy libraries load only when it is used.
    learned: Learned = Learned() if method == "match" else import_module(f"seedner.methods.{method}").learn(task)
    counts = Counter(rows.tolist())
    lexicon = [Entry(seed.name, seed.label, 1.0, counts[row], "seed") for row, seed in enumerate(listed)]
    keys = {name_key(seed.name) for seed in listed}
    lexicon += [entry for entry in learned.names if name_key(entry.name) not in keys]
    return Model(labels, lexicon, learned.tagger, settings, learned.notes)
