"""The words OR, NOT and `exactly` in a rule, spelled out as the plain conditions that they stand for."""

import re
from itertools import product
from math import prod

from seedner.errors import InputError

NOT = "NOT "
EXACTLY = re.compile(r"""\bexactly ["“]([^\s"“”](?:[^"“”]*[^\s"“”])?)["”]""")
_QUOTED = r"""(?:exactly )?["“][^\s"“”][^"“”]*["”]"""
_ITEM = re.compile(rf"{_QUOTED}|\S+")
_MOST_OPTIONS = 200


def is_compound(text: str) -> bool:
    return bool({"OR", "NOT"}.intersection(_ITEM.findall(text)) or EXACTLY.search(text))


def alternatives(condition: str) -> list[str]:
    """Spell out each choice. OR joins the word or the quoted text before it with the one after it."""
    choices: list[list[str]] = []
    joining = False
    for item in _ITEM.findall(condition):
        if item == "NOT" or (item == "OR" and (joining or not choices)):
            raise _misplaced(condition)
        if joining:
            choices[-1].append(item)
        elif item != "OR":
            choices.append([item])
        joining = item == "OR"
    if joining or any(len(own) > 1 and any("@ENTITY" in item for item in own) for own in choices):
        raise _misplaced(condition)
    if prod(map(len, choices)) > _MOST_OPTIONS:
        raise InputError(f"a condition may have at most {_MOST_OPTIONS} alternatives; split the rule")
    return [" ".join(chosen) for chosen in product(*choices)]


def _misplaced(condition: str) -> InputError:
    return InputError(
        f"in {condition!r:.80}, NOT must start a condition, and OR must stand between two words or two "
        'quoted texts, as in `in OR at @ENTITY AND NOT ends with "a" OR "e"`'
    )
