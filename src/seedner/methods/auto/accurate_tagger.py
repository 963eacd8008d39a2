"""The accurate tagger: a classifier of candidate spans, which takes the lexicon's matches as hints."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from seedner.arrays import Floats, Indices, softmax
from seedner.errors import EncoderError
from seedner.methods.auto.pseudo_labels import classify_given, select_spans
from seedner.methods.auto.span_embeddings import Projection, mention_vectors
from seedner.model.abbreviations import follow_abbreviations
from seedner.model.tagger import TaggerState
from seedner.nn.featurizer import Featurizer, SpanFeatures
from seedner.nn.perceptron import Perceptron
from seedner.text.ranges import rows_of
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus


@dataclass(frozen=True)
class AccurateTagger:
    """Its classifier's outputs are each label, and then none."""

    kind: ClassVar[str] = "spans"

    featurizer: Featurizer
    projection: Projection
    classifier: Perceptron

    def tag(self, corpus: Corpus, known: Spans) -> Spans:
        spans, vectors = self._describe(corpus, known, None)
        return follow_abbreviations(
            corpus, select_spans(spans.mentions, self.probabilities(spans, vectors, known))
        )

    def classify(self, corpus: Corpus, known: Spans) -> Spans:
        spans, vectors = self._describe(corpus, known, known.mentions)
        probabilities = self.probabilities(spans, vectors, known)
        return classify_given(known.mentions, probabilities[rows_of(known.mentions, spans.mentions)])

    def probabilities(self, spans: SpanFeatures, vectors: Floats, known: Spans) -> Floats:
        """Give the (M, L) probabilities of candidates that are already described."""
        hints = lexicon_hints(spans.mentions, known, self.classifier.outputs - 1)
        own = softmax(self.classifier(vectors, spans.states, spans.form, hints))[:, :-1]
        # A listed name's score rests on all its mentions in the corpus, and the classifier's on this one.
        return np.where(hints > 0, np.sqrt(own * hints), own)

    def state(self) -> TaggerState:
        config, encoder = self.featurizer.state()
        parts = {
            "encoder": encoder,
            "projection": vars(self.projection),
            "classifier": self.classifier.arrays(),
        }
        return TaggerState(config, {f"{part}/{k}": v for part, own in parts.items() for k, v in own.items()})

    def _describe(self, corpus: Corpus, known: Spans, given: Indices | None) -> tuple[SpanFeatures, Floats]:
        tokens = self.featurizer.tokens(corpus, self.featurizer.encode(corpus))
        if tokens.vectors.shape[1] != len(self.projection.centre):
            name = self.featurizer.encoder[0]
            raise EncoderError(f"the encoder {name!r} is not the one that this model learned with")
        spans = self.featurizer.spans(tokens, known.mentions, given)
        return spans, mention_vectors(self.projection(tokens.vectors), spans)


def lexicon_hints(mentions: Indices, known: Spans, label_count: int) -> Floats:
    """Give (M, L) the score of the listed name that each candidate spells, under its label."""
    hints, rows = np.zeros((len(mentions), label_count), np.float16), rows_of(known.mentions, mentions)
    useful = (rows >= 0) & (known.labels < label_count)
    hints[rows[useful], known.labels[useful]] = known.scores[useful]
    return hints


def from_state(state: TaggerState) -> AccurateTagger:
    """Undo `AccurateTagger.state`."""
    encoder, projection, classifier = (
        {name.partition("/")[2]: array for name, array in state.arrays.items() if name.startswith(f"{part}/")}
        for part in ("encoder", "projection", "classifier")
    )
    featurizer = Featurizer.from_state(state.config, encoder)
    return AccurateTagger(featurizer, Projection(**projection), Perceptron.from_arrays(classifier))
