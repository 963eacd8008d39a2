"""The scripts that make the shipped weights, for a few steps on invented text."""

import json
import random
from pathlib import Path

import numpy as np
import pytest

from seedner.encoder.encoder import load_encoder
from seedner.methods.auto.scoring import Bootstrap, rounds_from
from seedner.methods.auto.type_transfer import TypeInventory
from seedner.nn.featurizer import ENCODERS, Featurizer
from seedner.nn.span_encoder import SpanEncoder

ROOT = Path(__file__).parents[1]
NAMES = json.loads((ROOT / "tests/data/example-names.json").read_text("utf-8"))
FORMS = {"CITY": "we flew to {} .", "INGREDIENT": "add the {} now .", "PERSON": "it is fine , said {} ."}


def test_weights_trained_on_a_corpus_solve_its_tasks(tmp_path, monkeypatch):
    pytest.importorskip("spacy")
    monkeypatch.syspath_prepend(ROOT / "training")
    import corpora
    import scorer
    from span_encoders import Encoded, train_span_encoder
    from token_targets import token_targets
    from type_inventories import fit_types

    generator = random.Random(0)
    with (tmp_path / "invented.jsonl").open("w") as file:
        for label in generator.choices(list(FORMS), k=500):
            name, start = generator.choice(NAMES[label]), FORMS[label].index("{")
            span = {"start": start, "end": start + len(name), "label": label}
            print(json.dumps({"text": FORMS[label].format(name), "spans": [span]}), file=file)
    source, encoder = corpora.Source("invented", 0, 0, 10), ENCODERS["english"]
    labelled = corpora.read_source(tmp_path, source, "multilingual")
    spelled = {" ".join(text.split()).lower() for text in labelled.corpus.spell(labelled.mentions)}
    assert spelled <= {name.lower() for label in FORMS for name in NAMES[label]}

    vectors = load_encoder(*encoder).encode(labelled.corpus)
    part = Encoded(labelled, vectors, *token_targets(labelled, source, tmp_path / "syntax.npy"))
    featurizer = Featurizer(SpanEncoder.from_arrays(train_span_encoder([part], 30)), encoder, encoder)
    arenas = list(
        scorer.make_arenas(featurizer, TypeInventory(**fit_types(featurizer, [part])), labelled, vectors)
    )
    *episodes, unseen = scorer.draw_episodes(arenas, 9, np.random.default_rng(0))
    monkeypatch.setattr(scorer, "_STEPS", 60)
    task = Bootstrap(unseen.arena.candidates, unseen.known, unseen.borrowed)
    *_, probabilities = map(task.advance, rounds_from(scorer.train_scorer(episodes)))
    assert (np.where(probabilities.max(1) > 0.5, probabilities.argmax(1), -1) == unseen.truth).mean() > 0.9
    assert probabilities[unseen.truth >= 0].max(1).mean() > 0.7
