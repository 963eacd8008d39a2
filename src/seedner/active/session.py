"""A model's folder, open for questions and decisions by several threads and processes at once."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from threading import RLock
from typing import Generic, TypeVar

from seedner.active.explanation import Explanation, explain_name
from seedner.active.questions import Question, QuestionRanker
from seedner.active.sentences import Sentence, sentences_of
from seedner.api import Model
from seedner.errors import ModelError
from seedner.formats.source import Note, log
from seedner.learning.driver import relearn
from seedner.methods.catalogue import TAGGERS
from seedner.model.answers import Answer, check_answer
from seedner.model.changes import Change
from seedner.model.decisions import Decision, Record
from seedner.model.folder import (
    ANSWERS,
    CANDIDATE_STATS,
    EDITABLE,
    FORMAT_VERSION,
    INPUT,
    LEARNED,
    MANIFEST,
    SHEETS,
    Folder,
    locked,
)
from seedner.model.ledger import Ledger
from seedner.model.storage import read_ledger, read_unedited
from seedner.model.working_cache import read_corpus
from seedner.progress import Progress, silent
from seedner.text.matching import name_key
from seedner.text.tokens import Corpus

Value = TypeVar("Value")

_LONG_LEXICON = 20_000
"""Rewriting more rows than this would hold up each answer, so such a sheet waits for the next update."""


class _Watched(Generic[Value]):
    """A value that is made again whenever its stamp changes."""

    def __init__(self, stamp: Callable[[], object], make: Callable[[], Value]) -> None:
        self._stamp, self._make, self._lock = stamp, make, RLock()
        self._held: tuple[object, Value] | None = None

    def __call__(self) -> Value:
        with self._lock:
            stamp = self._stamp()
            if self._held is None or self._held[0] != stamp:
                self._held = stamp, self._make()
            return self._held[1]


class Session:
    """The folder is the one truth: each decision is on disk when its call returns."""

    def __init__(self, path: str | os.PathLike[str], source: str = "answer", note: Note = log) -> None:
        """`source` is what the record calls this writer, and `note` takes each remark once."""
        self.path, self._source, self._note = Folder(Path(path)).path, source, note
        self._noted: set[str] = set()
        self._unedited = _Watched(self._manifest, lambda: self._retrying(self._read_unedited))
        self._ledger = _Watched(self.revision, lambda: self._retrying(self._read_ledger))
        self._model = _Watched(self.revision, lambda: self._unedited().under(self.record))
        self._stale = _Watched(self.revision, self._is_stale)
        self._ranker = _Watched(
            self._learned_from, lambda: self._retrying(lambda: QuestionRanker(self.model))
        )
        self._corpus = _Watched(
            lambda: Folder(self.path).checksums.get(INPUT),
            lambda: self._retrying(lambda: read_corpus(self._unedited().cache)),
        )
        self._asking = RLock()

    @property
    def model(self) -> Model:
        """With all decisions so far. It is the same object until a file changes."""
        return self._model()

    @property
    def record(self) -> Record:
        return self._ledger().record

    @property
    def notes(self) -> Sequence[str]:
        """Remarks on the sheets as they are now."""
        return self._ledger().notes

    @property
    def labels(self) -> list[str]:
        return list(self._unedited().labels)

    @property
    def corpus(self) -> Corpus:
        return self._corpus()

    @property
    def stale(self) -> bool:
        """Whether there are decisions that the taggers have not learned from."""
        return self._stale()

    def revision(self) -> int:
        """Give a number that changes whenever the model or its decisions do."""
        stamps: list[object] = [self._manifest()]
        for name in EDITABLE:
            try:
                status = (self.path / name).stat()
                stamps.append((status.st_ino, status.st_size, status.st_mtime_ns))
            except OSError:
                stamps.append(None)
        return hash(tuple(stamps))

    def answers(self) -> list[Answer]:
        """List the answers in force, oldest first."""
        return list(self.record.edits.answers.values())

    def questions(self, count: int, exclude: Iterable[str] = (), label: str | None = None) -> list[Question]:
        """Choose the most helpful ones, on names that are neither answered, skipped nor excluded."""
        closed, ranker = self.record.edits.closed | set(map(name_key, exclude)), self._ranker()
        with self._asking:
            return ranker.ask(count, closed, label)

    def sentences(self, name: str, count: int = 5) -> list[Sentence]:
        return sentences_of(self.corpus, name, count)

    def explain(self, name: str) -> Explanation:
        return self._retrying(
            lambda: explain_name(self.model, name, self.corpus if self.model.cache else None)
        )

    def answer(self, answers: Iterable[Answer]) -> Decision | None:
        """Keep all of them, or none if one is malformed."""
        labels = self.labels
        return self.decide([check_answer(answer, labels) for answer in answers])

    def decide(self, changes: Sequence[Change]) -> Decision | None:
        """Make these changes one decision, which tagging obeys at once."""
        return self._write(lambda record: record.adding(self._source, changes))

    def undo(self, number: int | None = None) -> Decision:
        """Undo a decision, by default the latest in force, and return the one that was undone."""
        undoing = self._write(lambda record: record.undoing(self._source, number))
        assert undoing is not None
        return self.record.decisions[undoing.undoes - 1]

    def confirm(self) -> Decision | None:
        """Apply the latest edit that was held back as an accident."""
        return self._write(Record.confirming)

    def update(self, progress: Progress = silent) -> Model:
        """Learn from the decisions so far, if any is new, and save. Those that come meanwhile are kept."""
        while True:
            with locked(self.path):
                self._write(lambda record: record)
                if not self.stale:
                    return self.model
                start, model = self._learned_from(), self.model
                model = replace(model, cache=dict(model.cache))
            learned = relearn(model, progress)
            with locked(self.path):
                # Another update, or learning from other documents, may have finished first.
                if self._learned_from() == start:
                    learned.save(self.path)
                    return self.model

    def rebuild(self, make: Callable[[Model], Model]) -> Model:
        """Save what `make` makes of the model. Decisions that come meanwhile are kept."""
        with locked(self.path):
            self._write(lambda record: record)
            start, model = self._given(), self.model
            model = replace(model, cache=dict(model.cache))
        made = make(model)
        with locked(self.path):
            if self._given() != start:
                raise ModelError(f"the model {self.path} was changed by another command meanwhile; try again")
            made.save(self.path)
            return self.model

    def _write(self, change: Callable[[Record], Record]) -> Decision | None:
        """Save the edits that wait in the sheets, then what `change` adds, which is returned."""
        with locked(self.path):
            if Folder(self.path).version != FORMAT_VERSION:
                self.model.save(self.path)
            folder, ledger, unedited = Folder(self.path), self._read_ledger(), self._unedited()
            record = change(ledger.record)
            ledger.append(folder, record)
            new = [change for decision in record.decisions[ledger.saved :] for change in decision.changes]
            quick = len(new) == 1 and isinstance(new[0], Answer) and len(unedited.lexicon) > _LONG_LEXICON
            shown = replace(unedited, record=record) if quick else unedited.under(record)
            self._remark(ledger.show(folder, shown, [ANSWERS] if quick else SHEETS))
        return None if record is ledger.record else record.decisions[-1]

    def _read_unedited(self) -> Model:
        parts = read_unedited(Folder(self.path), TAGGERS)
        return replace(Model(**vars(parts)), unedited=parts.listing)

    def _read_ledger(self) -> Ledger:
        ledger = read_ledger(Folder(self.path))
        self._remark(ledger.notes)
        return ledger

    def _remark(self, notes: Iterable[str]) -> None:
        for note in notes:
            if note not in self._noted:
                self._noted.add(note)
                self._note(note)

    def _is_stale(self) -> bool:
        return replace(self._unedited(), record=self.record).stale

    def _retrying(self, read: Callable[[], Value]) -> Value:
        """Read again if another writer replaced the model's files meanwhile."""
        while True:
            start = self._manifest()
            try:
                return read()
            except ModelError:
                if self._manifest() == start:
                    raise

    def _manifest(self) -> bytes:
        return Folder(self.path).unchecked(MANIFEST)

    def _given(self) -> object:
        """Stand for the documents, seeds and labels, which learning from answers leaves as they are."""
        folder = Folder(self.path)
        return folder.checksums.get(INPUT) or folder.checksums.get(LEARNED), set(folder.manifest["labels"])

    def _learned_from(self) -> object:
        folder = Folder(self.path)
        return [
            *map(folder.checksums.get, (INPUT, CANDIDATE_STATS)),
            *map(folder.manifest.get, ("lessons", "settings", "labels")),
        ]
