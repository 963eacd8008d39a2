"""The fast tagger: a network over words, distilled from the accurate tagger, that needs no encoder."""

from dataclasses import asdict, dataclass
from typing import ClassVar

from seedner.errors import ModelError
from seedner.features.outlines import BOUNDARY_OUTPUTS, LINK, Reader
from seedner.features.words import LANGUAGES, load_pieces
from seedner.learners.word_network import WordNetwork
from seedner.model.decoding import Senses, judge_spans, prefer_longer, read_spans
from seedner.model.tagger import TaggerState, Tagging
from seedner.text.tokens import Corpus

_LISTED_BONUS = 4.2
"""Greater than the accurate tagger's, since the lexicon holds much that only the encoder knew."""
_OTHER_BIAS = 0.8
"""Training sees more names than a text has, and this takes that back."""


@dataclass(frozen=True)
class FastTagger:
    """A learned name is a hint, which context can overrule. A name that the user typed is obeyed."""

    kind: ClassVar[str] = "fast"

    reader: Reader
    """Its outputs are the boundary model's, then each label and OTHER."""
    senses: Senses

    def tag(self, corpus: Corpus, known: Tagging) -> Tagging:
        logits = self.reader.logits(corpus)
        logits[:, -1] += _OTHER_BIAS
        found = read_spans(corpus, logits[:, BOUNDARY_OUTPUTS:], logits[:, LINK], known, _LISTED_BONUS)
        return prefer_longer(self.senses.obeyed(corpus, known) + found)

    def classify(self, corpus: Corpus, known: Tagging) -> Tagging:
        odds = self.reader.logits(corpus)[:, BOUNDARY_OUTPUTS:]
        return judge_spans(odds, known, self.senses.is_obeyed(corpus, known), _LISTED_BONUS)

    def state(self) -> TaggerState:
        language = self.reader.language
        config = {
            "language": language,
            "pieces": load_pieces(language).checksum,
            "senses": asdict(self.senses),
        }
        return TaggerState(config, self.reader.network.arrays)


def from_state(state: TaggerState) -> FastTagger:
    """Undo `FastTagger.state`."""
    language = state.config["language"]
    if language not in LANGUAGES or state.config["pieces"] != load_pieces(language).checksum:
        raise ModelError(
            "the model was learned with other word vectors than this seedner has; learn it again"
        )
    return FastTagger(Reader(language, WordNetwork(state.arrays)), Senses(**state.config["senses"]))
