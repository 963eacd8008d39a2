"""The default method, a stage a line. docs/method.md follows one example through them."""

from dataclasses import dataclass, replace

import numpy as np

from seedner.arrays import Floats, Indices
from seedner.errors import InputError
from seedner.methods.auto.accurate_tagger import AccurateTagger
from seedner.methods.auto.bootstrap_features import name_probabilities
from seedner.methods.auto.candidates import Candidates, find_candidates
from seedner.methods.auto.distillation import distil
from seedner.methods.auto.encoded_corpus import encode_corpus
from seedner.methods.auto.hyperparameters import AutoSettings
from seedner.methods.auto.lexicon_extraction import count_mentions, extract_lexicon, rows_by_name, short_forms
from seedner.methods.auto.pseudo_labels import CUT, classify_given, select_spans
from seedner.methods.auto.scoring import score_candidates
from seedner.methods.auto.seed_features import KnownNames
from seedner.methods.auto.seed_matching import doubted_seeds, match_seeds
from seedner.methods.auto.self_training import train_classifier
from seedner.methods.auto.statistics import candidate_stats
from seedner.methods.auto.type_transfer import shipped_types
from seedner.methods.options import parse_options
from seedner.methods.task import Learned, Task
from seedner.model.candidate_stats import write_candidate_stats
from seedner.model.folder import CANDIDATE_STATS, ENCODED
from seedner.model.lexicon import Entry, Lookup
from seedner.nn.featurizer import Featurizer
from seedner.records import OTHER
from seedner.rules.induction import learn_rules
from seedner.settings import Settings
from seedner.text.ranges import rows_of
from seedner.text.spans import Spans

_LANGUAGE_NOTES = {
    "english": "read as English; for another language, give its code with --language",
    "multilingual": "read with the multilingual encoder; for English, give --language en",
}


@dataclass(frozen=True)
class Taught:
    """What follows from one set of probabilities for the candidates."""

    names: list[Entry]
    tagger: AccurateTagger
    matches: Spans
    """Those of the seeds and the listed names in the corpus."""
    tagged: Spans
    """The tagger's own reading of the corpus, or of its given mentions."""


def learn(task: Task) -> Learned:
    settings = parse_options(AutoSettings, task.settings.options)
    encoded = encode_corpus(task, settings.most_tokens)
    corpus, listed = encoded.sample.corpus, encoded.sample.keep(task.seed_mentions)[1]
    given = None if task.given is None else encoded.sample.keep(task.given)[1]

    task.progress("Comparing names", 0, 1)
    tokens = encoded.featurizer.tokens(corpus, encoded.vectors)
    candidates = find_candidates(encoded.featurizer, tokens, listed, given)
    known = match_seeds(candidates, task.seeds, task.labels, task.answered)
    if not known.one_hot.any():
        raise InputError(
            "no seed occurs as a name in the corpus; add seeds or documents, or use --method match"
        )
    rounds = score_candidates(candidates, known, encoded.label_vectors, shipped_types(encoded.language))
    task.progress("Comparing names", 1, 1)
    taught = teach(task, encoded.featurizer, candidates, rounds[-1], given)
    learned = _report(task, candidates, known, rounds, taught)

    learned.cache[ENCODED] = encoded.saved
    if task.settings.language is None:
        learned.notes.append(_LANGUAGE_NOTES[encoded.language])
    if settings.distilling:
        task.progress("Making the fast tagger and the rules", 0, 1)
        fast = distil(
            tokens,
            taught.tagged,
            taught.matches,
            len(task.labels),
            encoded.language,
            task.settings.random_state,
        )
        proposed = fast.word_model.proposals(corpus).candidates(nouns=True) if given is None else given
        names = [*(entry.name for entry in taught.names), *(seed.name for seed in task.seeds)]
        learned = replace(
            learned, fast=fast, rules=learn_rules(corpus, proposed, taught.tagged, names, task.labels)
        )
        task.progress("Making the fast tagger and the rules", 1, 1)
    return learned


def teach(
    task: Task, featurizer: Featurizer, candidates: Candidates, probabilities: Floats, given: Indices | None
) -> Taught:
    """Make the lexicon and the accurate tagger from the candidates' (M, L) probabilities."""
    spans = candidates.spans
    rows = np.arange(len(spans.mentions)) if given is None else np.unique(rows_of(given, spans.mentions))
    names = extract_lexicon(
        candidates, probabilities, select_spans(spans.mentions[rows], probabilities[rows]), task.labels
    )
    lookup = Lookup(
        [*(Entry(seed.name, seed.label, 1.0, 0, "seed") for seed in task.seeds), *names], task.labels
    )
    matches = lookup.label(*lookup.match(candidates.corpus, given))
    classifier = train_classifier(
        candidates, probabilities, matches, task.settings.random_state, task.progress
    )
    tagger = AccurateTagger(featurizer, candidates.projection, classifier)
    read = select_spans if given is None else classify_given
    tagged = read(spans.mentions[rows], tagger.probabilities(spans, candidates.vectors, matches)[rows])
    return Taught(names, tagger, matches, tagged)


def most_tokens(settings: Settings) -> int:
    """Say how much of the corpus is encoded."""
    return parse_options(AutoSettings, settings.options).most_tokens


def _report(
    task: Task, candidates: Candidates, known: KnownNames, rounds: list[Floats], taught: Taught
) -> Learned:
    """Add what people read and ask about: counts, short forms, rounds, doubts and statistics."""
    seeds, labels = [seed.name for seed in task.seeds], [*task.labels, OTHER]
    listed = [*(entry.name for entry in taught.names), *seeds]
    rows = rows_by_name(candidates, listed)
    history = [name_probabilities(candidates, probabilities) for probabilities in rounds]
    first_round = (
        np.argmax([*(beliefs.max(1) >= CUT for beliefs in history[:-1]), candidates.mass > 0], axis=0) + 1
    )
    doubted = doubted_seeds(candidates, known, history[-1])
    return Learned(
        count_mentions(taught.names, seeds, task.corpus, task.given),
        taught.tagger,
        short_forms=short_forms(candidates, listed),
        embeddings=(list(rows), candidates.embeddings.joint[list(rows.values())].astype(np.float16)),
        rounds={name: int(first_round[row]) for name, row in rows.items() if known.labels[row] < 0},
        doubted={candidates.names.spellings[row]: labels[label] for row, label in doubted.items()},
        subsample=candidates.corpus,
        cache={
            CANDIDATE_STATS: write_candidate_stats(
                candidate_stats(candidates, known, history[-1], taught.tagged)
            )
        },
    )
