"""Answers, and the sheets of questions that bring them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from seedner import limits
from seedner.errors import InputError, some
from seedner.formats.columns import find_column
from seedner.formats.source import Source
from seedner.formats.tables import read_tables
from seedner.model.lexicon import case_key
from seedner.model.sheets.rewrites import is_rewrite
from seedner.records import OTHER
from seedner.text.matching import name_key, tidy_name

SKIP = "?"
_COLUMNS = ("name", "answer", "corrected", "sentence 1")
_BRACKETED = re.compile(r"\[([^][]+)]")
"""A question's sentence still shows its name where a spreadsheet has rewritten the cell."""


@dataclass(frozen=True, slots=True)
class Answer:
    """A decision on a name, which holds wherever the name occurs."""

    name: str
    label: str | None
    """One of the model's, OTHER, or `None` to skip the name and not be asked again."""
    corrected: str | None = None
    """The name with its right boundaries, if these were wrong. It is this that takes the label."""
    id: str | None = None

    def __str__(self) -> str:
        if self.label is None:
            return f"skipped {self.name}"
        return f"{self.corrected or self.name} is {self.label}" + f", in place of {self.name}" * bool(
            self.corrected
        )

    @property
    def extends(self) -> bool:
        """Whether the corrected name holds the whole first one, which may then still be a name by itself."""
        return f" {name_key(self.name)} ".lower() in f" {name_key(self.corrected or '')} ".lower()


def check_answer(answer: Answer, labels: Sequence[str]) -> Answer:
    """Tidied, and with its label spelled as the model spells it."""
    if not isinstance(answer, Answer) or not (
        isinstance(answer.name, str)
        and all(isinstance(part, str | None) for part in (answer.label, answer.corrected, answer.id))
    ):
        raise InputError(f"{answer!r:.100} is not a name with a label, both strings")
    name, corrected = tidy_name(answer.name), tidy_name(answer.corrected or "")
    if not name_key(name):
        raise InputError(f"the answer {answer.label!r:.60} has no name")
    if max(len(name), len(corrected)) > limits.NAME_CHARACTERS:
        raise InputError(f"a name is past the limit of {limits.NAME_CHARACTERS:,} characters")
    spelled = {SKIP: None, "skip": None} | spell_labels(labels)
    if (given := SKIP if answer.label is None else tidy_name(answer.label).casefold()) not in spelled:
        raise InputError(
            f"{name!r:.60} has the answer {answer.label!r:.60}; use {some(labels, 20)}, {OTHER}, "
            f"or {SKIP} to skip it; a new label needs seeds and learning again"
        )
    words, right_words = (name_key(text).casefold().split() for text in (name, corrected))
    if right_words in ([], words):
        return replace(answer, name=name, label=spelled[given], corrected=None)
    if spelled[given] is None:
        raise InputError(f"{name!r:.60} is corrected to {corrected!r:.60}, which needs a label")
    if not set(words) & set(right_words):
        raise InputError(
            f"{name!r:.60} shares no word with {corrected!r:.60}; a correction moves a name's start or end"
        )
    return replace(answer, name=name, label=spelled[given], corrected=corrected)


def spell_labels(labels: Iterable[str]) -> dict[str, str]:
    """Map each label, folded, to the model's spelling of it. OTHER is always one."""
    return {label.casefold(): label for label in [*labels, OTHER]}


def read_answers(source: Source, labels: Sequence[str]) -> list[Answer]:
    """Read the rows that have an answer, in a sheet of questions."""
    headed = [
        (table, header)
        for table in read_tables(source, _is_header)
        if (header := table.find_header(_is_header)) is not None
    ]
    if not headed:
        raise source.error("needs a header with the columns name and answer, as `seedner questions` writes")
    answers: dict[str, Answer] = {}
    for table, header in headed:
        positions = [find_column(table.rows[header][1], column) for column in _COLUMNS]
        for line, cells in table.below(header):
            name, label, corrected, sentence = ["" if at is None else cells[at] for at in positions]
            if not label and corrected in ("", name):
                continue
            name = next((asked for asked in _BRACKETED.findall(sentence) if is_rewrite(asked, name)), name)
            try:
                answer = check_answer(Answer(name, label or None, corrected), labels)
            except InputError as error:
                raise table.source.error(error, line) from None
            earlier = answers.pop(key := case_key(answer.name), answer)
            if (earlier.label, earlier.corrected) != (answer.label, answer.corrected):
                raise table.source.error(f"{name!r:.60} has another answer above; keep one of them", line)
            answers[key] = answer
    return list(answers.values())


def holds_answers(source: Source) -> bool:
    """Whether a file is a sheet of questions, however well it was filled in."""
    try:
        return any(table.find_header(_is_header) is not None for table in read_tables(source, _is_header))
    except InputError:
        return False


def _is_header(cells: list[str]) -> bool:
    return find_column(cells, "name") is not None and find_column(cells, "answer") is not None
