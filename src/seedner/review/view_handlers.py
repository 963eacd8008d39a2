"""The page's calls that change nothing. No reply holds an offset, since browsers count them another way."""

import threading
from collections.abc import Iterable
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
from seedner.rules.decision_list import Rule
from seedner.rules.patterns import Pattern
from seedner.settings import Mode
from seedner.text.tokens import TOKEN

Reply = dict[str, Any]

_SENTENCES, _UNDOABLE, _PASTED_CHARACTERS = 12, 200, 200_000


@dataclass
class ViewHandlers:
    """Each public method is a call."""

    session: Session
    name: str
    _listed: dict[str, tuple[Model, int]] = field(default_factory=dict)
    _versions: "count[int]" = field(default_factory=count)
    _tagging: threading.Lock = field(default_factory=threading.Lock)

    def opening(self) -> Reply:
        model, answers = self.session.model, self.session.answers()
        return {
            "name": self.name,
            "colours": list(colours_of(model.labels).items()),
            "answers": [
                {"name": answer.name, "label": answer.label, "corrected": answer.corrected}
                for answer in answers[-_UNDOABLE:]
            ],
            "earlier": sum(answer.label is not None for answer in answers[:-_UNDOABLE]),
            "modes": ["accurate", *["fast"] * (model.fast is not None), "rules"],
        }

    def questions(self, count: int, exclude: list[str]) -> list[Reply]:
        return [
            {"name": asked.name, "count": asked.count, "guess": asked.guess}
            | {"sentences": _in_tokens(asked.sentences)}
            for asked in self.session.questions(count, exclude)
        ]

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
        corpus = self.session.corpus
        mentions = self.session.model.rule_matches(corpus, Rule(Pattern.parse(text), OTHER))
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
