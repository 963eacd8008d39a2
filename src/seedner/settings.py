"""Every option and its default, once."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from seedner.errors import InputError

Method = Literal["auto", "emboot", "epb", "pmi", "propagation", "pu", "svm", "match"]
Mode = Literal["accurate", "fast", "rules"]
InputFormat = Literal[
    "text", "markdown", "html", "pdf", "docx", "mail", "jsonl", "json", "csv", "tsv", "xlsx", "parquet",
    "conll", "brat", "pubtator", "prodigy", "doccano", "label-studio", "docbin",
]  # fmt: skip
OutputFormat = Literal[
    "jsonl", "json", "csv", "tsv", "xlsx", "parquet", "conll", "brat", "docbin", "doccano", "label-studio",
    "counts", "matrix", "html",
]  # fmt: skip
ExportFormat = Literal["spacy", "csv", "tsv", "xlsx", "word2vec", "deploy"]


def check_choice(what: str, value: object, choices: Any) -> None:
    """Refuse a value that is not among those of a `Literal`."""
    if value not in get_args(choices):
        raise InputError(f"there is no {what} {value!r}; choose from {', '.join(get_args(choices))}")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options that every method takes."""

    method: Method = "auto"
    given_mentions: bool = False
    encoder: str | None = None
    """A Hugging Face name or a folder. `None` lets the method choose."""
    language: str | None = None
    """The documents' language, as a code such as "en" or "pt-BR". `None` lets the method tell."""
    random_state: int = 0
    options: Mapping[str, Any] = field(default_factory=dict)
    """The method's own settings. From the command line they are strings, which the method converts."""

    def __post_init__(self) -> None:
        check_choice("method", self.method, Method)
        if self.language is not None and not re.fullmatch(r"[A-Za-z]{2,3}([-_]\w+)*", str(self.language)):
            raise InputError(f"the language {self.language!r} must be a code, such as en, es or zh")
        if type(self.random_state) is not int or not 0 <= self.random_state < 2**32:
            raise InputError(f"the random state {self.random_state!r} must be a whole number, 0 to 2**32 - 1")
