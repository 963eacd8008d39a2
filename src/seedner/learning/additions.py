"""Adding documents, seeds and patterns to a model, which remembers what it was given before."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from seedner.api import Model
from seedner.learning.driver import Past, fit, read_tokens
from seedner.learning.given_patterns import Patterns, list_patterns, pattern_labels, with_patterns
from seedner.learning.large_corpus import scan_corpus
from seedner.learning.seeds import Seeds, list_seeds, seed_aliases, unify_labels
from seedner.methods.catalogue import find_learner
from seedner.model.answers import spell_labels
from seedner.model.changes import RuleChange
from seedner.model.folder import CORPUS_COUNTS, INPUT
from seedner.model.lexicon import Entry, case_key
from seedner.model.listing import Listing
from seedner.model.working_cache import TrainingInput, read_input
from seedner.progress import Progress
from seedner.records import OTHER, DocumentLike, Seed, as_documents
from seedner.text.documents import corpus_of
from seedner.text.matching import Matcher
from seedner.text.tokens import Corpus, tokenise


def extend(
    model: Model,
    documents: DocumentLike | Iterable[DocumentLike],
    seeds: Seeds,
    patterns: Patterns | None,
    progress: Progress,
) -> Model:
    """Learn from all that the model was given and from these. A text that it already has is passed over."""
    rules = [*_unrecorded_rules(model), *list_patterns(patterns)]
    model, cached = model.under(with_patterns(model.record, rules, afresh=False)), INPUT in model.cache
    old = read_input(model.cache) if cached else TrainingInput([], _listed_seeds(model.learned), None, ids=[])
    listed = _joined(old.seeds, list_seeds(seeds, needed=False), model.labels)
    seen, settings = set(old.texts), model.settings
    unseen = (document for document in as_documents(documents) if document.text not in seen)
    if (first := next(unseen, None)) is None and not cached:
        return _without_learning(model, listed)
    most_tokens, new = find_learner(settings).most_tokens, chain([first] if first else [], unseen)
    with scan_corpus(new, listed, most_tokens, settings.given_mentions, progress) as scan:
        added, given = (
            read_tokens(scan.documents, settings.given_mentions) if first else (corpus_of([]), None)
        )
        corpus = tokenise([*old.texts, *added.texts])
        spans = [old.given, None if given is None else given + len(corpus) - len(added)]
        given = np.concatenate([own for own in spans if own is not None]) if settings.given_mentions else None
        remembered = _remembered(model.learned, old.remembered, added if cached else None)
        ids = None if old.ids is None or scan.ids is None else [*old.ids, *scan.ids]
        source = TrainingInput(corpus.texts, listed, given, remembered, ids)
        cache = {name: model.cache[name] for name in [CORPUS_COUNTS] if name in model.cache}
        past, earlier = Past(model.record, model.learned.lexicon), model.cache if cached else None
        updated = fit(source, corpus, past, settings, progress, cache, scan=scan, earlier=earlier)
    if cached or updated.tagger is None:
        return updated
    note = "the working cache was gone, so the names are kept, but the taggers know only the new documents"
    return replace(updated, notes=[*updated.notes, note])


def _joined(old: Sequence[Seed], new: Sequence[Seed], labels: Sequence[str]) -> list[Seed]:
    """A name that is given again takes its new label."""
    spelled = spell_labels(labels)
    new = [replace(seed, label=spelled.get(seed.label.casefold(), seed.label)) for seed in new]
    pairs = {(case_key(seed.name), seed.label) for seed in new}
    names = {name for name, _ in pairs}
    kept = [
        s
        for s in old
        if (key := case_key(s.name)) not in names or (key, spelled.get(s.label.casefold())) in pairs
    ]
    return list(dict.fromkeys([*kept, *new]))


def _remembered(learned: Listing, before: Listing, added: Corpus | None) -> Listing:
    """Choose the learned names to keep even if they are not found again.

    A name in the `added` documents is judged afresh, unless its earlier evidence is lost.
    """
    names = [entry for entry in learned.lexicon if entry.origin == "learned"]
    if added is not None and len(added) and names:
        matcher, lost = Matcher(entry.name for entry in names), set(before.keys)
        met = set(matcher.find(added)[1].tolist())
        names = [
            e
            for e, row in zip(names, matcher.firsts, strict=True)
            if row not in met or case_key(e.name) in lost
        ]
    return learned.only(names)


def _listed_seeds(learned: Listing) -> list[Seed]:
    return [
        Seed(e.name.lower() if e.any_case else e.name, e.label, e.id, learned.short_forms.get(e.name))
        for e in learned.lexicon
        if e.origin == "seed"
    ]


def _unrecorded_rules(model: Model) -> list[RuleChange]:
    """A deployed model holds the user's rules without the decisions that made them."""
    own = (rule for rule in model.rules if rule.origin == "user")
    rules = (RuleChange(str(rule.pattern), rule.label, rule.weight) for rule in own)
    return [rule for rule in rules if (rule.pattern, rule.label.casefold()) not in model.edits.rules]


def _without_learning(model: Model, seeds: list[Seed]) -> Model:
    """With no document at all, seeds join the lexicon and the taggers stay as they are."""
    learned, seeds = model.learned, unify_labels(seeds, [])
    old, given = set(_listed_seeds(learned)), {(case_key(seed.name), seed.label) for seed in seeds}
    new = [Entry(seed.name, seed.label, 1.0, 0, "seed", seed.id) for seed in seeds if seed not in old]
    keys = {case_key(entry.name) for entry in new}
    kept = [
        e
        for e, key in zip(learned.lexicon, learned.keys, strict=True)
        if key not in keys or (key, e.label) in given
    ]
    labels = list(dict.fromkeys([*model.labels, *(entry.label for entry in new if entry.label != OTHER)]))
    labels += pattern_labels(model.edits, labels)
    listing = replace(
        learned, lexicon=[*new, *kept], short_forms={**learned.short_forms, **seed_aliases(seeds, new)}
    )
    notes = ["the working cache is gone and there are no new documents, so nothing was learned"]
    changed = replace(model, labels=labels, unedited=listing, tagger_labels=model.outputs, notes=notes)
    return changed.under(model.record)
