"""The fast tagger: a network over words, distilled from the accurate tagger, that needs no encoder."""

from dataclasses import asdict, dataclass
from typing import ClassVar

from seedner.errors import ModelError
from seedner.model.decoding import Senses, classify_spans, decode_spans
from seedner.model.precedence import resolve
from seedner.model.tagger import TaggerState
from seedner.nn.span_proposals import BOUNDARY_OUTPUTS, LINK, WordModel
from seedner.nn.subwords import LANGUAGES, load_subwords
from seedner.nn.word_network import WordNetwork
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus

_LISTED_BONUS = 4.2
"""Greater than the accurate tagger's, since the lexicon holds much that only the encoder knew."""
_OTHER_BIAS = 0.8
"""Training sees more names than a text has, and this takes that back."""


@dataclass(frozen=True)
class FastTagger:
    """A learned name is a hint, which context can overrule. A name that the user typed is obeyed."""

    kind: ClassVar[str] = "fast"

    word_model: WordModel
    """Its outputs are the boundary model's, then each label and OTHER."""
    senses: Senses

    def tag(self, corpus: Corpus, known: Spans) -> Spans:
        logits = self.word_model.logits(corpus)
        logits[:, -1] += _OTHER_BIAS
        found = decode_spans(corpus, logits[:, BOUNDARY_OUTPUTS:], logits[:, LINK], known, _LISTED_BONUS)
        return resolve(self.senses.obeyed(corpus, known) + found)

    def classify(self, corpus: Corpus, known: Spans) -> Spans:
        logits = self.word_model.logits(corpus)[:, BOUNDARY_OUTPUTS:]
        return classify_spans(logits, known, self.senses.is_obeyed(corpus, known), _LISTED_BONUS)

    def state(self) -> TaggerState:
        language = self.word_model.language
        config = {
            "language": language,
            "pieces": load_subwords(language).checksum,
            "senses": asdict(self.senses),
        }
        return TaggerState(config, self.word_model.network.arrays)


def from_state(state: TaggerState) -> FastTagger:
    """Undo `FastTagger.state`."""
    language = state.config["language"]
    if language not in LANGUAGES or state.config["pieces"] != load_subwords(language).checksum:
        raise ModelError(
            "the model was learned with other word vectors than this seedner has; learn it again"
        )
    return FastTagger(WordModel(language, WordNetwork(state.arrays)), Senses(**state.config["senses"]))
