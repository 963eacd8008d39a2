"""A model's folder, open for questions, answers and edits by several threads and processes at once."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from threading import RLock
from typing import Generic, TypeVar

from seedner.active.explanation import Explanation, explain_name
from seedner.active.questions import Question, QuestionRanker
from seedner.active.sentences import Sentence, sentences_of
from seedner.api import Model, load, overwrite
from seedner.errors import ModelError
from seedner.formats.atomic import replacing_file
from seedner.formats.tables import to_csv
from seedner.learning.driver import relearn
from seedner.model.answers import Answer, answer_rows, check_answer
from seedner.model.editable import read_saved_answers, with_rule_edits
from seedner.model.edits import Edits
from seedner.model.folder import (
    ANSWERS,
    CANDIDATE_STATS,
    INPUT,
    LEXICON,
    MANIFEST,
    RULES,
    Folder,
    locked,
    unwritable,
)
from seedner.model.lexicon import Entry
from seedner.model.working_cache import read_corpus
from seedner.progress import Progress, silent
from seedner.records import OTHER
from seedner.rules.decision_list import Rule
from seedner.rules.rule_file import format_rules, parse_rules
from seedner.text.matching import name_key
from seedner.text.tokens import Corpus

Value = TypeVar("Value")


@dataclass(frozen=True)
class EarlierNames:
    """Some names as they were before an edit."""

    keys: frozenset[str]
    rows: list[tuple[int, Entry]]
    edits: Edits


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

    def keep(self, value: Value) -> None:
        with self._lock:
            self._held = self._stamp(), value


class Session:
    """The folder is the one truth: each change is on disk when its call returns."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Folder(Path(path)).path
        self._model = _Watched(
            lambda: self._stamps(MANIFEST, LEXICON, RULES, ANSWERS), lambda: load(self.path)
        )
        self._saved = _Watched(lambda: self._stamps(MANIFEST, LEXICON, RULES), self._model)
        self._edits = _Watched(lambda: self._stamps(MANIFEST, LEXICON, RULES, ANSWERS), self._read_edits)
        self._tidy = _Watched(lambda: self._stamps(MANIFEST, LEXICON, RULES), self._lexicon_is_as_saved)
        self._questioner = _Watched(self._learned_from, lambda: self._from_cache(QuestionRanker))
        self._corpus = _Watched(
            lambda: Folder(self.path).checksums.get(INPUT),
            lambda: self._from_cache(lambda model: read_corpus(model.cache)),
        )
        self._asking = RLock()

    @property
    def model(self) -> Model:
        """With all edits and answers so far. It is the same object until a file changes."""
        return self._model()

    @property
    def labels(self) -> list[str]:
        return list(self._saved().labels)

    @property
    def corpus(self) -> Corpus:
        return self._corpus()

    @property
    def stale(self) -> bool:
        """Whether there are answers or edits that the taggers have not learned from."""
        return self._edits().lessons != self._saved().lessons

    def answers(self) -> list[Answer]:
        """Oldest first."""
        return list(self._edits().answers.values())

    def questions(self, count: int, exclude: Iterable[str] = ()) -> list[Question]:
        """The most helpful ones, on names that are neither answered, skipped nor excluded."""
        closed = self._edits().closed | set(map(name_key, exclude))
        questioner = self._questioner()
        with self._asking:
            return questioner.ask(count, closed)

    def sentences(self, name: str, count: int = 5) -> list[Sentence]:
        return sentences_of(self.corpus, name, count)

    def explain(self, name: str) -> Explanation:
        return self._from_cache(lambda model: explain_name(model, name, self.corpus if model.cache else None))

    def record(self, answers: Iterable[Answer]) -> None:
        """Keep all of them, or none if one is malformed. Spans obeys them at once."""
        labels = self.labels
        checked = [check_answer(answer, labels) for answer in answers]
        self._change_answers(lambda edits: edits.answering(checked))

    def undo(self, name: str) -> None:
        """Withdraw a name's answer."""
        key = name_key(name)
        self._change_answers(lambda e: replace(e, answers={k: a for k, a in e.answers.items() if k != key}))

    def update(self, progress: Progress = silent) -> Model:
        """Learn from the answers and edits so far, and save. Any that come meanwhile are kept."""
        while True:
            with locked(self.path):
                start, model = self._learned_from(), self.model
                model = replace(model, cache=dict(model.cache))
            learned = relearn(model, progress)
            with locked(self.path):
                # Another update, or learning from other documents, may have finished first.
                if self._learned_from() == start:
                    overwrite(learned.under(self.model.edits), self.path)
                    return self.model
                if not self.stale:
                    return self.model

    def edit_names(self, changes: Mapping[str, str | None]) -> EarlierNames:
        """Add or relabel names, block them with OTHER, or delete them with `None`."""
        with locked(self.path):
            model, keys = self.model, frozenset(map(name_key, changes))
            answers = [check_answer(Answer(n, label), model.labels) for n, label in changes.items() if label]
            gone = {name_key(name) for name, label in changes.items() if not label}
            rows = [(row, entry) for row, entry in enumerate(model.lexicon) if name_key(entry.name) in keys]
            seeds = [e.name for _, e in rows if e.origin == "seed" and name_key(e.name) in gone]
            edits = model.edits.deleting([name for name, label in changes.items() if not label], seeds)
            overwrite(model.under(edits.answering(answers)), self.path)
        return EarlierNames(keys, rows, model.edits)

    def restore_names(self, earlier: EarlierNames) -> None:
        """Undo `edit_names`, and leave every other name as it is now."""
        with locked(self.path):
            model = self.model
            others = (entry for entry in model.lexicon if name_key(entry.name) not in earlier.keys)
            known = {*model.labels, OTHER}
            lexicon: list[Entry] = []
            for row, entry in earlier.rows:
                lexicon += [*islice(others, max(0, row - len(lexicon))), *([entry] * (entry.label in known))]
            edits = model.edits.restoring(earlier.keys, earlier.edits)
            overwrite(replace(model, lexicon=[*lexicon, *others], edits=edits).under(edits), self.path)

    def replace_rules(self, rules: Sequence[Rule]) -> None:
        """As if `rules.txt` had been edited to hold these."""
        with locked(self.path):
            model = self.model
            learned = {rule.key: rule.weight for rule in model.rules if rule.origin == "learned"}
            # A learned rule that comes back, as by an undo, is not thereby the user's own.
            back = model.edits.deleted_rules & {rule.key for rule in rules if rule.origin == "learned"}
            learned |= {rule.key: rule.weight for rule in rules if rule.key in back}
            checked = parse_rules(format_rules(rules), "the rules", model.labels, learned)
            edits = with_rule_edits(model.edits, checked, learned, [rule.key for rule in model.edits.rules])
            overwrite(replace(model, rules=checked, edits=edits), self.path)

    def _change_answers(self, change: Callable[[Edits], Edits]) -> None:
        with locked(self.path):
            if not self._tidy():
                # An edit of the lexicon would otherwise overrule an answer that is given after it.
                overwrite(self.model, self.path)
            edits = replace(change(self._edits()), unsaved=frozenset())
            try:
                with replacing_file(self.path / ANSWERS) as stream:
                    stream.write(to_csv(answer_rows(edits.answers.values())))
            except OSError as error:
                raise unwritable(self.path, error) from None
            self._edits.keep(edits)

    def _read_edits(self) -> Edits:
        """Without reading a large lexicon again, if only the answers changed."""
        if not self._tidy() or not (self.path / ANSWERS).exists():
            return self.model.edits
        saved = self._saved()
        labels = [*filter(None, {answer.label for answer in saved.edits.answers.values()}), *saved.labels]
        return replace(saved.edits, answers={}).answering(read_saved_answers(Folder(self.path), labels))

    def _lexicon_is_as_saved(self) -> bool:
        return Folder(self.path).is_as_written(LEXICON)

    def _from_cache(self, make: Callable[[Model], Value]) -> Value:
        """The cache is read late, so another writer may have replaced it since the model was loaded."""
        while True:
            start = self._stamps(MANIFEST)
            try:
                return make(self.model)
            except ModelError:
                if self._stamps(MANIFEST) == start:
                    raise

    def _learned_from(self) -> object:
        folder = Folder(self.path)
        return [
            *map(folder.checksums.get, (INPUT, CANDIDATE_STATS)),
            *map(folder.manifest.get, ("lessons", "settings")),
        ]

    def _stamps(self, *names: str) -> list[object]:
        stamps: list[object] = []
        for name in names:
            try:
                status = (self.path / name).stat()
                # Two answers may be written within one tick of the file system's clock.
                content = hash((self.path / name).read_bytes()) if name in (ANSWERS, MANIFEST) else None
                stamps.append((status.st_ino, status.st_size, status.st_mtime_ns, content))
            except OSError:
                stamps.append(None)
        return stamps
