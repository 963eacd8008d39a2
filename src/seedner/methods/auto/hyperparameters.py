"""The default method's own settings."""

from dataclasses import dataclass, field

from seedner.methods.options import within


@dataclass(frozen=True, kw_only=True)
class AutoSettings:
    most_tokens: int = field(default=300_000, metadata=within(10_000))
    """How much of the corpus is encoded. The rest is only searched for the names that were learned."""
    distilling: bool = True
    """Whether to make the fast tagger and the rules."""
