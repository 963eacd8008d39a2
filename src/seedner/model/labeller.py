"""One mode of a model, applied to a corpus: the lexicon, then a tagger or the rules, then the user's word."""

from functools import cached_property

import numpy as np

from seedner.arrays import Indices, Mask
from seedner.errors import InputError
from seedner.model.abbreviations import follow_abbreviations
from seedner.model.decoding import Senses
from seedner.model.fast_tagger import FastTagger
from seedner.model.lexicon import Lookup
from seedner.model.parts import Parts, StoredTagger
from seedner.model.precedence import Origin, overrule, resolve
from seedner.model.rule_tagger import RuleTagger
from seedner.model.tagger import Tagger
from seedner.model.user_rules import UserRules, rule_candidates
from seedner.nn.span_proposals import WordModel, shipped_word_model
from seedner.rules.decision_list import DecisionList, Rule
from seedner.rules.patterns import find_matches
from seedner.settings import Mode
from seedner.text.ranges import first_fit, rows_of
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus


class Labeller:
    """Gives labelled mentions, OTHER among them."""

    def __init__(self, parts: Parts, mode: Mode, lexicon: bool) -> None:
        self._parts, self._by_rules, self._lexicon = parts, mode == "rules", lexicon
        self._tagger = None if self._by_rules else _choose_tagger(parts, mode)
        own_rules = [rule for rule in parts.rules if rule.origin == "user"]
        self._user_rules = UserRules(own_rules, parts.labels) if own_rules else None
        if not (lexicon or self._tagger or (parts.rules if self._by_rules else own_rules)):
            lacks = "rules" if self._by_rules else "tagger"
            raise InputError(f"this model has no {lacks}, so it can tag nothing without its lexicon")
        self._entries = parts.lexicon if lexicon else []
        self._answered = {entry.name for entry in self._entries if entry.origin == "answer"}

    @cached_property
    def lookup(self) -> Lookup:
        return Lookup(self._entries, self._parts.labels)

    def tag(self, corpus: Corpus) -> Spans:
        """Find and label mentions. They are in text order, without overlaps."""
        if not len(corpus):
            return Spans.empty()
        known = self._look_up(corpus, None)
        if self._tagger:
            found = self._tagger.tag(corpus, known)
        else:
            found = self._tag_by_rules(corpus, known) if self._by_rules else known
        if self._answered:
            found = resolve(known[self._as_answered(corpus, known)] + found)
        if self._user_rules:
            found = self._user_rules.apply(found, self._word_model.proposals(corpus))
        return self._corrected(corpus, found) if self._lexicon else found

    def classify(self, corpus: Corpus, given: Indices) -> Spans:
        """Label exactly the (M, 2) given mentions."""
        if not len(given):
            return Spans.empty()
        found = known = self._look_up(corpus, given)
        if self._tagger:
            found = known.where(self._as_answered(corpus, known), self._tagger.classify(corpus, known))
        elif self._by_rules:
            found = overrule(known, self._apply_rules(corpus, given))
        return self._user_rules.relabel(corpus, found) if self._user_rules else found

    def rule_matches(self, corpus: Corpus, rule: Rule) -> Indices:
        """Give the (M, 2) mentions that a rule of the user's would match."""
        if not len(corpus):
            return np.zeros((0, 2), np.int64)
        tried = rule_candidates(self._word_model.proposals(corpus), any_word=bool(rule.pattern.tests))
        matched = tried[find_matches(corpus, tried, [rule.pattern])[:, 0]]
        return matched[first_fit(matched)]

    def _look_up(self, corpus: Corpus, given: Indices | None) -> Spans:
        mentions, rows = self.lookup.match(corpus, given)
        known = self.lookup.label(mentions, rows, keep_unknown=given is not None)
        if not self._by_rules:
            return known
        rows = rows if given is not None else rows[rows_of(known.mentions, mentions)]
        return known.citing(
            (f"lexicon: {self._entries[row].name}",) if row >= 0 else () for row in rows.tolist()
        )

    def _tag_by_rules(self, corpus: Corpus, known: Spans) -> Spans:
        """Join the lexicon's matches with the candidates that the decision list labels."""
        known = known[~self._senses.common_words(corpus, known)]
        if not self._parts.rules:
            return known
        # The papers' methods learn their rules on proper names alone.
        ruled = self._apply_rules(
            corpus, self._word_model.proposals(corpus).candidates(nouns=bool(self._fast))
        )
        ruled = ruled[(ruled.labels < len(self._parts.labels)) & (ruled.scores > 0)]
        return follow_abbreviations(corpus, resolve(known + ruled))

    def _apply_rules(self, corpus: Corpus, mentions: Indices) -> Spans:
        return self._decision_list.decide(corpus, mentions, by_name=True).made_by(Origin.LEARNED_RULE)

    def _as_answered(self, corpus: Corpus, known: Spans) -> Mask:
        """Mark the mentions spelled exactly as the user answered, which no tagger may doubt."""
        answered = known.origins == Origin.ANSWER
        spelled = corpus.spell(known.mentions[answered])
        answered[answered] = [" ".join(text.split()) in self._answered for text in spelled]
        return answered

    def _corrected(self, corpus: Corpus, found: Spans) -> Spans:
        found = self._parts.edits.corrections.apply(corpus, found, self._parts.labels)
        if self._by_rules:
            for row in np.flatnonzero(found.origins == Origin.CORRECTION):
                found.sources[row] = (f"answer: {corpus.spell(found.mentions[[row]])[0]}",)
        return found

    @cached_property
    def _decision_list(self) -> DecisionList:
        return DecisionList(self._parts.rules, self._parts.labels)

    @cached_property
    def _fast(self) -> FastTagger | None:
        fast = self._parts.fast
        fast = fast.rebuilt if isinstance(fast, StoredTagger) else fast
        return fast if isinstance(fast, FastTagger) else None

    @property
    def _word_model(self) -> WordModel:
        return self._fast.word_model if self._fast else shipped_word_model("english")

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
