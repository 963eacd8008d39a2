import shutil
from pathlib import Path

import pytest

import seedner

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture(scope="session")
def example_model(tmp_path_factory):
    """The folder of the default's model of the example. No test may change it."""
    path = tmp_path_factory.mktemp("example") / "model"
    documents, seeds = seedner.read_documents(EXAMPLES / "docs"), seedner.read_seeds(EXAMPLES / "seeds.yaml")
    seedner.learn(documents, seeds).save(path)
    return path


@pytest.fixture
def own_model(example_model, tmp_path):
    return shutil.copytree(example_model, tmp_path / "model")
