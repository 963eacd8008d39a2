"""The default method, step by step."""

from dataclasses import replace

import numpy as np

from seedner.errors import InputError
from seedner.features.boundaries import language_of
from seedner.features.description import Describer
from seedner.methods.auto.distilling import distil
from seedner.methods.auto.evidence import Evidence, gather_evidence
from seedner.methods.auto.examples import find_examples
from seedner.methods.auto.labelling import label_names
from seedner.methods.auto.listing import count_mentions, list_names, rows_by_name, short_forms
from seedner.methods.auto.marking import mark_corpus
from seedner.methods.auto.ruling import learn_rules
from seedner.methods.auto.settings import AutoSettings
from seedner.methods.auto.surveying import survey_names
from seedner.methods.auto.teaching import train_tagger
from seedner.methods.encoded import Encoded
from seedner.methods.options import parse_options
from seedner.methods.task import Learned, Task
from seedner.model.decoding import Senses
from seedner.model.fast import FastTagger
from seedner.model.neural import NeuralTagger
from seedner.model.tagger import Tagging
from seedner.records import OTHER
from seedner.text.sampling import sample_sentences
from seedner.text.tokens import Indices


def learn(task: Task) -> Learned:
    settings = parse_options(AutoSettings, task.settings.options)
    encoded = task.encoded or _encode(task, settings)
    sure = encoded.sample.keep(task.seed_mentions)[1]
    given = None if task.given is None else encoded.sample.keep(task.given)[1]
    task.progress("Comparing names", 0, 1)
    evidence = gather_evidence(encoded.description, sure, given, settings, task.settings.random_state)
    task.progress("Comparing names", 1, 1)
    return replace(learn_from(evidence, encoded.describer, given, task, settings), encoded=encoded)


def _encode(task: Task, settings: AutoSettings) -> Encoded:
    describer = Describer.for_language(language_of(task.corpus), task.settings.encoder)
    wanted = task.seed_mentions if task.given is None else task.given
    sample = sample_sentences(task.corpus, wanted, settings.most_tokens)
    return Encoded(describer, sample, describer.describe(sample.corpus, task.progress))


def learn_from(
    evidence: Evidence, describer: Describer, given: Indices | None, task: Task, settings: AutoSettings
) -> Learned:
    """Everything that depends on the labels. The encoder is not run."""
    label_count = len(task.labels)
    examples = find_examples(evidence, task.seeds, task.labels, task.answered)
    if not np.isin(examples.labels, np.arange(label_count)).any():
        raise InputError(
            "no seed occurs as a name in the corpus; add seeds or documents, or use --method match"
        )
    random_state, description = task.settings.random_state, evidence.description
    labelling = label_names(evidence, examples, label_count, settings)
    marks = mark_corpus(evidence, labelling, examples)
    network = train_tagger(description.tokens, marks, label_count, random_state, task.progress)
    tagger = NeuralTagger(describer, network, Senses(examples.homonyms, examples.proper_labels))
    tagged = read = tagger.read(description, Tagging.empty())
    if given is not None:
        tagged = tagger.judge(
            description, Tagging(given, np.zeros(len(given), np.int64), np.zeros(len(given)))
        )

    seeds = [seed.name for seed in task.seeds]
    names = count_mentions(
        list_names(evidence, labelling, tagged, task.labels), seeds, task.corpus, task.given
    )
    listed = [*(entry.name for entry in names), *seeds]
    rows = rows_by_name(evidence, listed)
    learned = Learned(
        names,
        tagger,
        short_forms=short_forms(evidence, labelling, listed),
        embeddings=(list(rows), evidence.vectors[list(rows.values())].astype(np.float16)),
        rounds={name: int(labelling.rounds[row]) for name, row in rows.items() if labelling.rounds[row] > 0},
        doubted={
            evidence.names.spellings[row]: [*task.labels, OTHER][label]
            for row, label in examples.doubted.items()
        },
        survey=survey_names(evidence, labelling, examples.labels, tagged),
    )
    if not settings.distilling:
        return learned

    task.progress("Making the fast tagger and the rules", 0, 1)
    corpus = description.corpus
    reader = distil(corpus, description.boundaries, read, label_count, describer.language, random_state)
    candidates = reader.outline(corpus).candidates(nouns=True) if given is None else given
    rules = learn_rules(corpus, candidates, tagged, listed, task.labels)
    task.progress("Making the fast tagger and the rules", 1, 1)
    return replace(learned, rules=rules, fast=FastTagger(reader, tagger.senses))
