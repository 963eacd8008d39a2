"""Why a name has its label, or none."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from seedner.active.sentences import Sentence, sentences_of
from seedner.api import Model
from seedner.errors import InputError
from seedner.model.candidate_stats import CandidateStats, read_candidate_stats
from seedner.model.lexicon import Entry, Lookup, case_key
from seedner.records import OTHER
from seedner.rules.decision_list import Rule, matching_rules
from seedner.text.matching import Matcher, name_key, tidy_name
from seedner.text.tokens import Corpus, tokenise

_NEAREST, _SENTENCES, _RULES_SHOWN = 5, 5, 10


@dataclass(frozen=True)
class Neighbour:
    """A seed or an answer, and the cosine between its vector and the name's."""

    name: str
    label: str
    similarity: float


@dataclass(frozen=True)
class Explanation:
    """What a model holds on one name. Whatever its method does not use is empty."""

    name: str
    label: str | None
    """What the lexicon gives it: a label, OTHER if it is blocked, or `None`."""
    reason: str
    entry: Entry | None
    round: int | None
    """In which it joined its label's pool."""
    count: int | None
    """Its mentions in the corpus, or `None` without the working cache."""
    scores: dict[str, float]
    """What learning gave the name for each label and for OTHER, best first. Near 1 is sure."""
    tagged: dict[str, int]
    """How many of its candidate mentions the tagger alone gave each label when it was trained."""
    rules: list[tuple[Rule, int]]
    """Each rule that matches it, and at how many mentions."""
    nearest: list[Neighbour]
    sentences: list[Sentence]

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def lines(self) -> Iterator[str]:
        yield f"{self.name}: {self.label or 'no label'}"
        yield self.reason
        if self.count is None:
            yield "The working cache is gone, so its mentions are not known."
        else:
            yield f"Mentions in the corpus: {self.count:,}"
        if self.scores:
            yield "Scores: " + ", ".join(f"{label} {score:.2f}" for label, score in self.scores.items())
        if self.tagged:
            yield "The tagger alone read: " + ", ".join(
                f"{n:,} as {label}" for label, n in self.tagged.items()
            )
        rules = [
            f"{rule.key} {rule.weight:.2f}  ({'yours; ' * (rule.origin == 'user')}at {times:,} of them)"
            if self.count
            else f"{rule.key} {rule.weight:.2f}{'  (yours)' * (rule.origin == 'user')}"
            for rule, times in self.rules
        ]
        more = [f"and {len(rules) - _RULES_SHOWN:,} more"] * (len(rules) > _RULES_SHOWN)
        sections = {
            "Rules that match it": [*rules[:_RULES_SHOWN], *more] or ["none"],
            "Nearest seeds and answers": [f"{n.similarity:.2f}  {n.name} ({n.label})" for n in self.nearest],
            "Sentences": list(map(str, self.sentences)),
        }
        for heading, lines in sections.items():
            if lines:
                yield from ("", heading, *(f"  {line}" for line in lines))


def explain_name(model: Model, name: str, corpus: Corpus | None) -> Explanation:
    """`corpus` is the one that the model was learned from, if the cache still has it."""
    if not isinstance(name, str) or not name_key(name := tidy_name(name)):
        raise InputError(f"{name!r:.60} is not a name; give one as the documents spell it")
    lookup = Lookup(model.lexicon, model.labels)
    first, listed = lookup.matcher.lookup(name), lookup.row_of(name)
    label = None if listed is None else lookup.settled_labels()[listed]
    same = [entry for entry, its in zip(model.lexicon, lookup.matcher.firsts, strict=True) if its == first]
    entry = None if listed is None or label is None else model.lexicon[listed]
    name = entry.name if entry else name

    mentions = np.zeros((0, 2), np.int64) if corpus is None else Matcher([name]).find(corpus)[0]
    if corpus is not None and len(mentions):
        matched = matching_rules(corpus, mentions, model.rules)
    else:  # A name that never occurs can still match by its spelling.
        matched = matching_rules(alone := tokenise([name]), np.array([[0, len(alone)]]), model.rules)
    rules = [(model.rules[row], times) for row, times in Counter(r for rows in matched for r in rows).items()]
    rules.sort(key=lambda pair: (pair[0].origin != "user", -pair[0].weight * pair[1]))

    labels, stats = [*model.labels, OTHER], read_candidate_stats(model)
    scores, tagged, nearest = {}, {}, []
    if stats is not None and (row := _row_of(stats, name, label and labels.index(label))) is not None:
        scores = {labels[n]: round(float(stats.scores[row, n]), 3) for n in np.argsort(-stats.scores[row])}
        tallies = stats.tagged[row]
        tagged = {labels[n]: int(tallies[n]) for n in np.argsort(-tallies) if tallies[n]}
        nearest = _nearest(stats, row, labels)
    elif stats is None and model.embeddings is not None and model.settings.method != "auto":
        nearest = _nearest_by_embedding(model, name)
    joined = {name_key(pooled): number for pooled, number in model.rounds.items()}
    its_round = joined.get(name_key(name)) if entry and entry.origin == "learned" else None
    return Explanation(
        name,
        label,
        _reason(model, name, same, entry, its_round) or _why_unlisted(scores, len(mentions), stats, corpus),
        entry,
        its_round,
        None if corpus is None else len(mentions),
        scores,
        tagged,
        rules,
        nearest,
        [] if corpus is None else sentences_of(corpus, name, _SENTENCES),
    )


def _row_of(stats: CandidateStats, name: str, label: int | str | None) -> int | None:
    """Of "Turkey" and "turkey", the one that has the label, or else the one that is spelled so."""
    matcher = Matcher([name])
    rows = [row for row, spelled in enumerate(stats.names) if matcher.lookup(spelled) is not None]
    return max(
        rows,
        key=lambda row: (stats.scores[row].argmax() == label, stats.names[row] == name, stats.uses[row]),
        default=None,
    )


def _nearest(stats: CandidateStats, row: int, labels: list[str]) -> list[Neighbour]:
    rows = np.flatnonzero(stats.taught >= 0)
    similarity = stats.vectors[rows] @ stats.vectors[row]
    nearest: dict[str, Neighbour] = {}
    for at in np.argsort(-similarity)[: 5 * _NEAREST]:
        name, label = tidy_name(stats.names[rows[at]]), labels[stats.taught[rows[at]]]
        nearest.setdefault(name.casefold(), Neighbour(name, label, round(float(similarity[at]), 3)))
    nearest.pop(tidy_name(stats.names[row]).casefold(), None)
    return list(nearest.values())[:_NEAREST]


def _nearest_by_embedding(model: Model, name: str) -> list[Neighbour]:
    names, vectors = model.embeddings() if model.embeddings else ([], np.zeros((0, 0)))
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    units = dict(zip(map(name_key, names), vectors / lengths, strict=True))
    if (own := units.pop(name_key(name), None)) is None:
        return []
    nearest = [
        Neighbour(entry.name, entry.label, round(float(own @ units[key]), 3))
        for entry in model.lexicon
        if entry.origin != "learned" and (key := name_key(entry.name)) in units
    ]
    return sorted(nearest, key=lambda neighbour: -neighbour.similarity)[:_NEAREST]


def _reason(
    model: Model, name: str, same: list[Entry], entry: Entry | None, joined: int | None
) -> str | None:
    """What the lexicon and the user's edits say."""
    answer = model.edits.answers.get(key := case_key(name))
    if answer is not None and answer.corrected and entry is None:
        return f"You corrected it to {answer.corrected}, which is {answer.label}."
    if entry is None:
        if same:
            return f"It is listed under {' and '.join(sorted({e.label for e in same}))}, so context decides."
        return "You deleted it from the lexicon." if key in model.edits.deletions else None
    if entry.origin != "learned":
        given = (
            "It is one of your seeds." if entry.origin == "seed" else "You said so, by an answer or an edit."
        )
        doubt = model.doubted.get(entry.name)
        remark = (
            " It is never tagged." if entry.label == OTHER else f" It looks more like {doubt}." * bool(doubt)
        )
        return given + remark
    when = f" in round {joined}" if joined else " after the last round" * bool(model.rounds)
    full = model.short_forms.get(entry.name)
    return f"It was learned{when}, with a score of {entry.score:.2f}.{f' It stands for {full}.' * bool(full)}"


def _why_unlisted(
    scores: dict[str, float], count: int, stats: CandidateStats | None, corpus: Corpus | None
) -> str:
    if corpus is not None and not count:
        return "It is not in the lexicon, since it never occurs in the corpus."
    if stats is None:
        return "It is not in the lexicon."
    if not scores:
        return "It is not in the lexicon, since it was not taken for a whole name."
    if (best := next(iter(scores))) == OTHER:
        return "It is not in the lexicon, since it is too unlike the names of any label."
    return f"It is like the names of {best}, but is not in the lexicon: the tagger seldom read it so."
