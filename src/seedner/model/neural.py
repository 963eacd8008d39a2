"""The default tagger: a small network over the encoder's vectors, guided by the lexicon."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from seedner.errors import EncoderError
from seedner.features.description import Describer, Description
from seedner.features.encoder import average_ranges
from seedner.features.shapes import IN_LOWER_CASE, SYMBOL
from seedner.learners.network import TokenNetwork
from seedner.model.abbreviations import follow_abbreviations
from seedner.model.tagger import TaggerState, Tagging
from seedner.text.matching import name_key
from seedner.text.ranges import first_fit, members, runs, totals
from seedner.text.tokens import Corpus

_LISTED_BONUS = 1.5
"""The log odds that a match in the lexicon adds to its label, times the entry's score."""
_OTHER_BIAS = 0.0


@dataclass(frozen=True)
class NeuralTagger:
    """A learned name is a hint, which context can overrule. A name that the user typed is obeyed."""

    kind: ClassVar[str] = "neural"

    describer: Describer
    network: TokenNetwork
    homonyms: Mapping[str, int]
    """The keys and labels of seeds that have a second meaning in the corpus. These are only hints too."""
    proper_labels: Sequence[int]
    """Labels of proper names. Their seeds are only hints where the text has them in lower case."""

    def tag(self, corpus: Corpus, known: Tagging) -> Tagging:
        return self.read(self._describe(corpus), known)

    def classify(self, corpus: Corpus, known: Tagging) -> Tagging:
        return self.judge(self._describe(corpus), known)

    def read(self, description: Description, known: Tagging) -> Tagging:
        """`tag`, for a corpus that is already described."""
        logits = self.network.predict(description.tokens)
        sizes = known.mentions[:, 1] - known.mentions[:, 0]
        bonus = _LISTED_BONUS * known.scores
        logits[members(known.mentions), np.repeat(known.labels, sizes)] += np.repeat(bonus, sizes)
        logits[members(known.mentions + np.array([1, 0])), -1] += np.repeat(bonus, sizes - 1)
        logits[:, -2] += _OTHER_BIAS
        chances = softmax(logits[:, :-1], axis=1)

        inside = chances[:, -1] < 0.5
        units = runs(inside & np.roll(inside, 1) & (logits[:, -1] > 0) & description.tokens.joined)
        units = units[inside[units[:, 0]] & (totals(1 - description.tokens.extras[:, SYMBOL], units) > 0)]
        means = average_ranges(chances, units)
        found = Tagging(units, means[:, :-1].argmax(1), means[:, :-1].max(1))
        found = follow_abbreviations(description.corpus, found)

        # The longer span wins, and the user's at equal length: "Germany" gives way to "West Germany".
        both = known[self._obeyed(description, known)] + found
        both = both[np.argsort(both.mentions[:, 0] - both.mentions[:, 1], kind="stable")]
        return both[first_fit(both.mentions)]

    def judge(self, description: Description, known: Tagging) -> Tagging:
        """`classify`, for a corpus that is already described."""
        logits = average_ranges(self.network.predict(description.tokens), known.mentions)[:, :-1]
        logits[np.arange(len(logits)), known.labels] += _LISTED_BONUS * known.scores
        chances = softmax(logits, axis=1)
        obeyed = self._obeyed(description, known)
        return Tagging(
            known.mentions,
            np.where(obeyed, known.labels, chances.argmax(1)),
            np.where(obeyed, 1, chances.max(1)),
        )

    def state(self) -> TaggerState:
        config = {
            "describer": asdict(self.describer),
            "homonyms": self.homonyms,
            "proper_labels": self.proper_labels,
        }
        return TaggerState(config, self.network.arrays())

    def _describe(self, corpus: Corpus) -> Description:
        description = self.describer.describe(corpus)
        if description.tokens.vectors.shape[1] != len(self.network.centre):
            raise EncoderError(
                f"the encoder {self.describer.encoder!r} is not the one that this model learned with"
            )
        return description

    def _obeyed(self, description: Description, known: Tagging) -> NDArray[np.bool_]:
        obeyed = known.scores == 1
        rows = np.flatnonzero(obeyed)
        mentions = known.mentions[rows]
        uses_capitals = description.tokens.extras[mentions[:, 0], IN_LOWER_CASE] < 1
        for row, text, cased in zip(rows, description.corpus.spell(mentions), uses_capitals, strict=True):
            label = known.labels[row]
            common_word = cased and label in self.proper_labels and text.islower() and text.isalpha()
            obeyed[row] = not common_word and self.homonyms.get(name_key(text)) != label
        return obeyed


def from_state(state: TaggerState) -> NeuralTagger:
    config = state.config
    network = TokenNetwork.from_arrays(state.arrays)
    return NeuralTagger(
        Describer(**config["describer"]), network, config["homonyms"], config["proper_labels"]
    )
