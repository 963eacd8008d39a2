"""A learned model, and how it tags."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike

import numpy as np

from seedner.model.lexicon import Entry
from seedner.model.tagger import Tagger, Tagging
from seedner.records import OTHER, Document, DocumentLike, Entity, as_documents
from seedner.settings import Settings
from seedner.text.matching import Matcher
from seedner.text.names import given_mentions as find_given
from seedner.text.tokens import Corpus, Indices, tokenise

_BATCH_CHARACTERS = 200_000


@dataclass(frozen=True)
class Model:
    """A lexicon and a tagger. `seedner.learn` and `seedner.load` make one."""

    labels: Sequence[str]
    lexicon: Sequence[Entry]
    tagger: Tagger | None
    settings: Settings
    notes: Sequence[str] = ()

    def tag(self, text: str) -> list[Entity]:
        """The entities of one text, in text order."""
        return list(next(self.tag_documents([text])).spans)

    def tag_documents(
        self, documents: Iterable[DocumentLike], *, given_mentions: bool = False
    ) -> Iterator[Document]:
        """Each document, in order, with the model's spans in place of its own."""
        batch: list[Document] = []
        size = 0
        for document in as_documents(documents):
            batch.append(document)
            size += len(document.text) + 1
            if size >= _BATCH_CHARACTERS:
                yield from self._tag_batch(batch, given_mentions)
                batch, size = [], 0
        yield from self._tag_batch(batch, given_mentions)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model's folder, whole or not at all."""
        raise NotImplementedError

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(entry.name for entry in self.lexicon)

    def _known(self, mentions: Indices, rows: Sequence[int | None]) -> Tagging:
        numbers = {label: number for number, label in enumerate([*self.labels, OTHER])}
        entries = [None if row is None else self.lexicon[row] for row in rows]
        labels = [numbers[entry.label if entry else OTHER] for entry in entries]
        scores = [entry.score if entry else 0.0 for entry in entries]
        return Tagging(mentions, np.array(labels, np.int64), np.array(scores))

    def _tag_batch(self, documents: list[Document], given_mentions: bool) -> Iterator[Document]:
        corpus: Corpus = tokenise([document.text for document in documents])
        if given_mentions:
            mentions = find_given(corpus, documents)
            known = self._known(mentions, [self._matcher.lookup(text) for text in corpus.spell(mentions)])
            found = self.tagger.classify(corpus, known) if self.tagger else known
            places = [
                [number, span.start, span.end]
                for number, document in enumerate(documents)
                for span in document.spans
                if span.text.strip()
            ]
        else:
            mentions, rows = self._matcher.find(corpus)
            known = self._known(mentions, rows.tolist())
            found = self.tagger.tag(corpus, known) if self.tagger else known
            places = corpus.locate(found.mentions).tolist()
        spans: list[list[Entity]] = [[] for _ in documents]
        for (number, start, end), label, score in zip(places, found.labels, found.scores, strict=True):
            if label < len(self.labels):
                text = documents[number].text[start:end]
                spans[number].append(Entity(start, end, text, self.labels[label], round(float(score), 3)))
        for document, entities in zip(documents, spans, strict=True):
            yield replace(document, spans=tuple(entities))


def load(path: str | PathLike[str]) -> Model:
    """Open a model's folder."""
    raise NotImplementedError
