import pytest
import torch
import transformers

from seedner.encoder import references
from seedner.encoder.hub import ENGLISH, fetch


@pytest.fixture(autouse=True)
def no_paths_known(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
    monkeypatch.delenv("SEEDNER_PATH", raising=False)
    monkeypatch.setattr(references, "seen", {})


@pytest.fixture(scope="session")
def tiny():
    """It saves a model of three narrow layers with random weights, and the default's vocabulary."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(fetch(ENGLISH).folder)

    def save(folder, kind, model_class=transformers.AutoModel, **options):
        sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 4, "intermediate_size": 64}
        config = transformers.AutoConfig.for_model(
            kind, vocab_size=len(tokenizer), pad_token_id=1, initializer_range=0.2, **sizes | options
        )
        torch.manual_seed(0)
        model_class.from_config(config).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return str(folder)

    return save
