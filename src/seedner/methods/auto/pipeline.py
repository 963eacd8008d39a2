"""The default method, step by step."""

from dataclasses import replace

import numpy as np

from seedner.arrays import Indices
from seedner.errors import InputError
from seedner.methods.auto.accurate_tagger import NeuralTagger
from seedner.methods.auto.candidates import Candidates, find_candidate_names
from seedner.methods.auto.distillation import distil
from seedner.methods.auto.encoded_corpus import Encoded, read_encoded, write_encoded
from seedner.methods.auto.hyperparameters import AutoSettings
from seedner.methods.auto.lexicon_extraction import count_mentions, extract_lexicon, rows_by_name, short_forms
from seedner.methods.auto.pseudo_labels import pseudo_label
from seedner.methods.auto.scoring import score_names
from seedner.methods.auto.seed_matching import find_examples
from seedner.methods.auto.self_training import train_tagger
from seedner.methods.auto.statistics import candidate_stats
from seedner.methods.options import parse_options
from seedner.methods.task import Learned, Task
from seedner.model.candidate_stats import write_candidate_stats
from seedner.model.decoding import Senses
from seedner.model.fast_tagger import FastTagger
from seedner.model.folder import CANDIDATE_STATS, ENCODED
from seedner.nn.boundary_model import language_of
from seedner.nn.featurizer import Featurizer
from seedner.records import OTHER
from seedner.rules.induction import learn_rules
from seedner.settings import Settings
from seedner.text.spans import Spans
from seedner.text.subsample import sample_sentences


def learn(task: Task) -> Learned:
    settings = parse_options(AutoSettings, task.settings.options)
    encoded = _encode(task, settings) if task.cache is None else read_encoded(task.cache, task.corpus.texts)
    sure = encoded.sample.keep(task.seed_mentions)[1]
    given = None if task.given is None else encoded.sample.keep(task.given)[1]
    task.progress("Comparing names", 0, 1)
    candidate_names = find_candidate_names(
        encoded.description, sure, given, settings, task.settings.random_state
    )
    task.progress("Comparing names", 1, 1)
    learned = learn_from(candidate_names, encoded.describer, given, task, settings)
    learned.cache[ENCODED] = write_encoded(encoded) if task.cache is None else task.cache[ENCODED]
    return replace(learned, subsample=encoded.sample.corpus)


def most_tokens(settings: Settings) -> int:
    """Say how much of the corpus is encoded."""
    return parse_options(AutoSettings, settings.options).most_tokens


def _encode(task: Task, settings: AutoSettings) -> Encoded:
    describer = Featurizer.for_language(language_of(task.corpus), task.settings.encoder)
    wanted = task.seed_mentions if task.given is None else task.given
    sample = sample_sentences(task.corpus, wanted, settings.most_tokens)
    return Encoded(describer, sample, describer.describe(sample.corpus, task.progress))


def learn_from(
    candidate_names: Candidates,
    describer: Featurizer,
    given: Indices | None,
    task: Task,
    settings: AutoSettings,
) -> Learned:
    """Everything that depends on the labels. The encoder is not run."""
    label_count = len(task.labels)
    examples = find_examples(candidate_names, task.seeds, task.labels, task.answered)
    if not np.isin(examples.labels, np.arange(label_count)).any():
        raise InputError(
            "no seed occurs as a name in the corpus; add seeds or documents, or use --method match"
        )
    random_state, description = task.settings.random_state, candidate_names.description
    name_scores = score_names(candidate_names, examples, label_count, settings)
    pseudo_labels = pseudo_label(candidate_names, name_scores, examples)
    network = train_tagger(description.tokens, pseudo_labels, label_count, random_state, task.progress)
    tagger = NeuralTagger(describer, network, Senses(examples.homonyms, examples.proper_labels))
    tagged = read = tagger.read(description, Spans.empty())
    if given is not None:
        tagged = tagger.judge(description, Spans(given, np.zeros(len(given), np.int64), np.zeros(len(given))))

    seeds = [seed.name for seed in task.seeds]
    names = count_mentions(
        extract_lexicon(candidate_names, name_scores, tagged, task.labels), seeds, task.corpus, task.given
    )
    listed = [*(entry.name for entry in names), *seeds]
    rows = rows_by_name(candidate_names, listed)
    learned = Learned(
        names,
        tagger,
        short_forms=short_forms(candidate_names, name_scores, listed),
        embeddings=(list(rows), candidate_names.vectors[list(rows.values())].astype(np.float16)),
        rounds={
            name: int(name_scores.rounds[row]) for name, row in rows.items() if name_scores.rounds[row] > 0
        },
        doubted={
            candidate_names.names.spellings[row]: [*task.labels, OTHER][label]
            for row, label in examples.doubted.items()
        },
        cache={
            CANDIDATE_STATS: write_candidate_stats(
                candidate_stats(candidate_names, name_scores, examples.labels, tagged)
            )
        },
    )
    if not settings.distilling:
        return learned

    task.progress("Making the fast tagger and the rules", 0, 1)
    corpus = description.corpus
    word_model = distil(corpus, description.boundaries, read, label_count, describer.language, random_state)
    candidates = word_model.proposals(corpus).candidates(nouns=True) if given is None else given
    rules = learn_rules(corpus, candidates, tagged, listed, task.labels)
    task.progress("Making the fast tagger and the rules", 1, 1)
    return replace(learned, rules=rules, fast=FastTagger(word_model, tagger.senses))
