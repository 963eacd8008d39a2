"""One mode of a model, applied to a corpus: the lexicon, then a tagger or the rules, then the user's word."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from seedner.arrays import Indices, Mask
from seedner.errors import InputError
from seedner.model.abbreviations import follow_abbreviations
from seedner.model.corrections import Corrections
from seedner.model.fast_tagger import FastTagger
from seedner.model.label_mapping import MappedTagger
from seedner.model.lexicon import Lookup
from seedner.model.parts import Parts, StoredTagger
from seedner.model.precedence import Origin, is_typed, overrule, resolve, settle
from seedner.model.rule_tagger import RuleTagger
from seedner.model.tagger import Tagger
from seedner.model.user_rules import UserRules, regex_spans, rule_candidates
from seedner.nn.span_proposals import WordModel, shipped_word_model
from seedner.rules.decision_list import DecisionList, Rule
from seedner.rules.patterns import find_matches
from seedner.settings import Mode
from seedner.text.ranges import first_fit, rows_of
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus

_HINT_SCORE = 0.3
"""What a tagger is told of a name that may be an ordinary word, on the scale of a learned name's score."""


class Labeller:
    """Gives labelled mentions, OTHER among them."""

    def __init__(self, parts: Parts, mode: Mode, lexicon: bool) -> None:
        self._parts, self._by_rules, self._lexicon = parts, mode == "rules", lexicon
        self._tagger = None if self._by_rules else _choose_tagger(parts, mode)
        own_rules = [rule for rule in parts.rules if rule.origin == "user"]
        self._regexes = [rule for rule in own_rules if rule.pattern.regex]
        on_candidates = [rule for rule in own_rules if not rule.pattern.regex]
        self._user_rules = UserRules(on_candidates, parts.labels) if on_candidates else None
        if not (lexicon or self._tagger or (parts.rules if self._by_rules else own_rules)):
            lacks = "rules" if self._by_rules else "tagger"
            raise InputError(f"this model has no {lacks}, so it can tag nothing without its lexicon")
        self._entries = parts.lexicon if lexicon else []
        self._other = len(parts.labels)

    @cached_property
    def lookup(self) -> Lookup:
        return Lookup(self._entries, self._parts.labels)

    def tag(self, corpus: Corpus, min_score: float = 0) -> tuple[Corpus, Spans]:
        """Find and label mentions, in text order and without overlaps. `min_score` spares the user's own.

        They come with their corpus, in which a token is cut if a name or a regular expression ends inside it.
        """
        if not len(corpus):
            return corpus, Spans.empty()
        corpus = self.lookup.matcher.split_particles(corpus)
        corpus, matched = regex_spans(corpus, self._regexes, self._parts.labels)
        known = self._look_up(self.lookup, corpus, None)
        # A longer learned name can hide a typed one from the whole lexicon's matches.
        own = known if self._typed is self.lookup else self._look_up(self._typed, corpus, None)
        own = own[is_typed(own) & self._is_not_shadowed(own, known)]
        own = resolve(own + matched) if len(matched) else own
        if self._tagger:
            found = self._tagger.tag(corpus, known)
        else:
            found = self._tag_by_rules(corpus, known) if self._by_rules else known
        if self._user_rules:
            own = self._user_rules.relabel(corpus, own)
            own = resolve(own + self._user_rules.find(self._word_model.proposals(corpus), found))
        # Whatever a tagger says of the user's names, they are already among `own` if they are to be obeyed.
        found = replace(found, origins=np.where(is_typed(found), Origin.LEARNED_NAME, found.origins))
        found = found[(found.labels < self._other) & (found.scores.astype(float).round(3) >= min_score)]
        found = settle(corpus, own, found, self._other)
        return corpus, self._corrected(corpus, found) if self._lexicon else found

    def classify(self, corpus: Corpus, given: Indices, min_score: float = 0) -> Spans:
        """Label exactly the (M, 2) given mentions. A learned label below `min_score` becomes OTHER."""
        if not len(given):
            return Spans.empty()
        found = known = self._look_up(self.lookup, corpus, given)
        if self._tagger:
            found = known.where(is_typed(known), self._tagger.classify(corpus, known))
        elif self._by_rules:
            found = replace(known, scores=np.where(known.origins == Origin.HINT, 0, known.scores))
            found = overrule(found, self._apply_rules(corpus, given))
        if self._regexes:
            found = UserRules(self._regexes, self._parts.labels).relabel(corpus, found)
        if self._user_rules:
            found = self._user_rules.relabel(corpus, found)
        scores = found.scores.astype(float).round(3)
        unsure = ((scores < min_score) & (found.origins < Origin.USER_RULE)) | (found.origins == Origin.HINT)
        return replace(found, labels=np.where(unsure, self._other, found.labels))

    def canonical(self, text: str, label: str) -> str | None:
        """Follow a listed name to the one that it stands for, if there is one."""
        chain = [text]
        while self._parts.short_forms and (row := self.lookup.row_of(chain[-1])) is not None:
            entry = self._entries[row]
            full = self._parts.short_forms.get(entry.name)
            if full is None or entry.label != label or full in chain:
                break
            chain.append(full)
        return chain[-1] if len(chain) > 1 else None

    def rule_matches(self, corpus: Corpus, rule: Rule) -> Indices:
        """Give the (M, 2) mentions that a rule of the user's would match."""
        if not len(corpus):
            return np.zeros((0, 2), np.int64)
        if rule.pattern.regex:  # Whole tokens, since the caller keeps its own corpus.
            cut, found = regex_spans(corpus, [rule], self._parts.labels)
            places = cut.locate(found.mentions).tolist()
            return np.array([corpus.cover(*place) for place in places], np.int64).reshape(-1, 2)
        tried = rule_candidates(self._word_model.proposals(corpus), any_word=rule.pattern.has_tests)
        matched = tried[find_matches(corpus, tried, [rule.pattern])[:, 0]]
        return matched[first_fit(matched)]

    def _look_up(self, lookup: Lookup, corpus: Corpus, given: Indices | None) -> Spans:
        """Match names. If the model reads context, a typed name that has lost its capital is only a hint."""
        mentions, rows = lookup.match(corpus, given)
        known = lookup.label(mentions, rows, keep_unknown=given is not None)
        rows = rows if given is not None else rows[rows_of(known.mentions, mentions)]
        if self._parts.tagger is not None:
            one_word = known.mentions[:, 1] - known.mentions[:, 0] == 1
            doubted = is_typed(known) | (one_word & self._by_rules)
            hints = replace(known, scores=known.scores * _HINT_SCORE).made_by(Origin.HINT)
            known = hints.where(doubted & lookup.lost_capital(corpus, known.mentions, rows), known)
        if not self._by_rules:
            return known
        return known.citing(
            (f"lexicon: {lookup.entries[row].name}",) if row >= 0 else () for row in rows.tolist()
        )

    def _is_not_shadowed(self, typed: Spans, known: Spans) -> Mask:
        """Mark the typed matches, bar those that a learned "basil" takes from a typed "Basil"."""
        rows = rows_of(typed.mentions, known.mentions)
        return np.append(is_typed(known), True)[rows]

    def _tag_by_rules(self, corpus: Corpus, known: Spans) -> Spans:
        """Join the lexicon's matches with the candidates that the decision list labels."""
        known = known[known.origins != Origin.HINT]
        if not self._decision_list.rules:
            return known
        # The papers' methods learn their rules on proper names alone.
        ruled = self._apply_rules(
            corpus, self._word_model.proposals(corpus).candidates(nouns=bool(self._fast))
        )
        ruled = ruled[(ruled.labels < len(self._parts.labels)) & (ruled.scores > 0)]
        return follow_abbreviations(corpus, resolve(known + ruled))

    def _apply_rules(self, corpus: Corpus, mentions: Indices) -> Spans:
        return self._decision_list.decide(corpus, mentions, by_name=True).made_by(Origin.LEARNED_RULE)

    def _corrected(self, corpus: Corpus, found: Spans) -> Spans:
        found = self._corrections.apply(corpus, found, self._parts.labels)
        if self._by_rules:
            for row in np.flatnonzero(found.origins == Origin.CORRECTION):
                found.sources[row] = (f"answer: {corpus.spell(found.mentions[[row]])[0]}",)
        return found

    @cached_property
    def _typed(self) -> Lookup:
        typed = [entry for entry in self._entries if entry.origin != "learned"]
        return self.lookup if len(typed) == len(self._entries) else Lookup(typed, self._parts.labels)

    @cached_property
    def _corrections(self) -> Corrections:
        return self._parts.edits.corrections(self._parts.labels)

    @cached_property
    def _decision_list(self) -> DecisionList:
        return DecisionList([r for r in self._parts.rules if not r.pattern.regex], self._parts.labels)

    @cached_property
    def _fast(self) -> FastTagger | None:
        fast = self._parts.fast
        fast = fast.rebuilt if isinstance(fast, StoredTagger) else fast
        return fast if isinstance(fast, FastTagger) else None

    @property
    def _word_model(self) -> WordModel:
        return self._fast.word_model if self._fast else shipped_word_model("english")


def _choose_tagger(parts: Parts, mode: Mode) -> Tagger | StoredTagger | MappedTagger | None:
    if parts.tagger is not None and mode == "fast" and parts.fast is None:
        raise InputError(
            f"this model, learned by {parts.settings.method}, has no fast tagger; learn with the default "
            "method, or use --mode rules, which needs no encoder either"
        )
    if getattr(parts.tagger, "kind", None) == RuleTagger.kind:  # It is the rules, as they have been edited.
        return RuleTagger(parts.rules, parts.labels)
    tagger = parts.fast if mode == "fast" else parts.tagger
    return (
        MappedTagger(tagger, parts.outputs, parts.labels)
        if tagger and parts.outputs != parts.labels
        else tagger
    )
