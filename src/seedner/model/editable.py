"""The files that people edit. What was saved is kept beside them, and each difference is an edit."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from seedner.errors import InputError, ModelError
from seedner.formats.json_values import dumps
from seedner.formats.source import Source, split_lines
from seedner.formats.tables import to_csv
from seedner.formats.target import encode
from seedner.model.answers import Answer, answer_rows, read_answers
from seedner.model.edits import Edits
from seedner.model.folder import ANSWERS, LEXICON, RULES, SAVED, Folder
from seedner.model.lexicon import Entry
from seedner.model.lexicon_sheet import SHORT_FOR, Sheet, as_written, lexicon_rows, read_lexicon
from seedner.model.working_cache import MALFORMED
from seedner.records import OTHER
from seedner.rules.decision_list import WEIGHT_DIGITS, Rule
from seedner.rules.rule_file import format_rules, parse_rules
from seedner.text.matching import name_key

_DELETIONS = ("deleted_names", "deleted_seeds", "deleted_rules")
_OWN_REMARK = re.compile(r"=>.*?\s#(?!\s*\d+ match)")


@dataclass(frozen=True)
class Editable:
    """The lexicon and the rules with the edits applied, and the edits themselves."""

    lexicon: Sequence[Entry]
    short_forms: Mapping[str, str]
    rules: Sequence[Rule]
    edits: Edits

    def under(self, edits: Edits, labels: Sequence[str]) -> "Editable":
        """With other edits in place of these."""
        withdrawn = self.edits.entries(labels).keys() - edits.entries(labels).keys()
        lexicon = [e for e in self.lexicon if e.origin != "answer" or name_key(e.name) not in withdrawn]
        gone = {rule.key for rule in self.edits.rules if rule.origin == "user"}
        short_forms = {**self.short_forms, **edits.cells.get(SHORT_FOR, {})}
        return Editable(
            edits.on_lexicon(lexicon, labels),
            {name: full for name, full in short_forms.items() if full},
            edits.on_rules([rule for rule in self.rules if rule.key not in gone], labels),
            edits,
        )


def write_editable(editable: Editable, labels: Sequence[str]) -> dict[str, bytes]:
    edits, rules = editable.edits, editable.rules
    idle = [rule for rule in edits.rules if rule.label not in (*labels, OTHER)]
    comments = [*edits.comments, *(f"# {rule.key} {rule.weight}" for rule in idle)]
    listed = {entry.name for entry in editable.lexicon} if editable.short_forms else ()
    saved = {
        "rows": as_written(editable.lexicon),
        "short_forms": {name: full for name, full in editable.short_forms.items() if name in listed},
        "rules": {rule.key: round(rule.weight, WEIGHT_DIGITS) for rule in rules if rule.origin == "learned"},
        "reweighed": [rule.key for rule in edits.rules if rule.origin == "learned"],
        "cells": edits.cells,
        "answer_labels": sorted({answer.label for answer in edits.answers.values() if answer.label}),
        **{kind: sorted(getattr(edits, kind)) for kind in _DELETIONS},
    }
    files = {
        LEXICON: to_csv(lexicon_rows(editable.lexicon, editable.short_forms, edits.cells)),
        ANSWERS: to_csv(answer_rows(edits.answers.values())),
        SAVED: dumps(saved).encode(),
    }
    if rules or comments:
        files[RULES] = encode("".join(f"{line}\n" for line in comments) + format_rules(rules))
    return files


def read_editable(folder: Folder, labels: Sequence[str]) -> Editable:
    """Where the lexicon and `answers.csv` were both changed, the lexicon has the last word."""
    try:
        saved: dict[str, Any] = json.loads(folder.read(SAVED))
        edits = Edits(
            cells=saved["cells"],
            folder=folder.place,
            **{kind: frozenset(saved[kind]) for kind in _DELETIONS},  # type: ignore[arg-type]
        )
        sheet = read_lexicon(Source(folder.file(LEXICON)), labels, saved["rows"])
        if (folder.path / ANSWERS).exists():
            answers = read_saved_answers(folder, [*saved["answer_labels"], *labels])
        else:
            answers = [Answer(e.name, e.label, id=e.id) for e in sheet.entries if e.origin == "answer"]
        edits = edits.answering(answers)
        if not folder.is_as_written(LEXICON):
            edits = _with_lexicon_edits(edits, sheet, saved)
        rules: list[Rule] = []
        if (folder.path / RULES).exists():
            source = Source(folder.file(RULES))
            rules = parse_rules(source.text, source.name, labels, saved["rules"])
            edits = replace(
                with_rule_edits(edits, rules, saved["rules"], saved["reweighed"]),
                comments=_comments(source.text),
            )
    except InputError as error:
        raise ModelError(str(error)) from None
    except MALFORMED as error:
        raise folder.damaged(f"{SAVED} does not fit its format ({error!r:.200})") from None
    answered = edits.entries(labels)
    lexicon = [
        entry for entry in sheet.entries if entry.origin != "answer" or name_key(entry.name) in answered
    ]
    edits = replace(edits, unsaved=frozenset())
    return Editable(edits.on_lexicon(lexicon, labels), sheet.cells.get(SHORT_FOR, {}), rules, edits)


def read_saved_answers(folder: Folder, labels: Sequence[str]) -> list[Answer]:
    if not (folder.path / ANSWERS).exists():
        return []
    try:
        return read_answers(Source(folder.file(ANSWERS)), labels, own=True)
    except InputError as error:
        raise ModelError(str(error)) from None


def with_rule_edits(
    edits: Edits, rules: Sequence[Rule], learned: Mapping[str, float], reweighed: Sequence[str]
) -> Edits:
    """`rules` are the whole list as it now stands, and `learned` the keys and weights that it had."""
    own = [
        rule
        for rule in rules
        if rule.origin == "user"
        or rule.key in reweighed
        or round(rule.weight, WEIGHT_DIGITS) != learned[rule.key]
    ]
    deleted = (edits.deleted_rules | set(learned)) - {rule.key for rule in rules}
    return replace(edits, rules=tuple(own), deleted_rules=deleted)


def _with_lexicon_edits(edits: Edits, sheet: Sheet, saved: Mapping[str, Any]) -> Edits:
    present = {entry.name for entry in sheet.entries}
    missing = [
        (name, origin)
        for origins in saved["rows"].values()
        for origin, names in origins.items()
        for name in names
        if name not in present
    ]
    keys = set(map(name_key, present)) if missing else set()
    missing = [(name, origin) for name, origin in missing if name_key(name) not in keys]
    edits = edits.deleting(
        [name for name, _ in missing], [name for name, origin in missing if origin == "seed"]
    )

    # A name that is not in this sheet keeps its cells, for the day that it is learned again.
    cells = {
        column: {name: cell for name, cell in edits.cells.get(column, {}).items() if name not in present}
        | typed
        for column, typed in sheet.cells.items()
        if column != SHORT_FOR
    }
    full_names, before = sheet.cells.get(SHORT_FOR, saved["short_forms"]), saved["short_forms"]
    retyped = {name: full_names.get(name, "") for name in [*before, *full_names] if name in present}
    retyped = {name: full for name, full in retyped.items() if full != before.get(name)}
    if retyped := {**edits.cells.get(SHORT_FOR, {}), **retyped}:
        cells[SHORT_FOR] = retyped
    return replace(edits, cells=cells).answering(Answer(e.name, e.label, id=e.id) for e in sheet.changed)


def _comments(text: str) -> tuple[str, ...]:
    """The lines of comment that are not ours. A remark after a rule becomes one, with its rule."""
    ours = set(format_rules([]).splitlines())
    lines = (line.strip() for line in split_lines(text))
    own = (
        line if line.startswith("#") else f"# {' '.join(line.split())}"
        for line in lines
        if line not in ours and (line.startswith("#") or _OWN_REMARK.search(line))
    )
    return tuple(own)
