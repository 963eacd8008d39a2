"""A learned model, and how it tags."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from os import PathLike
from pathlib import Path

from seedner.errors import InputError
from seedner.formats.source import Note, log
from seedner.model.exporting import export
from seedner.model.lexicon import Lookup
from seedner.model.storage import Parts, read_parts, write_parts
from seedner.model.tagger import Tagger
from seedner.records import Document, DocumentLike, Entity, as_documents
from seedner.settings import ExportFormat, Mode, check_choice
from seedner.text.documents import bare_mentions, corpus_of
from seedner.text.names import given_mentions as find_given

_BATCH_CHARACTERS = 200_000


class Model(Parts):
    """A lexicon, rules and a tagger. `seedner.learn` and `seedner.load` make one."""

    def tag(
        self, text: str, *, mode: Mode = "accurate", lexicon: bool = True, min_score: float | None = None
    ) -> list[Entity]:
        """The entities of one text, in text order. The options are those of `tag_documents`."""
        if not isinstance(text, str):
            raise InputError(f"tag takes one string, not a {type(text).__name__}; use tag_documents for many")
        return list(next(self.tag_documents([text], mode=mode, lexicon=lexicon, min_score=min_score)).spans)

    def tag_documents(
        self,
        documents: DocumentLike | Iterable[DocumentLike],
        *,
        given_mentions: bool = False,
        mode: Mode = "accurate",
        lexicon: bool = True,
        min_score: float | None = None,
    ) -> Iterator[Document]:
        """Each document, in order, with the model's spans in place of its own.

        `given_mentions` labels the documents' own spans, and never reads their labels. `mode="rules"` uses
        the rules in place of the tagger, `lexicon=False` leaves the lexicon out, and spans that score
        below `min_score` are dropped.
        """
        check_choice("mode", mode, Mode)
        if min_score is not None and not 0 <= min_score <= 1:
            raise InputError(f"the least score {min_score} must be from 0 to 1")
        tagger = self._rule_tagger if mode == "rules" else self.tagger
        if tagger is None and not lexicon:
            lacks = "rules" if mode == "rules" else "tagger"
            raise InputError(f"this model has no {lacks}, so it can tag nothing without its lexicon")
        lookup = self._lookup if lexicon else Lookup([], self.labels)

        def tag_batch(batch: list[Document]) -> Iterator[Document]:
            corpus = corpus_of(batch)
            if given_mentions:
                batch = list(map(bare_mentions, batch))
                known = lookup.label(*lookup.match(corpus, find_given(corpus, batch)), keep_unknown=True)
                found = tagger.classify(corpus, known) if tagger and len(known.mentions) else known
                places = [
                    [n, span.start, span.end] for n, document in enumerate(batch) for span in document.spans
                ]
            else:
                known = lookup.label(*lookup.match(corpus))
                found = tagger.tag(corpus, known) if tagger and len(corpus) else known
                places = corpus.locate(found.mentions).tolist()
            spans: list[list[Entity]] = [[] for _ in batch]
            scores = (round(score, 3) for score in found.scores.tolist())
            for (n, start, end), number, score in zip(places, found.labels.tolist(), scores, strict=True):
                if number < len(self.labels) and score >= (min_score or 0):
                    text, label = batch[n].text[start:end], self.labels[number]
                    spans[n].append(Entity(start, end, text, label, score, lookup.identifier(text, label)))
            return (replace(document, spans=tuple(own)) for document, own in zip(batch, spans, strict=True))

        return (tagged for batch in _batches(as_documents(documents)) for tagged in tag_batch(batch))

    def save(self, path: str | PathLike[str]) -> list[Path]:
        """Write the model's folder, whole or not at all.

        An earlier model there is replaced, and any other files beside it stay. If its lexicon or rules had
        been edited, they are kept under new names, which are returned.
        """
        return write_parts(self, Path(path))

    def export(
        self, path: str | PathLike[str] | None, to: ExportFormat, *, language: str = "en", note: Note = log
    ) -> None:
        """Write the lexicon as a table or as spaCy patterns, or the embeddings as word2vec."""
        export(self, None if path is None else Path(path), to, language, note)

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self.lexicon, self.labels)

    @cached_property
    def _rule_tagger(self) -> Tagger | None:
        # Imported here, so that a model without rules does not wait for SciPy.
        return (
            import_module("seedner.model.rules").RuleTagger(self.rules, self.labels) if self.rules else None
        )


def load(path: str | PathLike[str]) -> Model:
    """Open a model's folder, with any edits to its lexicon and rules."""
    return Model(**vars(read_parts(Path(path))))


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.text) + 20
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
