"""Learning in bounded memory: a large corpus is scanned, learned from in a subsample, and then counted."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain

from seedner.learning.archive import Archive
from seedner.learning.archive_subsample import subsample_archive
from seedner.learning.corpus_counts import count_corpus
from seedner.methods.task import Learned
from seedner.model.label_mapping import MappedTagger
from seedner.model.lexicon import Entry
from seedner.progress import Progress
from seedner.records import Document, DocumentLike, Seed, as_documents

_SUBSAMPLE_TOKENS = 800_000
"""How much text stays in memory and in the working cache, unless twice the encoder's sample is more."""
_CHARACTERS_PER_TOKEN = 5
_FULL = 0.95
"""A sample that fills this much of its allowance has left something out."""


@dataclass(frozen=True)
class Scan:
    """A corpus, ready to learn from."""

    documents: Sequence[Document]
    """All of them, or a subsample."""
    archive: Archive | None
    """The whole corpus, if the documents are only a subsample."""
    sample_tokens: int
    given: bool
    progress: Progress

    @property
    def ids(self) -> list[str] | None:
        """Give the documents' IDs, which a subsample lacks."""
        return None if self.archive else [str(document.id) for document in self.documents]

    def corpus_counts(
        self, entries: Sequence[Entry], labels: Sequence[str], learned: Learned, outputs: Sequence[str]
    ) -> bytes | None:
        """What `with_corpus_counts` adds to the entries, or `None` if the method saw all that there is."""
        sample = learned.subsample
        fast = MappedTagger(learned.fast, outputs, labels) if learned.fast else None
        if self.archive is not None:
            return count_corpus(self.archive, entries, labels, fast, sample)
        if sample is None or fast is None or len(sample) < _FULL * self.sample_tokens:
            return None
        with closing(Archive(self.documents, self.given, self.progress)) as archive:
            return count_corpus(archive, entries, labels, fast, sample)


@contextmanager
def scan_corpus(
    documents: DocumentLike | Iterable[DocumentLike],
    seeds: Iterable[Seed],
    sample_tokens: int | None,
    given: bool,
    progress: Progress,
) -> Iterator[Scan]:
    """Read a corpus for a method that learns from `sample_tokens` of it, or from all if that is `None`."""
    bounded, sample_tokens = sample_tokens is not None, sample_tokens or 0
    most_tokens = max(_SUBSAMPLE_TOKENS, 2 * sample_tokens)
    unread, read, size = as_documents(documents), [], 0
    for document in unread:
        read.append(document)
        size += len(document.text) + 1
        if size > _CHARACTERS_PER_TOKEN * most_tokens and bounded:
            break
    else:
        yield Scan(read, None, sample_tokens, given, progress)
        return
    with closing(Archive(chain(read, unread), given, progress)) as archive:
        read.clear()
        excerpt = subsample_archive(archive, [seed.name for seed in seeds], most_tokens)
        yield Scan(excerpt, archive, sample_tokens, given, progress)
