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
from safetensors.torch import load_file, save_file

import seedner
from seedner.encoder import checkpoint, quantization, transformer
from seedner.encoder import encoder as module
from seedner.encoder.devices import choose_device
from seedner.encoder.encoder import ENGLISH, Encoder, load_encoder
from seedner.encoder.hub import fetch
from seedner.encoder.windows import LONGEST, cut_windows
from seedner.errors import EncoderError, InputError
from seedner.parallel.context import running_on
from seedner.text.tokens import tokenise

CPU = torch.device("cpu")
TEXTS = [document.text for document in seedner.read_documents(Path(__file__).parents[2] / "examples/docs")]
SENTENCES = ["Norvale's café sold MK-3475 in 東京 for $4.50.", "Then " + "rather late, " * 70 + "it shut."]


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
    monkeypatch.setattr(checkpoint, "fastest_precision", lambda _: "float32")
    monkeypatch.setattr(checkpoint, "float_type", lambda _: torch.float32)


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
def test_a_folder_gives_what_transformers_does(kind, model_class, options, tiny, tmp_path, in_float32):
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
    monkeypatch.setattr(checkpoint, "fastest_precision", lambda _: kind)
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


def test_a_very_long_document_is_read_to_its_end_and_repeats_are_run_once(tiny, tmp_path):
    encoder = Encoder(fetch(tiny(tmp_path, "bert")), CPU)
    network, inputs = encoder._lower_layers, []
    encoder._lower_layers = lambda batch: inputs.extend(batch) or network(batch)
    corpus = tokenise(["The mill shut. " * 15_000 + "word " * 30_000 + "x" * 5000])
    vectors = encoder.encode(corpus)
    assert len(vectors) == 90_001 and vectors.any(1).all() and np.isfinite(vectors).all()
    assert len(inputs) < 20


def test_an_interrupted_encoding_resumes_and_leaves_nothing(tiny, tmp_path, monkeypatch):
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


def test_an_encoder_that_cannot_be_used_is_named(tiny, tmp_path, monkeypatch):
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


@pytest.mark.parametrize("kind", ["bert", "electra"])
def test_an_incomplete_folder_is_refused_by_name(tiny, tmp_path, kind):
    folder = Path(tiny(tmp_path / "mine", kind))
    weights = load_file(folder / "model.safetensors")
    del weights["encoder.layer.1.output.dense.weight"]
    save_file(weights, folder / "model.safetensors")
    with pytest.raises(EncoderError, match=r"'mine'.*lack encoder\.layer\.1\.output\.dense\.weight"):
        load_encoder(str(folder)).encode(tokenise(["Text."]))
    (folder / "tokenizer.json").unlink()
    with pytest.raises(EncoderError, match="mine' has no tokenizer"):
        load_encoder(str(folder))
    (folder / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\n")
    (folder / "tokenizer_config.json").unlink()
    with pytest.raises(EncoderError, match="has 5 subwords"):
        load_encoder(str(folder))


def test_a_tokenizer_that_needs_other_libraries_names_them(tiny, tmp_path, monkeypatch):
    folder = Path(tiny(tmp_path, "bert"))
    (folder / "tokenizer.json").rename(folder / "spm.model")
    monkeypatch.setattr(checkpoint, "find_spec", lambda _: None)
    with pytest.raises(EncoderError, match="pip install sentencepiece protobuf"):
        load_encoder(str(folder))
    monkeypatch.setattr("tokenizers.__version__", "1.0.1")
    with pytest.raises(EncoderError, match='pip install "tokenizers<1"'):
        fetch(ENGLISH).tokenizer()


@pytest.mark.parametrize("operator", [None, lambda codes, *_: torch.zeros(len(codes), 64)])
def test_without_working_int8_operators_it_runs_in_floats(tiny, tmp_path, monkeypatch, operator):
    monkeypatch.setattr(torch.ops.onednn, "qlinear_pointwise", operator, raising=False)
    monkeypatch.setattr(quantization, "_largest_weight", quantization._largest_weight.__wrapped__)
    name = tiny(tmp_path, "bert")
    vectors = Encoder(fetch(name), CPU).encode(tokenise(SENTENCES[:1]))
    np.testing.assert_allclose(vectors, reference(name, SENTENCES[0], 2)[0], atol=3e-3)


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a PyTorch that cannot run on a GPU")
def test_a_gpu_that_pytorch_cannot_run_on_is_not_chosen(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert choose_device(None) == CPU


def test_running_out_of_memory_is_explained(tiny, tmp_path):
    def on_a_full_gpu(_):
        raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")

    encoder = Encoder(fetch(tiny(tmp_path, "bert")), CPU)
    encoder._lower_layers, encoder._all_layers = on_a_full_gpu, lambda _: torch.empty(10**15)
    with pytest.raises(EncoderError, match=r"ran out of memory.*--device cpu"):
        encoder.encode(tokenise(["Text."]))
    with pytest.raises(MemoryError):
        encoder.embed(["Text"])


def test_attention_off_the_cpu_gets_contiguous_inputs(monkeypatch):
    monkeypatch.setattr(transformer, "scaled_dot_product_attention", lambda *inputs: inputs[:3])
    strided = torch.empty(2, 5, 3, 4, 8, device="meta").permute(2, 0, 3, 1, 4)
    assert all(part.is_contiguous() for part in transformer._attend(strided, None))


@pytest.mark.parametrize("device", ["gpu", "cuda:99", "meta"])
def test_a_device_that_cannot_be_used_is_named(device):
    with pytest.raises(InputError, match=f"the device '{device}' cannot be used"), running_on(device=device):
        load_encoder(None)
