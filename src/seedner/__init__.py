"""Learn a lexicon and a tagger from unlabelled documents and a few names a label."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from seedner.errors import SeednerError
from seedner.records import Document, Entity, Seed

if TYPE_CHECKING:
    from seedner.answering.calls import answer, explain, questions
    from seedner.formats.reading import read_documents
    from seedner.formats.seeds import read_seeds
    from seedner.formats.writing import write_documents
    from seedner.methods.learning import learn
    from seedner.model.answers import Answer
    from seedner.model.evaluation import evaluate
    from seedner.model.model import Model, load
    from seedner.scale.context import running_on
    from seedner.scale.tagging import tag_files, tag_in_parallel

__all__ = [
    "Answer",
    "Document",
    "Entity",
    "Model",
    "Seed",
    "SeednerError",
    "answer",
    "evaluate",
    "explain",
    "learn",
    "load",
    "questions",
    "read_documents",
    "read_seeds",
    "running_on",
    "tag_files",
    "tag_in_parallel",
    "write_documents",
]

# Imported on first use, so that `seedner --help` and every start of spaCy do not wait for NumPy and the rest.
_MODULES = {
    "Answer": "model.answers",
    "Model": "model.model",
    "answer": "answering.calls",
    "evaluate": "model.evaluation",
    "explain": "answering.calls",
    "learn": "methods.learning",
    "load": "model.model",
    "questions": "answering.calls",
    "read_documents": "formats.reading",
    "read_seeds": "formats.seeds",
    "running_on": "scale.context",
    "tag_files": "scale.tagging",
    "tag_in_parallel": "scale.tagging",
    "write_documents": "formats.writing",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'seedner' has no attribute {name!r}")
    return getattr(import_module(f"seedner.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
