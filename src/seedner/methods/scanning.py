"""Learning in bounded memory: a large corpus is scanned, learned from in an excerpt, and then counted."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib import import_module
from itertools import chain

from seedner.methods.options import parse_options
from seedner.methods.task import Learned
from seedner.model.lexicon import Entry
from seedner.progress import Progress
from seedner.records import Document, DocumentLike, Seed, as_documents
from seedner.scale.archive import Archive
from seedner.scale.census import take_census
from seedner.scale.excerpt import excerpt_of
from seedner.settings import Settings

_EXCERPT_TOKENS = 800_000
"""How much text stays in memory and in the working cache, unless twice the encoder's sample is more."""
_CHARACTERS_PER_TOKEN = 5
_FULL = 0.95
"""A sample that fills this much of its allowance has left something out."""


@dataclass(frozen=True)
class Scan:
    """A corpus, ready to learn from."""

    documents: Sequence[Document]
    """All of them, or an excerpt."""
    archive: Archive | None
    """The whole corpus, if the documents are only an excerpt."""
    sample_tokens: int
    given: bool
    progress: Progress

    def census(self, entries: Sequence[Entry], labels: Sequence[str], learned: Learned) -> bytes | None:
        """What `with_census` adds to the entries, or `None` if the method saw all that there is."""
        sample = learned.encoded.sample.corpus if learned.encoded else None
        if self.archive is not None:
            return take_census(self.archive, entries, labels, learned.fast, sample)
        if sample is None or learned.fast is None or len(sample) < _FULL * self.sample_tokens:
            return None
        with closing(Archive(self.documents, self.given, self.progress)) as archive:
            return take_census(archive, entries, labels, learned.fast, sample)


@contextmanager
def scan_corpus(
    documents: DocumentLike | Iterable[DocumentLike],
    seeds: Iterable[Seed],
    settings: Settings,
    progress: Progress,
) -> Iterator[Scan]:
    """The papers' methods weigh every mention, as published, so they hold the whole corpus."""
    sample_tokens, given = 0, settings.given_mentions
    if settings.method == "auto":
        own = import_module("seedner.methods.auto.settings").AutoSettings
        sample_tokens = parse_options(own, settings.options).most_tokens
    most_tokens = max(_EXCERPT_TOKENS, 2 * sample_tokens)
    unread, read, size = as_documents(documents), [], 0
    for document in unread:
        read.append(document)
        size += len(document.text) + 1
        if size > _CHARACTERS_PER_TOKEN * most_tokens and settings.method in ("auto", "match"):
            break
    else:
        yield Scan(read, None, sample_tokens, given, progress)
        return
    with closing(Archive(chain(read, unread), given, progress)) as archive:
        read.clear()
        excerpt = excerpt_of(archive, [seed.name for seed in seeds], most_tokens)
        yield Scan(excerpt, archive, sample_tokens, given, progress)
