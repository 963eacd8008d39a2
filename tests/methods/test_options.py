from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import pytest

from seedner.errors import InputError
from seedner.methods.options import parse_options, within


@dataclass(frozen=True)
class Options:
    rounds: int = field(default=20, metadata=within(1))
    other_share: float | None = field(default=0.5, metadata=within(0, 1))
    syntax: bool = True
    vectors: str | None = None
    loss: Literal["hinge", "squared"] = "hinge"


def test_text_and_values_are_converted_alike():
    wanted = Options(3, None, False, "a.txt", "squared")
    text = {"rounds": "3", "other-share": "none", "syntax": "no", "vectors": "a.txt", "loss": "squared"}
    values = {"rounds": 3, "other_share": None, "syntax": False, "vectors": Path("a.txt"), "loss": "squared"}
    assert parse_options(Options, text) == parse_options(Options, values) == wanted


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"round": 1}, r"did you mean rounds\?.*rounds, other_share, syntax, vectors, loss"),
        ({"rounds": "2.5"}, "a valid integer"),
        ({"rounds": 0}, "greater than or equal to 1"),
        ({"other_share": 2}, "less than or equal to 1"),
        ({"other_share": "nan"}, "finite"),
        ({"syntax": "maybe"}, "a valid boolean"),
        ({"loss": "log"}, "'hinge' or 'squared'"),
    ],
)
def test_a_bad_setting_says_what_is_wanted(options, message):
    with pytest.raises(InputError, match=message):
        parse_options(Options, options)
