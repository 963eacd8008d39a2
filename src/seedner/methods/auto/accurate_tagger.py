"""The default tagger: a small network over the encoder's vectors, guided by the lexicon."""

from dataclasses import asdict, dataclass
from typing import ClassVar

from seedner.errors import EncoderError
from seedner.model.decoding import Senses, classify_spans, decode_spans
from seedner.model.precedence import resolve
from seedner.model.tagger import TaggerState
from seedner.nn.featurizer import Featurizer, TokenFeatures
from seedner.nn.token_network import TokenNetwork
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus

_LISTED_BONUS = 3.0
"""The logits that a match in the lexicon adds to its label, times the entry's score."""


@dataclass(frozen=True)
class NeuralTagger:
    """A learned name is a hint, which context can overrule. A name that the user typed is obeyed."""

    kind: ClassVar[str] = "neural"

    describer: Featurizer
    network: TokenNetwork
    senses: Senses

    def tag(self, corpus: Corpus, known: Spans) -> Spans:
        return self.read(self._describe(corpus), known)

    def classify(self, corpus: Corpus, known: Spans) -> Spans:
        return self.judge(self._describe(corpus), known)

    def read(self, description: TokenFeatures, known: Spans) -> Spans:
        """`tag`, for a corpus that is already described."""
        corpus, logits = description.corpus, self.network.predict(description.tokens)
        found = decode_spans(corpus, logits[:, :-1], logits[:, -1], known, _LISTED_BONUS)
        return resolve(self.senses.obeyed(corpus, known) + found)

    def judge(self, description: TokenFeatures, known: Spans) -> Spans:
        """`classify`, for a corpus that is already described."""
        logits = self.network.predict(description.tokens)[:, :-1]
        return classify_spans(logits, known, self.senses.is_obeyed(description.corpus, known), _LISTED_BONUS)

    def state(self) -> TaggerState:
        config = {"describer": asdict(self.describer), "senses": asdict(self.senses)}
        return TaggerState(config, self.network.arrays())

    def _describe(self, corpus: Corpus) -> TokenFeatures:
        description = self.describer.describe(corpus)
        if description.tokens.vectors.shape[1] != len(self.network.centre):
            raise EncoderError(
                f"the encoder {self.describer.encoder!r} is not the one that this model learned with"
            )
        return description


def from_state(state: TaggerState) -> NeuralTagger:
    network = TokenNetwork.from_arrays(state.arrays)
    return NeuralTagger(Featurizer(**state.config["describer"]), network, Senses(**state.config["senses"]))
