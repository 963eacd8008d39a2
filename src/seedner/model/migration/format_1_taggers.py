"""The default method's two taggers as format 1 saved them, with the boundary weights of that time."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np
from safetensors.numpy import load_file

from seedner.arrays import Floats, Mask, sigmoid, softmax, unit_rows
from seedner.errors import EncoderError
from seedner.model import fast_tagger
from seedner.model.decoding import Decoder
from seedner.model.tagger import TaggerState
from seedner.nn.outputs import constrain
from seedner.text.shapes import token_shapes
from seedner.text.spans import Spans
from seedner.text.tokens import BLANK_LINE, Corpus

_ENCODERS = {
    "english": ("sentence-transformers/all-mpnet-base-v2", "e8c3b32edf5434bc2275fc9bab85f82640a19130"),
    "multilingual": ("google-bert/bert-base-multilingual-cased", "3f076fdb1ab68d5b2880cb87a0886f315b8146f8"),
}
_PLATT = {"slope": 0.47, "shift": -0.65}


def read_fast(state: TaggerState) -> fast_tagger.FastTagger:
    """Rebuild it as today's, with the constants that were then in the code."""
    bias = state.arrays["output_bias"].copy()
    bias[-1] += 0.8
    config = {"subwords": state.config["pieces"], "decoder": {"bonus": 4.2, **_PLATT}, "least_score": 0}
    return fast_tagger.from_state(TaggerState(state.config | config, state.arrays | {"output_bias": bias}))


@dataclass(frozen=True)
class WindowTagger:
    """The accurate tagger: a network over five tokens' vectors and the boundary model's outputs."""

    kind: ClassVar[str] = "neural"
    decoder: ClassVar[Decoder] = Decoder(3.0, **_PLATT)

    saved: TaggerState

    def tag(self, corpus: Corpus, known: Spans) -> Spans:
        logits = self._logits(corpus)
        constrain(logits[:, -1], corpus)
        return self.decoder.find(corpus, logits[:, :-1], logits[:, -1], known)

    def classify(self, corpus: Corpus, known: Spans) -> Spans:
        return self.decoder.classify(self._logits(corpus)[:, :-1], known)

    def state(self) -> TaggerState:
        return self.saved

    def _logits(self, corpus: Corpus) -> Floats:
        from seedner.encoder.encoder import load_encoder

        config, joined, shapes = (
            self.saved.config["describer"],
            corpus.gaps != BLANK_LINE,
            token_shapes(corpus),
        )
        own, chosen = _ENCODERS[config["language"]], (config["encoder"], config["revision"])
        weights = load_file(Path(__file__).parent / "weights" / f"{config['language']}.safetensors")
        vectors = load_encoder(*own).encode(corpus)
        boundaries = _network(weights, vectors, shapes, joined)
        units = unit_rows((vectors - weights["centre"]) / weights["spread"])
        cosines = 4 * (units * np.roll(units, 1, 0)).sum(1) * joined
        links = 2 * sigmoid(boundaries[:, 0] / 2) * joined
        extras = [
            shapes,
            links,
            np.roll(links, -1),
            2 * sigmoid(boundaries[:, 1]),
            softmax(boundaries[:, 2:]),
        ]
        if chosen != own:
            vectors = load_encoder(*chosen).encode(corpus)
        if vectors.shape[1] != len(self.saved.arrays["centre"]):
            raise EncoderError(f"the encoder {chosen[0]!r} is not the one that this model learned with")
        return _network(
            self.saved.arrays, vectors, np.column_stack([*extras, cosines, np.roll(cosines, -1)]), joined
        )


def _network(weights: Mapping[str, Floats], vectors: Floats, extras: Floats, joined: Mask) -> Floats:
    from scipy.special import ndtr

    def linear(name: str, rows: Floats) -> Floats:
        return rows @ weights[f"{name}.weight"].T + weights.get(f"{name}.bias", 0)

    def gelu(rows: Floats) -> Floats:
        return np.asarray(rows * ndtr(rows))

    states = gelu(
        linear("vectors", (vectors - weights["centre"]) / weights["spread"]) + linear("extras", extras)
    )
    for name in ("mixers.0", "mixers.1"):
        before, after = np.roll(states, 1, 0) * joined[:, None], np.roll(states * joined[:, None], -1, 0)
        states = states + gelu(linear(name, np.hstack([before, states, after])))
    return linear("output", states)
