"""One name, one job."""

import ast
from collections import Counter
from pathlib import Path

SOURCES = [path for path in (Path(__file__).parents[1] / "src").rglob("*.py") if path.name != "__init__.py"]


def repeated(names):
    return [name for name, count in Counter(names).items() if count > 1]


def test_no_two_files_or_classes_share_a_name():
    trees = (ast.parse(path.read_text("utf-8")) for path in SOURCES)
    classes = [node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef)]
    assert len(classes) > 50
    assert not repeated(path.name for path in SOURCES) + repeated(classes)
