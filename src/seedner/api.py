"""The model as users hold it: its parts, joined with the methods' taggers and the report."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path

from seedner.arrays import Indices
from seedner.errors import InputError
from seedner.formats.source import Note, log
from seedner.methods.catalogue import TAGGERS
from seedner.model.export import export
from seedner.model.labeller import Labeller
from seedner.model.parts import Parts
from seedner.model.storage import read_parts, write_parts
from seedner.records import Document, DocumentLike, Entities, Entity, as_documents
from seedner.rules.decision_list import Rule
from seedner.settings import ExportFormat, Mode, check_choice
from seedner.text.documents import bare_mentions, corpus_of
from seedner.text.names import given_mentions as find_given
from seedner.text.tokens import Corpus

_BATCH_CHARACTERS = 200_000


class Model(Parts):
    """A lexicon, rules and a tagger. `seedner.learn` and `seedner.load` make one."""

    def tag(
        self, text: str, *, mode: Mode = "accurate", lexicon: bool = True, min_score: float | None = None
    ) -> list[Entity]:
        """The entities of one text, in text order. The options are those of `tag_documents`."""
        if not isinstance(text, str):
            raise InputError(f"tag takes one string, not a {type(text).__name__}; use tag_documents for many")
        [tagged] = self.tag_documents([text], mode=mode, lexicon=lexicon, min_score=min_score)
        return Entities(tagged.spans, text, self.labels)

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

        `given_mentions` labels the documents' own spans, and never reads their labels. `mode="fast"` uses
        a small tagger with no encoder, and `mode="rules"` the rules in place of any tagger. `lexicon=False`
        leaves the lexicon out, and learned spans that score below `min_score` are dropped.
        """
        check_choice("mode", mode, Mode)
        if min_score is not None and not 0 <= min_score <= 1:
            raise InputError(f"the least score {min_score} must be from 0 to 1")
        labeller = self._labeller(mode, lexicon)

        def tag_batch(batch: list[Document]) -> Iterator[Document]:
            corpus = corpus_of(batch)
            places: Iterable[tuple[int, int, int]]
            if given_mentions:
                batch = list(map(bare_mentions, batch))
                found = labeller.classify(corpus, find_given(corpus, batch), min_score or 0)
                places = [
                    (n, span.start, span.end) for n, document in enumerate(batch) for span in document.spans
                ]
            else:
                corpus, found = labeller.tag(corpus, min_score or 0)
                places = zip(*corpus.locate(found.mentions).T.tolist(), strict=True)
            spans: list[list[Entity]] = [[] for _ in batch]
            scores = found.scores.astype(float).round(3).tolist()
            for (n, start, end), number, score, own in zip(
                places, found.labels.tolist(), scores, found.sources, strict=True
            ):
                if number < len(self.labels):
                    text, label = batch[n].text[start:end], self.labels[number]
                    identifier, canonical = (
                        labeller.lookup.identifier(text, label),
                        labeller.canonical(text, label),
                    )
                    spans[n].append(Entity(start, end, text, label, score, identifier, own or (), canonical))
            return (replace(document, spans=tuple(own)) for document, own in zip(batch, spans, strict=True))

        return (tagged for batch in _batches(as_documents(documents)) for tagged in tag_batch(batch))

    @property
    def checked(self) -> list[tuple[str, str]]:
        """List the names that the user gave or answered, each with its label."""
        return [(entry.name, entry.label) for entry in self.lexicon if entry.origin != "learned"]

    def rule_matches(self, corpus: Corpus, rule: Rule) -> Indices:
        """(M, 2) the candidate mentions that one rule matches, in text order. No encoder is loaded."""
        return self._labeller("rules", lexicon=True).rule_matches(corpus, rule)

    def save(self, path: str | PathLike[str]) -> list[str]:
        """Write the model's folder, whole or not at all.

        An earlier model there is replaced. Its decisions are kept, as are any other files. Returns
        remarks, such as on the learned names that are dropped.
        """
        return write_parts(self, Path(path), _render_report)

    def export(
        self, path: str | PathLike[str] | None, to: ExportFormat, *, language: str = "en", note: Note = log
    ) -> None:
        """Write the lexicon as a table or as spaCy patterns, the embeddings, or a model to deploy."""
        export(self, None if path is None else Path(path), to, language, note)

    def _labeller(self, mode: Mode, lexicon: bool) -> Labeller:
        if (mode, lexicon) not in self._labellers:
            self._labellers[mode, lexicon] = Labeller(self, mode, lexicon)
        return self._labellers[mode, lexicon]

    @cached_property
    def _labellers(self) -> dict[tuple[Mode, bool], Labeller]:
        return {}


def load(path: str | PathLike[str]) -> Model:
    """Open a model's folder, with any edits to its lexicon and rules."""
    return Model(**vars(read_parts(Path(path), TAGGERS, log)))


def _render_report(parts: Parts) -> bytes:
    from seedner.report.page import render_report  # Loading a model never waits for the templates.

    return render_report(parts)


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
