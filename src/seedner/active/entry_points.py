"""The public functions that take a model or a model's folder."""

import os
from collections.abc import Callable, Iterable, Mapping

from seedner.active.explanation import Explanation, explain_name
from seedner.active.questions import Question, QuestionRanker
from seedner.active.session import Session
from seedner.api import Model, load
from seedner.errors import InputError
from seedner.learning.additions import extend
from seedner.learning.driver import relearn
from seedner.learning.given_patterns import Patterns
from seedner.learning.label_changes import with_labels
from seedner.learning.seeds import Seeds
from seedner.model.answers import Answer, check_answer
from seedner.model.decisions import Decision
from seedner.model.differences import Difference, diff_lexicons
from seedner.model.working_cache import read_corpus
from seedner.progress import Progress, silent
from seedner.records import DocumentLike

ModelOrFolder = Model | str | os.PathLike[str]


def questions(model: ModelOrFolder, count: int = 10, *, label: str | None = None) -> list[Question]:
    """Choose the names whose answers would help most, best first, among any that lean to `label`."""
    if isinstance(model, Model):
        return QuestionRanker(model).ask(count, model.edits.closed, label)
    return Session(model).questions(count, label=label)


def answer(
    model: ModelOrFolder, answers: Mapping[str, str | None] | Iterable[Answer], *, progress: Progress = silent
) -> Model:
    """A new model that has learned from the answers, without encoding the corpus again.

    `answers` map names to a label, to OTHER, or to `None` for a skip; an `Answer` can correct a boundary too.
    Given a folder, the answers are written there first, and the new model is saved there.
    """
    if isinstance(answers, str | bytes | os.PathLike) or not isinstance(answers, Iterable):
        raise InputError('answers are a mapping from names to labels, as in {"Opdivo": "DRUG"}')
    listed = [Answer(*pair) for pair in answers.items()] if isinstance(answers, Mapping) else answers
    if isinstance(model, Model):
        checked = [check_answer(given, model.labels) for given in listed]
        answered = model.under(model.record.adding_in_memory(checked))
        return relearn(answered, progress) if answered.stale else answered
    session = Session(model)
    session.answer(listed)
    return session.update(progress)


def update(
    model: ModelOrFolder,
    documents: DocumentLike | Iterable[DocumentLike] = (),
    seeds: Seeds = (),
    *,
    patterns: Patterns | None = None,
    progress: Progress = silent,
) -> Model:
    """Add documents, seeds and patterns, of new labels too, without giving the earlier ones again.

    It returns the new model, and given a folder, saves it there. `diff` lists what changed.
    """
    return _rebuilt(model, lambda old: extend(old, documents, seeds, patterns, progress))


def change_labels(
    model: ModelOrFolder, *, rename: Mapping[str, str] | None = None, drop: Iterable[str] | str = ()
) -> Model:
    """Drop labels, then rename or merge others in order, with their answers and rules. Nothing is learned.

    It returns the new model, and given a folder, saves it there.
    """
    dropped = [drop] if isinstance(drop, str) else drop
    return _rebuilt(model, lambda old: with_labels(old, (rename or {}).items(), dropped))


def decisions(model: ModelOrFolder) -> list[Decision]:
    """List every answer and edit that was ever made, oldest first, with those that undo others."""
    return list((model if isinstance(model, Model) else Session(model)).record.decisions)


def undo(folder: str | os.PathLike[str], number: int | None = None, *, progress: Progress = silent) -> Model:
    """Undo a decision in a model's folder, by default the latest in force, and update the model."""
    if isinstance(folder, Model):
        raise InputError("undo takes a model's folder; in memory, keep the model from before the answer")
    session = Session(folder, "undo")
    session.undo(number)
    return session.update(progress) if session.model.cache else session.model


def explain(model: ModelOrFolder, name: str) -> Explanation:
    """Why a name has its label, or none. Print the result, or read its fields."""
    if isinstance(model, Model):
        return explain_name(model, name, read_corpus(model.cache) if model.cache else None)
    return Session(model).explain(name)


def diff(old: ModelOrFolder, new: ModelOrFolder) -> list[Difference]:
    """List the names that the new model adds, drops and relabels, commonest first."""
    return diff_lexicons(as_model(old).lexicon, as_model(new).lexicon)


def as_model(model: ModelOrFolder) -> Model:
    return model if isinstance(model, Model) else load(model)


def _rebuilt(model: ModelOrFolder, make: Callable[[Model], Model]) -> Model:
    return make(model) if isinstance(model, Model) else Session(model).rebuild(make)
