"""What every method is given, and what it returns."""

from dataclasses import dataclass, field

from seedner.arrays import Floats, Indices
from seedner.model.lexicon import Entry
from seedner.model.tagger import Tagger
from seedner.model.working_cache import Cache
from seedner.progress import Progress
from seedner.records import Seed
from seedner.rules.decision_list import Rule
from seedner.settings import Settings
from seedner.text.tokens import Corpus


@dataclass(frozen=True)
class Task:
    """A corpus and its seeds."""

    corpus: Corpus
    seeds: list[Seed]
    labels: list[str]
    """The K labels, sorted, without OTHER, whose number is K."""
    seed_mentions: Indices
    """(S, 2) where seeds occur; with given mentions, those of them that spell a seed."""
    seed_labels: Indices
    """(S,) their labels' numbers. A name given under two labels is in neither array."""
    given: Indices | None
    """(M, 2) the documents' own spans, or `None` for raw text."""
    settings: Settings
    progress: Progress
    cache: Cache | None = None
    """The model's working cache, when it learns again from the same corpus."""
    extended: bool = False
    """Whether there are more seeds, or more documents after the earlier ones, than the `cache` has seen."""
    answered: int = 0
    """How many of the last `seeds` are answers."""


@dataclass(frozen=True)
class Learned:
    """What a method adds to the seeds."""

    names: list[Entry] = field(default_factory=list)
    """Best first within a label. Seeds among them are dropped."""
    tagger: Tagger | None = None
    notes: list[str] = field(default_factory=list)
    """One-line remarks for the user."""
    rules: list[Rule] = field(default_factory=list)
    """The decision list, saved as `rules.txt`."""
    short_forms: dict[str, str] = field(default_factory=dict)
    """Each abbreviation or short form, and the full name that it stands for."""
    embeddings: tuple[list[str], Floats] | None = None
    """E names or patterns and their (E, dimensions) vectors, kept for export."""
    fast: Tagger | None = None
    """A tagger that needs no encoder."""
    rounds: dict[str, int] = field(default_factory=dict)
    """The round in which each learned name joined its pool. Names that joined none are absent."""
    doubted: dict[str, str] = field(default_factory=dict)
    """Each seed that is unlike the others of its label, and the label that it looks like, or OTHER."""
    subsample: Corpus | None = None
    """The part of the corpus that it learned from, if it may have left some out."""
    cache: dict[str, bytes] = field(default_factory=dict)
    """Files for the working cache, which serve questions and learning again."""
