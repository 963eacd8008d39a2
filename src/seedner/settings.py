"""Every option and its default, once."""

from dataclasses import dataclass
from typing import Literal

Method = Literal["auto", "match"]
Mode = Literal["accurate", "rules"]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options that every method takes."""

    method: Method = "auto"
    given_mentions: bool = False
    encoder: str | None = None
    """A Hugging Face name or a folder. `None` lets the method choose."""
    random_state: int = 0
