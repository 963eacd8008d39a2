"""Learn a lexicon and a tagger from unlabelled documents and a few names a label."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from seedner.errors import SeednerError
from seedner.records import Document, Entity, Seed

if TYPE_CHECKING:
    from seedner.active.audit_scores import score_audit
    from seedner.active.audit_sheets import audit
    from seedner.active.entry_points import (
        answer,
        change_labels,
        decisions,
        diff,
        explain,
        questions,
        undo,
        update,
    )
    from seedner.active.rule_preview import preview
    from seedner.api import Model, load
    from seedner.evaluation import evaluate
    from seedner.formats.reader import read_documents
    from seedner.formats.seeds.seed_files import read_seeds
    from seedner.formats.writer import write_documents
    from seedner.learning.driver import learn
    from seedner.model.answers import Answer
    from seedner.parallel.context import running_on
    from seedner.parallel.tagging import tag_files, tag_in_parallel

__all__ = [
    "Answer",
    "Document",
    "Entity",
    "Model",
    "Seed",
    "SeednerError",
    "answer",
    "audit",
    "change_labels",
    "decisions",
    "diff",
    "evaluate",
    "explain",
    "learn",
    "load",
    "preview",
    "questions",
    "read_documents",
    "read_seeds",
    "running_on",
    "score_audit",
    "tag_files",
    "tag_in_parallel",
    "undo",
    "update",
    "write_documents",
]

# Imported on first use, so that `seedner --help` and every start of spaCy do not wait for NumPy and the rest.
_MODULES = {
    "Answer": "model.answers",
    "Model": "api",
    "answer": "active.entry_points",
    "audit": "active.audit_sheets",
    "change_labels": "active.entry_points",
    "decisions": "active.entry_points",
    "diff": "active.entry_points",
    "evaluate": "evaluation",
    "explain": "active.entry_points",
    "learn": "learning.driver",
    "load": "api",
    "preview": "active.rule_preview",
    "questions": "active.entry_points",
    "read_documents": "formats.reader",
    "read_seeds": "formats.seeds.seed_files",
    "running_on": "parallel.context",
    "score_audit": "active.audit_scores",
    "tag_files": "parallel.tagging",
    "tag_in_parallel": "parallel.tagging",
    "undo": "active.entry_points",
    "update": "active.entry_points",
    "write_documents": "formats.writer",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'seedner' has no attribute {name!r}")
    return getattr(import_module(f"seedner.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
