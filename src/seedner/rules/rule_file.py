"""Rules as the text of `rules.txt`."""

import re
from collections.abc import Sequence

import numpy as np

from seedner.errors import InputError
from seedner.records import OTHER
from seedner.rules.decision_list import ARROW, Rule
from seedner.rules.patterns import NUMBER, REGEX_RULE, SLOT, Pattern

_HEADER = f"""\
# One rule a line:  PATTERN {ARROW} LABEL WEIGHT  # a remark
# A pattern is a context, where {SLOT} stands for a name and {NUMBER} for any number, or a test of the name:
#   ends with "…"   starts with "…"   contains "…"   first word is "…"   last word is "…"   has the word "…"
#   looks like "Xx X-d"   is capitalised   is in capitals   is in lower case
# Join several with AND. Case is ignored in words. A weight is above 0 and at most 1, the default.
# Also:  in OR at @ENTITY   AND NOT ends with "ly"   exactly "US" @ENTITY   and, alone,  matches /REGEX/
# A name's score for a label is 1 - (1 - w1)(1 - w2)... over the rules that match it in the document,
# and it takes the label that scores highest. The label {OTHER} blocks. Rules that you add hold in every mode.
"""
_WEIGHT = re.compile(r"\s+[\d.,]+$")
_REMARK = re.compile(r"\s+#(?:\s*(\d{1,18}) match(?:es)?)?(?:, e\.g\. (.*)|.*)")


def format_rules(rules: Sequence[Rule]) -> str:
    """The text of `rules.txt`, with a blank line between labels."""
    lines = [_HEADER.rstrip()]
    for number, rule in enumerate(rules):
        if number == 0 or rule.label != rules[number - 1].label:
            lines.append("")
        pattern = re.sub("^#", r"\\#", str(rule.pattern))
        line = f"{pattern:<48} {ARROW} {rule.label} {rule.weight}"
        if rule.matches or rule.example:
            line += f"  # {rule.matches} match{'' if rule.matches == 1 else 'es'}"
            line += f", e.g. {' '.join(rule.example.split())}" if rule.example else ""
        lines.append(line)
    return "\n".join(lines) + "\n"


def parse_rules(text: str, source: str, labels: Sequence[str]) -> list[Rule]:
    """Undo `format_rules`. OTHER is always a label."""
    rules = []
    for number, line in enumerate(re.split(r"\r\n|[\r\n]", text.removeprefix("\ufeff")), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                rules.append(parse_rule(line.strip(), labels))
                check_label(rules[-1].label, labels)
            except InputError as error:
                raise InputError(f"{source}, line {number}: {error}") from None
    return rules


def parse_rule(line: str, labels: Sequence[str]) -> Rule:
    """Read one line. Its label may be none of these, since a stale file can name one that is gone."""
    regex = re.match(rf"({REGEX_RULE})\s*({ARROW})(.*)", line)
    written, arrow, verdict = regex.group(1, 3, 4) if regex else line.partition(ARROW)
    if not arrow:
        raise InputError(f'a rule needs "{ARROW}", as in "{SLOT} said {ARROW} {[*labels, OTHER][0]} 0.9"')
    pattern = Pattern.parse(re.sub(r"^\\#", "#", written))
    verdict = verdict.strip()
    # A label may itself hold spaces, digits or "#", so it is recognised rather than split off.
    fitting = [
        label for label in [OTHER, *labels] if re.match(rf"{re.escape(label)}(?!\S)", verdict, re.IGNORECASE)
    ]
    label = max(reversed(fitting), key=len, default=_WEIGHT.sub("", _REMARK.sub("", verdict)))
    rest = verdict[len(label) :]
    remark = _REMARK.search(rest)
    number = _REMARK.sub("", rest).strip()
    try:
        weight = float(number or 1)
    except ValueError:
        weight = np.nan
    if not 0 < weight <= 1:
        raise InputError(f"the weight {number!r} must be a number above 0 and at most 1")
    matches, example = remark.groups("") if remark else ("", "")
    return Rule(pattern, label, weight, int(matches or 0), example)


def check_label(label: str, labels: Sequence[str]) -> str:
    if label not in (*labels, OTHER):
        problem = f"{label!r:.60} is not a label" if label else f'no label follows "{ARROW}"'
        raise InputError(f"{problem}; the model has {', '.join([*labels, OTHER])}")
    return label
