import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

import seedner

settings.register_profile("seeded", derandomize=True)
settings.load_profile("seeded")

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


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs the browser, the parser and the cluster's tools, so a skip there hides a broken setup."""
    report = yield
    if report.skipped and os.environ.get("CI") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"skipped in CI: {report.longrepr[2]}"
    return report
