import os
import subprocess
import sys

import pytest
import torch
from safetensors.torch import save_file

from seedner.encoder.encoder import MULTILINGUAL
from seedner.encoder.hub import fetch
from seedner.encoder.weights import Weights


@pytest.mark.parametrize("kind", [torch.float32, torch.float16, torch.bfloat16])
def test_tensors_and_rows_are_what_the_library_wrote(tmp_path, kind):
    table, shift, path = torch.randn(50, 6).to(kind), torch.randn(7).to(kind), tmp_path / "model.safetensors"
    save_file({"bert.words.weight": table, "bert.LayerNorm.beta": shift}, path, {"format": "pt"})
    weights, numbers = Weights(path, torch.device("cpu")), torch.tensor([49, 0, 7, 49])
    assert torch.equal(weights("words.weight"), table.float())
    assert torch.equal(weights("LayerNorm.bias"), shift.float())
    assert torch.equal(weights.rows("words.weight", numbers), table[numbers].float())
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(ValueError, match="cut short"):
        Weights(path, torch.device("cpu"))


@pytest.mark.skipif(sys.platform != "linux" or bool(torch.version.cuda), reason="needs Linux's CPU build")
def test_the_multilingual_encoder_runs_in_4_gb_without_holding_its_table():
    fetch(MULTILINGUAL)
    code = """
import psutil, resource
resource.setrlimit(resource.RLIMIT_AS, (4_000_000 * 1024,) * 2)
from seedner.encoder.encoder import MULTILINGUAL, load_encoder
from seedner.text.tokens import tokenise
encoder = load_encoder(MULTILINGUAL)
before = psutil.Process().memory_info().vms
assert encoder.encode(tokenise(["García vive en 東京."])).any(1).all()
assert psutil.Process().memory_info().vms - before < 250_002 * 768 * 4
"""
    subprocess.run([sys.executable, "-c", code], check=True, env=os.environ | {"OMP_NUM_THREADS": "1"})
