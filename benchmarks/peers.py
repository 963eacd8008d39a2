"""What a user would otherwise do with the same seeds and documents."""

import random
import sys
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path

import spacy
from skweak import aggregation, doclevel, gazetteers
from spacy.tokens import Doc, Span
from spacy.training import Example

import seedner

LANGUAGES = {"conll02_es": "es", "resume_zh": "zh"}
UPDATES, BATCH = 400, 16


def tag_as_peers(folder: Path, seeds: list[seedner.Seed], gold: list) -> Iterator[list[seedner.Document]]:
    """The gold texts as tagged by an EntityRuler, by spaCy's NER trained on its matches, and by skweak."""
    language = LANGUAGES.get(folder.name, "en")
    corpus = [document.text for document in seedner.read_documents(folder / "corpus.jsonl")]
    texts = [document.text for document in gold]

    def as_documents(found: Iterable[Iterable[Span]]) -> list[seedner.Document]:
        spans = ([seedner.Entity(s.start_char, s.end_char, s.text, s.label_) for s in own] for own in found)
        return [replace(document, spans=tuple(own)) for document, own in zip(gold, spans, strict=True)]

    ruler = spacy.blank(language)
    ruler.add_pipe("sentencizer")
    patterns = [{"label": seed.label, "pattern": seed.name} for seed in seeds]
    ruler.add_pipe("entity_ruler", config={"phrase_matcher_attr": "LOWER"}).add_patterns(patterns)
    yield as_documents(doc.ents for doc in ruler.pipe(texts))
    matched = [sentence.as_doc() for doc in ruler.pipe(corpus) for sentence in doc.sents if sentence.ents]
    yield as_documents(doc.ents for doc in train_ner(language, matched).pipe(texts))
    yield as_documents(doc.spans["hmm"] for doc in aggregate(language, seeds, corpus, texts))


def train_ner(language: str, matched: list[Doc]) -> spacy.Language:
    """spaCy's default recogniser, on the sentences that hold a match."""
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank(language)
    nlp.add_pipe("ner")
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in matched]
    optimiser = nlp.initialize(lambda: examples)
    for _ in range(UPDATES):
        nlp.update(random.choices(examples, k=BATCH), sgd=optimiser, drop=0.2)
    return nlp


def aggregate(language: str, seeds: list[seedner.Seed], corpus: list[str], texts: list[str]) -> list[Doc]:
    """skweak's hidden Markov model over the labelling functions that need nothing but the seeds."""
    nlp, labels = spacy.blank(language), sorted({seed.label for seed in seeds})
    tries = {
        label: gazetteers.Trie([[token.text for token in nlp(s.name)] for s in seeds if s.label == label])
        for label in labels
    }
    functions = [
        gazetteers.GazetteerAnnotator("cased", tries, additional_checks=False),
        gazetteers.GazetteerAnnotator("uncased", tries, case_sensitive=False, additional_checks=False),
        doclevel.DocumentHistoryAnnotator("history", "uncased", labels),
    ]
    docs = list(nlp.pipe([*texts, *corpus]))
    for doc in docs:
        for function in functions:
            function(doc)
    hmm = aggregation.HMM("hmm", labels)
    with redirect_stdout(sys.stderr):
        hmm.fit(docs[len(texts) :], n_iter=2)
    return [hmm(doc) for doc in docs[: len(texts)]]
