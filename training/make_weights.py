"""Make the weights that ship in the package, from the typed corpora in DATA/training.

    python training/make_weights.py DATA [--only scorer]

Expect an hour or two on two cores, and some 16 GB of memory. Encodings and the span encoders of the
two folds are kept under --build, so a later run takes up only what is missing or named by --only.
"""

import argparse
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
from corpora import read_source, sources_of
from safetensors.numpy import load_file, save_file
from scorer import draw_episodes, make_arenas, train_scorer
from span_encoders import Encoded, train_span_encoder
from token_targets import token_targets
from type_inventories import fit_types
from word_models import subword_vectors, train_word_model

from seedner.encoder.encoder import load_encoder
from seedner.methods.auto.type_transfer import TypeInventory
from seedner.nn.featurizer import ENCODERS, Featurizer
from seedner.nn.span_encoder import SpanEncoder
from seedner.nn.subwords import WEIGHTS

SPAN_STEPS = {"english": (3500, 1500), "multilingual": (2000, 900)}
"""For the shipped span encoder, and for that of each fold."""
WORD_STEPS = 6000
EPISODES = {"english": 400, "multilingual": 120}
PARTS = ("spans", "types", "words", "scorer")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--build", type=Path, default=Path("build/training"))
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to make again")
    arguments = parser.parse_args()
    build = arguments.build
    build.mkdir(parents=True, exist_ok=True)

    def made(path: Path, part: str | None, make: Callable, *inputs: object) -> Mapping[str, np.ndarray]:
        if part in arguments.only or not path.exists():
            print(f"Making {path.name}", flush=True)
            save_file({name: np.ascontiguousarray(array) for name, array in make(*inputs).items()}, path)
        return load_file(path)

    episodes = []
    for language, encoder in ENCODERS.items():
        parts = {}
        for source in sources_of(language):
            labelled, name = (
                read_source(arguments.data / "training", source, language),
                f"{language}-{source.name}",
            )
            if not (path := build / f"{name}.npy").exists():
                np.save(path, load_encoder(*encoder).encode(labelled.corpus))
            targets = token_targets(labelled, source, build / "syntax" / path.name)
            parts[source] = Encoded(labelled, np.load(path, mmap_mode="c"), *targets)

        arenas = []
        for fold in (0, 1, None):
            seen = [part for source, part in parts.items() if source.fold != fold]
            stem = f"{WEIGHTS / language}" if fold is None else f"{build / language}-{fold}"
            arrays = made(
                Path(f"{stem}-spans.safetensors"),
                "spans",
                train_span_encoder,
                seen,
                SPAN_STEPS[language][fold is not None],
            )
            featurizer = Featurizer(SpanEncoder.from_arrays(arrays), encoder, encoder)
            types = TypeInventory(
                **made(Path(f"{stem}-types.safetensors"), "types", fit_types, featurizer, seen)
            )
            for source, part in parts.items():
                if source.fold == fold and "scorer" in arguments.only:
                    arenas += make_arenas(featurizer, types, part.labelled, part.vectors)
        if arenas:
            episodes += draw_episodes(arenas, EPISODES[language], np.random.default_rng(1))
        made(WEIGHTS / f"{language}-pieces.safetensors", None, subword_vectors, language)
        made(
            Path(f"{stem}-words.safetensors"),
            "words",
            train_word_model,
            language,
            featurizer,
            seen,
            WORD_STEPS,
        )
    made(WEIGHTS / "scorer.safetensors", "scorer", train_scorer, episodes)


if __name__ == "__main__":
    main()
