"""A model to hand over: it tags in every mode, and holds no text of the documents but names and patterns."""

from dataclasses import replace
from pathlib import Path

from seedner.encoder.references import without_paths
from seedner.errors import OutputError
from seedner.model.answers import Answer
from seedner.model.changes import Cell, Change
from seedner.model.decisions import Record
from seedner.model.edits import SHORT_FOR
from seedner.model.folder import INPUT, LEXICON, SHEETS, Folder, check_destination, locked, write_folder
from seedner.model.ledger import Ledger
from seedner.model.lexicon import case_key
from seedner.model.migration import format_1
from seedner.model.parts import Parts
from seedner.model.rule_tagger import RuleTagger
from seedner.model.storage import pack_parts, read_ledger

_SOURCE = "deploy"


def deploy(parts: Parts, path: Path) -> None:
    """Write a model without its cache, report, history, comments and the user's own columns."""
    check_destination(path)
    with locked(path):
        if previous := check_destination(path):
            _refuse_losing(previous, parts.record)
        parts, ledger = _bare(parts), Ledger(Record())
        manifest, files = pack_parts(parts)
        for name in SHEETS if previous else ():
            (path / name).unlink(missing_ok=True)
        write_folder(path, manifest, files | ledger.journals(parts.record))
        if previous and previous.version == 1:
            format_1.clear_up(previous)
        ledger.show(Folder(path), parts)


def _refuse_losing(previous: Folder, record: Record) -> None:
    ours = {change for decision in record.decisions for change in decision.changes}
    theirs = [decision for decision in read_ledger(previous).record.standing if decision.source != _SOURCE]
    if previous.has(INPUT) or any(not ours.issuperset(decision.changes) for decision in theirs):
        raise OutputError(
            f"{previous.path} holds a model with its own documents or decisions, which would be lost; "
            "name a new folder"
        )


def _bare(parts: Parts) -> Parts:
    """Keep only what is in force, so that nothing which was deleted or undone can be read."""
    edits, shown = parts.edits, {case_key(entry.name) for entry in parts.lexicon}
    changes: list[Change] = [answer for answer in edits.answers.values() if _is_shown(answer, shown)]
    changes += [Cell(LEXICON, SHORT_FOR, name, full) for name, full in parts.short_forms.items()]
    rules = [replace(rule, example="") for rule in parts.rules]
    by_rules = getattr(parts.tagger, "kind", None) == RuleTagger.kind
    bare = Parts(
        parts.labels,
        parts.lexicon,
        RuleTagger(rules, parts.labels) if by_rules else parts.tagger,
        without_paths(parts.settings),
        fast=parts.fast,
        rules=rules,
        tagger_labels=parts.tagger_labels,
    ).under(Record().adding(_SOURCE, changes))
    return replace(bare, lessons=bare.edits.digest(bare.learned, bare.labels))


def _is_shown(answer: Answer, shown: set[str]) -> bool:
    return answer.label is not None and case_key(answer.corrected or answer.name) in shown
