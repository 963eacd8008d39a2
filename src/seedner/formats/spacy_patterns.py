"""Pattern files of spaCy's EntityRuler and Prodigy."""

from collections.abc import Iterable, Iterator
from itertools import islice, product
from typing import Any

from seedner.errors import InputError
from seedner.formats.extras import require
from seedner.formats.json_values import write_lines
from seedner.formats.source import Source
from seedner.formats.target import Target
from seedner.records import Seed
from seedner.text.matching import is_acronym

_SPELLINGS = ("TEXT", "ORTH", "LOWER", "NORM", "LEMMA")
_MOST_CHOICES = 100_000


def is_pattern(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("label"), str) and "pattern" in value


def seeds(record: dict[str, Any], source: Source, line: int) -> Iterator[Seed]:
    """The names that a pattern spells out. One that only describes its tokens is reported."""
    pattern, identifier = record["pattern"], record.get("id")
    choices = (
        [_choices(token) for token in pattern] if isinstance(pattern, list) else [_choices({"TEXT": pattern})]
    )
    names = [_joined(words) for words in islice(product(*choices), _MOST_CHOICES + 1)]
    if not any(names) or len(names) > _MOST_CHOICES:
        source.note(f"line {line} was passed over, since its pattern does not spell out a name")
        return
    for name in filter(None, names):
        yield Seed(name, record["label"].strip(), identifier if isinstance(identifier, str) else None)


def _choices(token: Any) -> list[str]:
    attributes = {key.upper(): value for key, value in token.items()} if isinstance(token, dict) else {}
    value = next((attributes[key] for key in _SPELLINGS if key in attributes), None)
    if isinstance(value, dict):
        value = value.get("IN", value.get("in"))
    words: list[Any] = value if isinstance(value, list) else [value]
    # A token with a further condition, as "may" has where it must be a proper noun, is no plain word.
    plain = attributes.keys() <= {*_SPELLINGS, "OP"} and attributes.get("OP") in (None, "?", "1")
    if not plain or not all(isinstance(word, str) for word in words):
        return []
    return [*words, ""] if attributes.get("OP") == "?" else words


def _joined(words: Iterable[str]) -> str:
    """Tokens as a name, closed up again where spaCy split one."""
    name = ""
    for word in filter(None, map(str.strip, words)):
        touches = word[0] in "-/,.'’!#+)" or name.endswith(("-", "/", "("))
        name += word if touches or not name else f" {word}"
    return name


def write(names: Iterable[Seed], target: Target, language: str = "en") -> None:
    """Patterns that ignore case, bar acronyms, in the tokens of spaCy's tokenizer for the language."""
    spacy = require("spacy", "spacy")
    try:
        tokenizer = spacy.blank(language).tokenizer
    except ImportError as error:
        cause = " ".join(str(error).split())
        raise InputError(f"spaCy has no tokenizer for the language {language!r} ({cause})") from None

    def patterns() -> Iterator[dict[str, Any]]:
        for seed in names:
            # The tokenizer cuts "Inc." and "inc." differently, so each casing needs its own pattern.
            casings = (
                [seed.name] if is_acronym(seed.name) else [seed.name, seed.name.upper(), seed.name.lower()]
            )
            key = "ORTH" if len(casings) == 1 else "LOWER"
            cuts = (
                tuple(token.text if key == "ORTH" else token.lower_ for token in tokenizer(name))
                for name in casings
            )
            for words in dict.fromkeys(cuts):
                yield {"label": seed.label, "pattern": [{key: word} for word in words]} | (
                    {"id": seed.id} if seed.id else {}
                )

    write_lines(patterns(), target)
