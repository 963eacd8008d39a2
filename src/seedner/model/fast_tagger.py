"""The fast tagger: a network over words, distilled from the accurate tagger, that needs no encoder."""

from dataclasses import asdict, dataclass
from typing import ClassVar

from seedner.errors import ModelError
from seedner.model.decoding import Decoder
from seedner.model.tagger import TaggerState
from seedner.nn.outputs import CONTINUES, WORD_OUTPUTS
from seedner.nn.span_proposals import WordModel
from seedner.nn.subwords import LANGUAGES, load_subwords
from seedner.nn.word_network import WordNetwork
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus


@dataclass(frozen=True)
class FastTagger:
    """A listed name is a hint, which context can overrule."""

    kind: ClassVar[str] = "words"

    word_model: WordModel
    """Its outputs are the boundary model's, then each label and OTHER."""
    decoder: Decoder
    least_score: float

    def tag(self, corpus: Corpus, known: Spans) -> Spans:
        logits = self.word_model.logits(corpus)
        found = self.decoder.find(corpus, logits[:, WORD_OUTPUTS:], logits[:, CONTINUES], known)
        return found[found.scores >= self.least_score]

    def classify(self, corpus: Corpus, known: Spans) -> Spans:
        return self.decoder.classify(self.word_model.logits(corpus)[:, WORD_OUTPUTS:], known)

    def state(self) -> TaggerState:
        language = self.word_model.language
        config = {
            "language": language,
            "subwords": load_subwords(language).checksum,
            "decoder": asdict(self.decoder),
            "least_score": self.least_score,
        }
        return TaggerState(config, self.word_model.network.arrays)


def from_state(state: TaggerState) -> FastTagger:
    """Undo `FastTagger.state`. The shipped subword vectors are pinned by their checksum."""
    config, language = state.config, state.config["language"]
    if language not in LANGUAGES or config["subwords"] != load_subwords(language).checksum:
        raise ModelError(
            "the model was learned with other word vectors than this seedner has; learn it again"
        )
    word_model = WordModel(language, WordNetwork(state.arrays))
    return FastTagger(word_model, Decoder(**config["decoder"]), float(config["least_score"]))
