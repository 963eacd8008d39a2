"""One mode of a model, applied to a corpus: the lexicon, then a tagger or the rules, then the user's word."""

from functools import cached_property

import numpy as np

from seedner.errors import InputError
from seedner.features.outlines import Reader, shipped_reader
from seedner.features.patterns import find_matches
from seedner.model import deciding
from seedner.model.deciding import Ledger, Sources
from seedner.model.decoding import Senses, prefer_longer
from seedner.model.fast import FastTagger
from seedner.model.lexicon import Lookup
from seedner.model.rules import Rule, RuleTagger
from seedner.model.storage import Parts, StoredTagger
from seedner.model.tagger import Tagger, Tagging
from seedner.settings import Mode
from seedner.text.ranges import first_fit, rows_of
from seedner.text.tokens import Corpus, Indices


class Labeller:
    """Gives labelled mentions, OTHER among them, and the sources of each."""

    def __init__(self, parts: Parts, mode: Mode, lexicon: bool) -> None:
        self._parts, self._by_rules, self._lexicon = parts, mode == "rules", lexicon
        self._tagger = None if self._by_rules else _choose_tagger(parts, mode)
        self._own_rules = [rule for rule in parts.rules if rule.origin == "user"]
        if not (lexicon or self._tagger or (parts.rules if self._by_rules else self._own_rules)):
            lacks = "rules" if self._by_rules else "tagger"
            raise InputError(f"this model has no {lacks}, so it can tag nothing without its lexicon")
        self._entries = parts.lexicon if lexicon else []
        self._answered = {entry.name for entry in self._entries if entry.origin == "answer"}

    @cached_property
    def lookup(self) -> Lookup:
        return Lookup(self._entries, self._parts.labels)

    def tag(self, corpus: Corpus) -> tuple[Tagging, list[Sources]]:
        """Find the mentions too. They are in text order, without overlaps."""
        if not len(corpus):
            return Tagging.empty(), []
        ledger = Ledger(corpus, self._parts.labels)
        known, listed = self._look_up(ledger, None)
        if self._tagger:
            found = ledger.enter(self._tagger.tag(corpus, known))
        elif self._by_rules and self._parts.rules:
            # The papers' methods learn their rules on proper names alone.
            candidates = self._reader.outline(corpus).candidates(nouns=self._fast is not None)
            found = deciding.decide(ledger, listed, self._parts.rules, candidates, self._senses)
        else:
            found = listed[~self._senses.common_words(corpus, known)] if self._by_rules else listed
        if self._answered:
            found = prefer_longer(listed[self._as_answered(corpus, known)] + found)
        if self._own_rules:
            typed = known.mentions[known.scores == 1]
            found = deciding.overrule(ledger, found, typed, self._own_rules, self._reader.outline(corpus))
        return self._corrected(ledger, found) if self._lexicon else ledger.read(found)

    def classify(self, corpus: Corpus, given: Indices) -> tuple[Tagging, list[Sources]]:
        """Label exactly the (M, 2) given mentions."""
        if not len(given):
            return Tagging.empty(), []
        ledger = Ledger(corpus, self._parts.labels)
        known, found = self._look_up(ledger, given)
        if self._tagger:
            guessed = ledger.enter(self._tagger.classify(corpus, known))
            found = deciding.either(self._as_answered(corpus, known), found, guessed)
        elif self._by_rules:
            ruled = ledger.apply(self._parts.rules, given, by_name=True)
            found = deciding.either(known.scores > 0, found, ruled)
        if self._own_rules:
            found = deciding.relabel(ledger, found, known.scores == 1, self._own_rules)[0]
        return ledger.read(found)

    def rule_matches(self, corpus: Corpus, rule: Rule) -> Indices:
        """Among the candidates and single words that a rule of the user's would be tried on."""
        if not len(corpus):
            return np.zeros((0, 2), np.int64)
        outline = self._reader.outline(corpus)
        tried = np.concatenate([outline.candidates(nouns=True), outline.words(nouns=not rule.pattern.traits)])
        matched = tried[find_matches(corpus, tried, [rule.pattern])[:, 0]]
        return matched[first_fit(matched)]

    def _look_up(self, ledger: Ledger, given: Indices | None) -> tuple[Tagging, Tagging]:
        """What the lexicon says, and the same as entered in the ledger."""
        mentions, rows = self.lookup.match(ledger.corpus, given)
        known = self.lookup.label(mentions, rows, keep_unknown=given is not None)
        if not self._by_rules:
            return known, ledger.enter(known)
        rows = rows if given is not None else rows[rows_of(known.mentions, mentions)]
        names = (self._entries[row].name if row >= 0 else None for row in rows.tolist())
        return known, ledger.enter(known, [(f"lexicon: {name}",) if name else () for name in names])

    def _as_answered(self, corpus: Corpus, known: Tagging) -> np.ndarray:
        """Which mentions are spelled, case included, as the user answered. No tagger may doubt those."""
        answered = known.scores == 1
        answered[answered] = [
            " ".join(text.split()) in self._answered for text in corpus.spell(known.mentions[answered])
        ]
        return answered

    def _corrected(self, ledger: Ledger, found: Tagging) -> tuple[Tagging, list[Sources]]:
        before, sources = ledger.read(found)
        after = self._parts.edits.corrections.apply(ledger.corpus, before, self._parts.labels)
        if after is before:
            return before, sources
        moved = [(f"answer: {text}",) * self._by_rules for text in ledger.corpus.spell(after.mentions)]
        rows = rows_of(after.mentions, before.mentions).tolist()
        return after, [sources[row] if row >= 0 else own for row, own in zip(rows, moved, strict=True)]

    @cached_property
    def _fast(self) -> FastTagger | None:
        fast = self._parts.fast
        fast = fast.rebuilt if isinstance(fast, StoredTagger) else fast
        return fast if isinstance(fast, FastTagger) else None

    @property
    def _reader(self) -> Reader:
        return self._fast.reader if self._fast else shipped_reader("english")

    @property
    def _senses(self) -> Senses:
        return self._fast.senses if self._fast else Senses()


def _choose_tagger(parts: Parts, mode: Mode) -> Tagger | StoredTagger | None:
    if parts.tagger is not None and mode == "fast" and parts.fast is None:
        raise InputError(
            f"this model, learned by {parts.settings.method}, has no fast tagger; learn with the default "
            "method, or use --mode rules, which needs no encoder either"
        )
    if getattr(parts.tagger, "kind", None) == RuleTagger.kind:  # It is the rules, as they have been edited.
        return RuleTagger(parts.rules, parts.labels)
    return parts.fast if mode == "fast" else parts.tagger
