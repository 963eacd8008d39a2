"""`rules.txt`: the rules and the user's comments, a row a line."""

import re
from collections.abc import Iterator, Sequence

from seedner.errors import InputError
from seedner.formats.source import Source, split_lines
from seedner.formats.target import encode
from seedner.model.changes import Change, Comment, RuleChange
from seedner.model.folder import RULES
from seedner.model.parts import Parts
from seedner.model.sheets.comparison import Line
from seedner.model.sheets.editions import Row
from seedner.model.sheets.sheet import OWN, SheetContent, filled
from seedner.rules.decision_list import ARROW, WEIGHT_DIGITS, Rule
from seedner.rules.rule_file import check_label, format_rules, parse_rule

NAME = RULES
_STAMP = "# Keep this line, which tells your edits from later ones. Edition: "
_WAITING = "# Waiting for its label: "
_OWN_REMARK = re.compile(r"=>.*?\s#(?!\s*\d+ match)")


def rule_row(rule: Rule) -> Row:
    weight = f"{max(round(rule.weight, WEIGHT_DIGITS), 10**-WEIGHT_DIGITS):g}"
    own = "yes" * (rule.origin == "user")
    return filled({"name": str(rule.pattern), "label": rule.label, "weight": weight, OWN: own})


def rows(parts: Parts) -> list[Row]:
    return [*({"name": text, OWN: "yes"} for text in parts.edits.comments), *map(rule_row, parts.rules)]


def write(parts: Parts, stamp: str) -> bytes:
    edits = parts.edits
    waiting = [
        f"{_WAITING}{r.pattern} {ARROW} {r.label} {r.weight}" for r in edits.waiting_rules(parts.labels)
    ]
    lines = [*edits.comments, *waiting, _STAMP + stamp]
    return encode("".join(f"{line}\n" for line in lines) + format_rules(parts.rules))


def read(source: Source, labels: Sequence[str]) -> SheetContent:
    """A remark after a rule becomes a comment, with its rule."""
    header, content = set(format_rules([]).splitlines()), SheetContent([], [])
    for number, line in enumerate(map(str.strip, split_lines(source.text.removeprefix("\ufeff"))), 1):
        if line.startswith(_STAMP):
            content.stamps.append(line.removeprefix(_STAMP))
        elif line.startswith("#"):
            if line not in header and not line.startswith(_WAITING):
                content.lines.append(Line(number, {"name": line}))
        elif line:
            try:
                content.lines.append(Line(number, rule_row(parse_rule(line, labels))))
            except InputError as error:
                raise source.error(error, number) from None
            if _OWN_REMARK.search(line):
                content.lines.append(Line(number, {"name": f"# {' '.join(line.split())}"}))
    return content


def changes(old: Row, new: Row, labels: Sequence[str]) -> Iterator[Change]:
    """A rule that is added or relabelled is the user's own. One that only has another weight is not."""
    if "weight" not in (row := new or old):
        yield Comment(row["name"], kept=bool(new))
        return
    if old and old["label"] != new.get("label"):
        yield RuleChange(old["name"], old["label"], None)
    if new:
        own = OWN in old or old.get("label") != new["label"]
        yield RuleChange(new["name"], check_label(new["label"], labels), float(new["weight"]), own)
