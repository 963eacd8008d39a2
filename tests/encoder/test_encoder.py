"""The encoder, its windows and its files, against plain transformers."""

import json
import os
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers

import seedner
from seedner.encoder import encoder as module
from seedner.encoder import hub, quantization
from seedner.encoder.encoder import ENGLISH, Encoder, load_encoder
from seedner.encoder.hub import fetch
from seedner.encoder.windows import LONGEST, cut_windows
from seedner.errors import EncoderError, InputError
from seedner.parallel.context import running_on
from seedner.text.tokens import tokenise

CPU = torch.device("cpu")
TEXTS = [document.text for document in seedner.read_documents(Path(__file__).parents[2] / "examples/docs")]
SENTENCES = ["Norvale's café sold MK-3475 in 東京 for $4.50.", "Then " + "rather late, " * 70 + "it shut."]


def tiny(folder, kind, model_class=transformers.AutoModel, **options):
    """A model of three narrow layers with random weights, and the default's vocabulary."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(fetch(ENGLISH).folder)
    sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 4, "intermediate_size": 64}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(tokenizer), pad_token_id=1, initializer_range=0.2, **sizes | options
    )
    torch.manual_seed(0)
    model_class.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def reference(name, text, layer):
    """(tokens, width) the mean of the subwords of each token, and (width,) that of the last layer."""
    folder = fetch(name).folder
    subwords = transformers.AutoTokenizer.from_pretrained(folder)(text, return_offsets_mapping=True)
    with torch.inference_mode():
        model = transformers.AutoModel.from_pretrained(folder).eval()
        states = model(torch.tensor([subwords["input_ids"]]), output_hidden_states=True).hidden_states
    starts, ends = np.array(subwords["offset_mapping"]).T
    corpus = tokenise([text])
    own = [(starts < end) & (ends > start) for start, end in zip(corpus.starts, corpus.ends, strict=True)]
    return np.array([states[layer][0].numpy()[rows].mean(0) for rows in own]), states[-1][0].mean(0).numpy()


@pytest.fixture
def in_float32(monkeypatch):
    monkeypatch.setattr(hub, "fastest_precision", lambda _: "float32")
    monkeypatch.setattr(hub, "float_type", lambda _: torch.float32)


@pytest.mark.parametrize(
    ("kind", "model_class", "options"),
    [
        ("bert", transformers.AutoModelForMaskedLM, {}),
        ("roberta", transformers.AutoModel, {}),
        ("xlm-roberta", transformers.AutoModel, {}),
        ("mpnet", transformers.AutoModel, {}),
        ("bert", transformers.AutoModel, {"hidden_act": "relu"}),
        ("electra", transformers.AutoModel, {}),
    ],
)
def test_a_folder_gives_what_transformers_does(kind, model_class, options, tmp_path, in_float32):
    name = tiny(tmp_path, kind, model_class, **options)
    encoder = Encoder(fetch(name), CPU)
    expected = [reference(name, text, 2) for text in SENTENCES]
    vectors = encoder.encode(tokenise(SENTENCES))
    np.testing.assert_allclose(vectors, np.concatenate([tokens for tokens, _ in expected]), atol=3e-3)
    np.testing.assert_allclose(encoder.embed(["", SENTENCES[0]])[1], expected[0][1], atol=1e-4)


@pytest.mark.parametrize(("kind", "least"), [("float32", 0.99999), ("bfloat16", 0.999), ("int8", 0.98)])
def test_each_precision_of_the_default_stays_near_transformers(kind, least, monkeypatch):
    if kind == "int8" and quantization.fastest_precision(CPU) != "int8":
        pytest.skip("int8 needs an x86 processor")
    monkeypatch.setattr(hub, "fastest_precision", lambda _: kind)
    encoder = Encoder(fetch(ENGLISH), CPU)
    vectors = torch.from_numpy(encoder.encode(tokenise(SENTENCES[:1]))).float()
    expected = torch.from_numpy(reference(ENGLISH, SENTENCES[0], module._LAYERS[ENGLISH])[0])
    assert torch.cosine_similarity(vectors, expected).min() > least


def test_a_processor_without_vnni_or_bfloat16_does_not_overflow_and_nothing_imports_transformers():
    code = (
        "import sys, numpy; from seedner.encoder.encoder import *; from seedner.text.tokens import tokenise;"
        f"vectors = load_encoder(None).encode(tokenise({SENTENCES[:1]!r}));"
        "assert 'transformers' not in sys.modules; sys.stdout.buffer.write(vectors.tobytes())"
    )
    here = torch.from_numpy(load_encoder(None).encode(tokenise(SENTENCES[:1]))).float()
    older = {"ONEDNN_MAX_CPU_ISA": "AVX2", "HF_HUB_OFFLINE": "1"}
    output = subprocess.check_output([sys.executable, "-c", code], env=os.environ | older)
    there = torch.tensor(np.frombuffer(output, np.float16)).float().view(here.shape)
    assert torch.cosine_similarity(here, there).min() > 0.98


def test_vectors_depend_on_neither_batches_nor_threads():
    encoder, texts = load_encoder(None), [TEXTS[0], "Yes.", TEXTS[1], "", "\u200b", "Yes."]
    with running_on(cores=2):
        together = encoder.encode(tokenise(texts))
    with running_on(cores=1):
        apart = np.concatenate([encoder.encode(tokenise([text])) for text in texts])
    np.testing.assert_allclose(
        together, apart, atol=0 if quantization.fastest_precision(CPU) == "int8" else 0.02
    )


def test_windows_hold_whole_sentences_and_tokens_find_their_pieces():
    tokenizer = fetch(ENGLISH).tokenizer()
    corpus = tokenise(["The mill shut. " * 50, "Norvale reopened.", "word " * 1000])
    windows = cut_windows(corpus, corpus.sentence_bounds, tokenizer)
    spelled = [tokenizer.decode(windows.subwords[a:b].tolist()) for a, b in windows.of_token]
    assert spelled == [word.lower() for word in corpus.words]
    parts = [tokenizer.decode(windows.subwords[a:b].tolist()) for a, b in pairwise(windows.bounds)]
    own = parts.index("norvale reopened.")
    assert all(part.startswith("the") and part.endswith(".") for part in parts[:own])
    assert np.diff(windows.bounds).max() <= LONGEST and np.ptp(np.diff(windows.bounds)[own + 1 :]) <= 1


def test_a_very_long_document_is_read_to_its_end_and_repeats_are_run_once(tmp_path):
    encoder = Encoder(fetch(tiny(tmp_path, "bert")), CPU)
    network, inputs = encoder._lower_layers, []
    encoder._lower_layers = lambda batch: inputs.extend(batch) or network(batch)
    corpus = tokenise(["The mill shut. " * 15_000 + "word " * 30_000 + "x" * 5000])
    vectors = encoder.encode(corpus)
    assert len(vectors) == 90_001 and vectors.any(1).all() and np.isfinite(vectors).all()
    assert len(inputs) < 20


def test_an_interrupted_encoding_resumes_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "_GROUP_TOKENS", 2000)
    encoder = Encoder(fetch(tiny(tmp_path / "encoder", "bert")), CPU)
    corpus, scratch, groups = tokenise(TEXTS), tmp_path / "scratch", []
    expected = encoder.encode(corpus, lambda *_: groups.append(1))

    def interrupt(step, done, total):
        if len(list(scratch.iterdir())) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), running_on(scratch=scratch):
        encoder.encode(corpus, interrupt)
    cut_short = next(scratch.iterdir())
    cut_short.write_bytes(cut_short.read_bytes()[:-100])
    with running_on(scratch=scratch):
        encoded = []
        assert np.array_equal(encoder.encode(corpus, lambda *_: encoded.append(1)), expected)
        assert len(encoded) == len(groups) - 2
        other = Encoder(fetch(tiny(tmp_path / "other", "mpnet")), CPU)
        assert not np.allclose(other.encode(corpus)[:100], expected[:100])
    assert not scratch.exists()


def test_a_cached_encoder_asks_the_hub_nothing(monkeypatch):
    expected = fetch(ENGLISH)
    monkeypatch.setattr(hub, "_download", None)
    assert fetch(ENGLISH) == fetch(ENGLISH, expected.revision) == expected


def test_an_encoder_that_cannot_be_used_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    whole = tiny(tmp_path / "whole", "bert")

    def changed(name, change):
        folder = shutil.copytree(whole, tmp_path / name, dirs_exist_ok=True)
        (folder / name).write_text(
            json.dumps(json.loads((folder / name).read_bytes()) | change) if change else "{"
        )
        return str(folder)

    for name, message in [
        ("nobody/absent", "cannot be fetched"),
        ("./absent", "has no config.json"),
        (changed("model.safetensors", None), "cannot be opened"),
        (changed("tokenizer.json", {"post_processor": None}), "not like BERT"),
        (changed("config.json", {"num_hidden_layers": 9}), "weights lack"),
        (tiny(tmp_path / "short", "bert", max_position_embeddings=64), "subwords at once"),
    ]:
        with pytest.raises(EncoderError, match=message):
            load_encoder(name).encode(tokenise(["Text."]))


@pytest.mark.parametrize("device", ["gpu", "cuda:99", "meta"])
def test_a_device_that_cannot_be_used_is_named(device):
    with pytest.raises(InputError, match=f"the device '{device}' cannot be used"), running_on(device=device):
        load_encoder(None)
