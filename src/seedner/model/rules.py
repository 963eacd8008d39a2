"""The decision list: weighted patterns, their text file, and the tagger that applies them."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from seedner.errors import InputError
from seedner.features.patterns import NUMBER, SLOT, Pattern, find_matches
from seedner.model.mentions import MentionClassifier, names_by_document
from seedner.model.tagger import TaggerState, Tagging
from seedner.records import OTHER
from seedner.text.tokens import Corpus, Indices

WEIGHT_DIGITS = 4

# A pattern is written with spaces between its tokens, so it never holds the arrow itself.
_ARROW = "=>"
_HEADER = f"""\
# One rule a line:  PATTERN {_ARROW} LABEL WEIGHT  # a remark
# A pattern is a context, where {SLOT} stands for a name and {NUMBER} for any number, or a test of the name:
#   ends with "…"   starts with "…"   contains "…"   first word is "…"   last word is "…"   has the word "…"
#   looks like "Xx X-d"   is capitalised   is in capitals   is in lower case
# Join several with AND. Case is ignored in words. A weight is above 0 and at most 1, the default.
# A name's score for a label is 1 - (1 - w1)(1 - w2)... over the rules that match it in the document,
# and it takes the label that scores highest. The label {OTHER} blocks. Rules that you add hold in every mode.
"""
_REMARK = re.compile(r"\s+#(?:\s*(\d{1,18}) match(?:es)?)?(?:, e\.g\. (.*)|.*)")


@dataclass(frozen=True, slots=True)
class Rule:
    """A pattern with a label and a weight, and what it matched in the corpus that it was learned from."""

    pattern: Pattern
    label: str
    weight: float = 1.0
    matches: int = 0
    example: str = ""
    origin: Literal["learned", "user"] = "learned"
    """A rule that the user added or relabelled holds in every mode."""

    @property
    def key(self) -> str:
        """What makes two rules the same one."""
        return f"{self.pattern} {_ARROW} {self.label}"


def format_rules(rules: Sequence[Rule]) -> str:
    """The text of `rules.txt`, with a blank line between labels."""
    lines = [_HEADER.rstrip()]
    for number, rule in enumerate(rules):
        if number == 0 or rule.label != rules[number - 1].label:
            lines.append("")
        pattern = re.sub("^#", r"\\#", str(rule.pattern))
        line = f"{pattern:<48} {_ARROW} {rule.label} {rule.weight}"
        if rule.matches or rule.example:
            line += f"  # {rule.matches} match{'' if rule.matches == 1 else 'es'}"
            line += f", e.g. {' '.join(rule.example.split())}" if rule.example else ""
        lines.append(line)
    return "\n".join(lines) + "\n"


def parse_rules(
    text: str, source: str, labels: Sequence[str], learned: Collection[str] | None = None
) -> list[Rule]:
    """Undo `format_rules`, on a file that a person may have edited. OTHER is always a label.

    A rule is the user's if its key is not among the `learned` ones.
    """
    rules = []
    for number, line in enumerate(re.split(r"\r\n|[\r\n]", text.removeprefix("\ufeff")), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                rules.append(_parse_rule(line.strip(), [*labels, OTHER]))
            except InputError as error:
                raise InputError(f"{source}, line {number}: {error}") from None
    return [
        rule if learned is None or rule.key in learned else replace(rule, origin="user") for rule in rules
    ]


def _parse_rule(line: str, labels: list[str]) -> Rule:
    written, arrow, verdict = line.partition(_ARROW)
    if not arrow:
        raise InputError(f'a rule needs "{_ARROW}", as in "{SLOT} said {_ARROW} {labels[0]} 0.9"')
    pattern = Pattern.parse(re.sub(r"^\\#", "#", written))
    verdict = verdict.strip()
    # A label may itself hold spaces, digits or "#", so it is recognised rather than split off.
    fitting = [label for label in labels if re.match(rf"{re.escape(label)}(?!\S)", verdict)]
    if not fitting:
        given = _REMARK.sub("", verdict)
        raise InputError(f"{given!r} does not start with a label; the model has {', '.join(labels)}")
    label = max(fitting, key=len)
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


def matching_rules(corpus: Corpus, mentions: Indices, rules: Sequence[Rule]) -> list[list[int]]:
    """For each of (M, 2) mentions, the positions of the rules that match it."""
    matching: list[list[int]] = [[] for _ in mentions]
    for row, position in find_matches(corpus, mentions, [rule.pattern for rule in rules]).tolist():
        matching[row].append(position)
    return matching


class RuleTagger(MentionClassifier):
    """Gives a name the label of highest noisy-or score, or OTHER if no rule matches it."""

    kind: ClassVar[str] = "rules"

    def __init__(self, rules: Sequence[Rule], labels: Sequence[str]) -> None:
        self.rules, self.labels = list(rules), list(labels)
        self._weights = np.zeros((len(rules), len(labels) + 1))
        for row, rule in enumerate(rules):
            self._weights[row, [*labels, OTHER].index(rule.label)] = rule.weight

    def score(
        self, corpus: Corpus, mentions: Indices, groups: Indices
    ) -> tuple[NDArray[np.float64], Indices]:
        """Equation 5: (G, K + 1) scores 1 − ∏(1 − w) of G groups of mentions.

        With them come (H, 2) distinct pairs of a group and a rule that matched it.
        """
        hits = find_matches(corpus, mentions, [rule.pattern for rule in self.rules])
        pairs = np.unique(groups[hits[:, 0]] << 32 | hits[:, 1])
        fired = np.column_stack(np.divmod(pairs, 1 << 32))
        doubts = np.ones((groups.max(initial=-1) + 1, len(self.labels) + 1))
        np.multiply.at(doubts, fired[:, 0], 1 - self._weights[fired[:, 1]])
        return 1 - doubts, fired

    def candidates(self, corpus: Corpus) -> Indices:
        return super().candidates(corpus) if self.rules else np.zeros((0, 2), np.int64)

    def guess(self, corpus: Corpus, mentions: Indices) -> Tagging:
        return self.decide(corpus, mentions, names_by_document(corpus, mentions)[1])[0]

    def decide(
        self, corpus: Corpus, mentions: Indices, groups: Indices
    ) -> tuple[Tagging, dict[int, list[int]]]:
        """The mentions with their groups' labels, and for each group the rules that gave it its label."""
        scores, fired = self.score(corpus, mentions, groups)
        best = scores.max(axis=1)
        # OTHER wins a tie, so that a person's blocking rule of weight 1 always holds.
        labels = np.where(scores[:, -1] == best, len(self.labels), scores.argmax(axis=1))
        reasons: dict[int, list[int]] = {}
        for group, position in fired[self._weights[fired[:, 1], labels[fired[:, 0]]] > 0].tolist():
            reasons.setdefault(group, []).append(position)
        return Tagging(mentions, labels[groups], best[groups]), reasons

    def state(self) -> TaggerState:
        return TaggerState({"labels": self.labels, "rules": format_rules(self.rules)}, {})


def from_state(state: TaggerState) -> RuleTagger:
    """Undo `RuleTagger.state`."""
    labels = state.config["labels"]
    return RuleTagger(parse_rules(state.config["rules"], "the tagger's rules", labels), labels)
