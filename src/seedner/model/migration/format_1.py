"""Format 1 kept the lexicon and the rules only in the sheets, and in `saved.json` what those had held."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from seedner.errors import InputError, ModelError
from seedner.formats.atomic import remove_drafts
from seedner.formats.source import Reading, Source
from seedner.model.answers import Answer, spell_labels
from seedner.model.changes import Cell, Change, Deletion, RuleChange
from seedner.model.decisions import Record
from seedner.model.edits import SHORT_FOR, Edits
from seedner.model.folder import ANSWERS, CACHE, CACHED, LEARNED, LEXICON, REPORT, RULES, Folder, checksum
from seedner.model.ledger import Ledger, read_sheets
from seedner.model.lexicon import Entry, case_key, learned_score
from seedner.model.listing import Listing
from seedner.model.parts import Parts
from seedner.model.sheets import answer_sheet, lexicon_sheet, rule_sheet
from seedner.model.sheets.editions import Editions, Row
from seedner.model.sheets.sheet import filled, read_stamped
from seedner.model.short_forms import sure_short_forms
from seedner.rules.decision_list import Rule
from seedner.rules.rule_file import parse_rule
from seedner.settings import Settings
from seedner.text.matching import name_key

_SAVED, _SOURCE = "saved.json", "format 1"
_IDLE_RULE = re.compile(r"# (.+ => .+ [01]\.\d+)")
"""How a rule was kept while its label was gone."""


def read_learned(folder: Folder, labels: Sequence[str]) -> dict[str, Any]:
    """Give the fields of `Parts` that format 1 kept otherwise."""
    saved, history = (json.loads(folder.read(name)) for name in (_SAVED, LEARNED))
    listing = _listing(folder, saved, labels)
    edits = Edits(_decided(folder, saved, labels, listing))
    learned_from_all = _old_digest(edits, saved) == folder.manifest["lessons"]
    return {
        "lexicon": listing.lexicon,
        "rules": listing.rules,
        "short_forms": listing.short_forms,
        "rounds": dict(history["rounds"]),
        "quotes": dict(history["quotes"]),
        "lessons": edits.digest(listing, labels) if learned_from_all else folder.manifest["lessons"],
    }


def read_decisions(folder: Folder, labels: Sequence[str]) -> Ledger:
    """Make the saved edits one decision, and each sheet as it was saved an edition to compare it with."""
    texts, record = read_sheets(folder), Record(folder=folder.place)
    try:
        saved = json.loads(folder.read(_SAVED))
    except ModelError:  # Only the answers can be told from what was learned. The other sheets are set aside.
        first = Editions(ANSWERS).following([], "v0", "")
        return Ledger(record, editions=[first], texts=texts)
    listing = _listing(folder, saved, labels)
    record = record.adding(_SOURCE, _decided(folder, saved, labels, listing))
    shown = Parts(labels, listing.lexicon, None, Settings(), short_forms=saved["short_forms"], record=record)
    rows = {ANSWERS: answer_sheet.rows(shown), LEXICON: lexicon_sheet.rows(shown)}
    rows[RULES] = _rule_rows(folder, labels)
    # Every edit of the other two sheets is in the decision already.
    checksums = {name: checksum(data) for name, data in texts.items()} | {LEXICON: folder.checksums[LEXICON]}
    editions = [Editions(name).following(rows[name], "v0", checksums.get(name, "")) for name in rows]
    return Ledger(record, editions=editions, texts=texts)


def clear_up(folder: Folder) -> None:
    """Once the folder has format 2, close the copies of documents that format 1 left open to others."""
    with suppress(OSError):
        (folder.place / _SAVED).unlink(missing_ok=True)
        for name in filter(folder.has, (REPORT, CACHE, *CACHED)):
            (folder.place / name).chmod((folder.place / name).stat().st_mode & 0o700)
        remove_drafts(folder.place)


def _source(folder: Folder, name: str) -> Source:
    return Source(folder.file(name), Reading(note=lambda _: None))


def _listing(folder: Folder, saved: Mapping[str, Any], labels: Sequence[str]) -> Listing:
    lines = read_stamped(_source(folder, LEXICON), lexicon_sheet.COLUMNS).lines if folder.has(LEXICON) else []
    cells = {line.cells["name"]: line.cells for line in reversed(lines)}
    lexicon = [
        _entry(Entry(name, label, 1.0, 0, origin, identifier), cells.get(name, {}))
        for label, origins in saved["rows"].items()
        for origin, names in origins.items()
        for name, identifier in names.items()
    ]
    written = {rule.key: rule for rule in _rules(folder, labels)}
    rules = [
        replace(written.get(key) or parse_rule(key, labels), weight=weight)
        for key, weight in saved["rules"].items()
    ]
    return Listing(lexicon, rules, sure_short_forms(saved["short_forms"], lexicon))


def _entry(entry: Entry, cells: Row) -> Entry:
    """Only the sheet has the scores and the counts, perhaps as a spreadsheet wrote them."""
    count = int(re.sub(r"[.,]0$|\D", "", cells.get("count", ""))[:18] or 0)
    cell, score = cells.get("score", ""), 0.5
    with suppress(ValueError):
        score = float(cell.replace(",", ".").removesuffix("%")) / (100 if cell.endswith("%") else 1)
    return replace(entry, count=count, score=learned_score(score) if entry.origin == "learned" else 1.0)


def _rule_rows(folder: Folder, labels: Sequence[str]) -> list[Row]:
    lines = rule_sheet.read(_source(folder, RULES), labels).lines if folder.has(RULES) else []
    return [line.cells for line in lines]


def _rules(folder: Folder, labels: Sequence[str]) -> list[Rule]:
    _rule_rows(folder, labels)  # It names the line of any mistake.
    lines = map(str.strip, re.split(r"[\r\n]", _source(folder, RULES).text)) if folder.has(RULES) else ()
    return [parse_rule(line, labels) for line in lines if line and not line.startswith("#")]


def _decided(
    folder: Folder, saved: Mapping[str, Any], labels: Sequence[str], listing: Listing
) -> Iterator[Change]:
    for kind in ("deleted_names", "deleted_seeds"):
        # Names were known by keys without case.
        names = dict.fromkeys(
            name for key in saved[kind] for name in (key, key if key.isupper() else key.title())
        )
        yield from (Deletion(name, seed=kind == "deleted_seeds") for name in names)
    for column, cells in saved["cells"].items():
        yield from (Cell(LEXICON, column, name, text) for name, text in cells.items())
    aliases = saved["cells"].get(SHORT_FOR, {})
    for entry in listing.lexicon:
        vouched = entry.origin == "learned" and aliases.get(entry.name)
        if vouched or (entry.origin == "answer" and not folder.has(ANSWERS)):
            yield Answer(entry.name, entry.label, id=entry.id)
    answers = list(_answer_changes(folder, [*saved["answer_labels"], *labels]))
    yield from answers
    # An answer held in any case, and its row kept the spelling of the seed that it overruled.
    rows = {name_key(entry.name): entry.name for entry in listing.lexicon if entry.origin == "answer"}
    for answer in (change for change in answers if isinstance(change, Answer) and not change.corrected):
        if case_key(name := rows.get(name_key(answer.name), answer.name)) != case_key(answer.name):
            yield replace(answer, name=name)
    yield from _rule_changes(folder, saved, labels)


def _answer_changes(folder: Folder, labels: Sequence[str]) -> Iterator[Change]:
    if folder.has(ANSWERS):
        source = _source(folder, ANSWERS)
        for line in answer_sheet.read(source, labels).lines:
            try:
                yield from answer_sheet.changes({}, filled(line.cells) if line.cells["name"] else {}, labels)
            except InputError as error:
                raise source.error(error, line.number) from None


def _rule_changes(folder: Folder, saved: Mapping[str, Any], labels: Sequence[str]) -> Iterator[Change]:
    rules, learned = _rules(folder, labels), saved["rules"]
    for key in sorted({*saved["deleted_rules"], *learned} - {rule.key for rule in rules}):
        pattern, _, label = key.partition(" => ")
        yield RuleChange(pattern, label, None)
    for rule in rules:
        if rule.key in saved["reweighed"] or learned.get(rule.key) != float(
            rule_sheet.rule_row(rule)["weight"]
        ):
            yield RuleChange(
                str(rule.pattern), rule.label, rule.weight, rule.key not in learned, rule.matches
            )
    for row in _rule_rows(folder, labels):
        if "weight" not in row:
            idle = None
            with suppress(InputError):
                idle = (found := _IDLE_RULE.fullmatch(row["name"])) and parse_rule(found[1], labels)
            if idle and idle.label.casefold() not in spell_labels(folder.manifest["labels"]):
                yield RuleChange(str(idle.pattern), idle.label, idle.weight)
            else:
                yield from rule_sheet.changes({}, row, labels)


def _old_digest(edits: Edits, saved: Mapping[str, Any]) -> str:
    lessons = [(a.name, a.label, a.corrected) for a in edits.answers.values() if a.label]
    lessons += sorted(saved["deleted_seeds"])
    return hashlib.sha256(ascii(lessons).encode()).hexdigest()[:16] if lessons else ""
