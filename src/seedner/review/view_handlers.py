"""The page's calls that change nothing. No reply holds an offset, since browsers count them another way."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np

from seedner.active.sentences import Sentence, sentences_at
from seedner.active.session import Session
from seedner.api import Model
from seedner.errors import InputError
from seedner.highlight import colours_of, pieces
from seedner.records import OTHER
from seedner.rules.decision_list import ARROW, WEIGHT_DIGITS, Rule
from seedner.rules.rule_file import check_label, parse_rule
from seedner.settings import Mode
from seedner.text.matching import name_key
from seedner.text.tokens import TOKEN

Reply = dict[str, Any]

_SENTENCES, _PASTED_CHARACTERS = 12, 200_000


@dataclass
class ViewHandlers:
    """Each public method is a call."""

    session: Session
    name: str
    _listed: dict[str, tuple[Model, int]] = field(default_factory=dict)
    _versions: "count[int]" = field(default_factory=count)
    _tagging: threading.Lock = field(default_factory=threading.Lock)

    def opening(self) -> Reply:
        model = self.session.model
        return {
            "name": self.name,
            "colours": list(colours_of(model.labels).items()),
            "modes": ["accurate", *["fast"] * (model.fast is not None), "rules"],
        }

    def questions(self, count: int, exclude: list[str]) -> Reply:
        """Give more questions, and those of the excluded names that have been decided."""
        asked = [
            {"name": q.name, "count": q.count, "guess": q.guess, "sentences": _in_tokens(q.sentences)}
            for q in self.session.questions(count, exclude)
        ]
        closed = self.session.record.edits.closed
        return {"asked": asked, "closed": [name for name in exclude if name_key(name) in closed]}

    def names(self, version: int | None) -> Reply | None:
        """The whole lexicon, unless the page has this `version` of it."""
        model = self.session.model
        rows = ((entry.name, entry.label, entry.score, entry.count, entry.origin) for entry in model.lexicon)
        return self._if_changed("names", model, version, rows)

    def rules(self, version: int | None) -> Reply | None:
        model = self.session.model
        rows = (
            (str(rule.pattern), rule.label, rule.weight, rule.matches, rule.origin) for rule in model.rules
        )
        return self._if_changed("rules", model, version, rows)

    def describe_name(self, text: str) -> Reply:
        sentences, model = self.session.sentences(text, _SENTENCES), self.session.model
        about = [
            f"Short for {model.short_forms[text]}." if text in model.short_forms else "",
            f"Learned in round {model.rounds[text]}." if text in model.rounds else "",
            f"This seed looks more like {model.doubted[text]}." if text in model.doubted else "",
            "" if sentences else "It does not occur in the documents.",
        ]
        return {"about": " ".join(filter(None, about)), "sentences": _in_tokens(sentences)}

    def describe_rule(self, text: str) -> Reply:
        """Any pattern, so that one can be tried before it is added. Each sentence shows another name."""
        rule, corpus = typed_rule(text, OTHER, 1, self.session.labels), self.session.corpus
        mentions = self.session.model.rule_matches(corpus, rule)
        if not len(mentions):
            return {
                "about": f"It matches nothing in the documents. {rule.pattern.explain()}",
                "sentences": [],
            }
        spellings = np.array([" ".join(name.casefold().split()) for name in corpus.spell(mentions)], object)
        _, firsts, counts = np.unique(spellings, return_index=True, return_counts=True)
        rows = dict.fromkeys(
            [*firsts[np.argsort(-counts, kind="stable")], *range(len(mentions))[:_SENTENCES]]
        )
        return {
            "about": f"Matches in the documents: {len(mentions):,}. Different names: {len(firsts):,}.",
            "sentences": _in_tokens(sentences_at(corpus, mentions[list(rows)[:_SENTENCES]])),
        }

    def tag(self, text: str, mode: Mode) -> list[Reply]:
        """The text in pieces, of which the spans have a label."""
        if len(text) > _PASTED_CHARACTERS:
            raise InputError(f"this text is past {_PASTED_CHARACTERS:,} characters; use `seedner tag` for it")
        with self._tagging:
            spans = self.session.model.tag(text, mode=mode)
        by_end = {s.end: {"label": s.label, "score": s.score, "sources": s.sources} for s in spans}
        return [{"text": piece} | by_end.get(end, {}) for piece, end, _ in pieces(text, spans)]

    def _if_changed(
        self, kind: str, model: Model, version: int | None, rows: Iterable[object]
    ) -> Reply | None:
        listed, current = self._listed.get(kind, (None, 0))
        if listed is not model:
            current = next(self._versions)
            self._listed[kind] = model, current
        return None if version == current else {"version": current, "rows": list(rows)}


def typed_rule(text: str, label: str, weight: float, labels: Sequence[str]) -> Rule:
    """Read the rule box: a whole line of `rules.txt`, or a pattern that takes this label and weight."""
    rule = parse_rule(
        text if ARROW in text else f"{text} {ARROW} {label} {round(weight, WEIGHT_DIGITS)}", labels
    )
    check_label(rule.label, labels)
    return rule


def _in_tokens(sentences: Iterable[Sentence]) -> list[Reply]:
    """Each as its gaps and tokens in turn, with the name's first token and its last + 1."""
    replies = []
    for sentence in sentences:
        parts = TOKEN.split(sentence.text)
        edges = np.cumsum([len(part) for part in parts])
        first = int(np.searchsorted(edges[1::2], sentence.start, side="right"))
        last = int(np.searchsorted(edges[:-1:2], sentence.end))
        replies.append({"parts": parts, "first": first, "last": last})
    return replies
