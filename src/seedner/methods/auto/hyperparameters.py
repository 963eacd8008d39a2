"""The default method's own settings. Nobody needs them: they serve to measure what each part earns."""

from dataclasses import dataclass, field

from seedner.methods.options import within


@dataclass(frozen=True, kw_only=True)
class AutoSettings:
    most_tokens: int = field(default=300_000, metadata=within(10_000))
    """How much of the corpus is encoded. The rest is only searched for the names that were learned."""
    collocations: bool = True
    abbreviations: bool = True
    growth: bool = True
    contrast: bool = True
    constraint: bool = True
    patterns: bool = True
    forms: bool = True
    coverage: bool = True
    distilling: bool = True
    """Whether to make the fast tagger and the rules."""
