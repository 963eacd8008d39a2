"""Everything that a model holds, in memory."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from seedner.arrays import Floats
from seedner.model.editable import Editable
from seedner.model.edits import Edits
from seedner.model.folder import (
    Folder,
)
from seedner.model.lexicon import Entry
from seedner.model.tagger import Tagger, TaggerState
from seedner.model.working_cache import MALFORMED, Cache
from seedner.rules.decision_list import Rule
from seedner.settings import Settings
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus

Embeddings = tuple[list[str], Floats]


Rebuild = Callable[[TaggerState], Tagger]


class StoredTagger:
    """A tagger that is rebuilt at its first use, so that rules and exports never load its libraries."""

    def __init__(self, kind: str, state: TaggerState, rebuild: Rebuild, folder: Folder) -> None:
        self.kind, self._state, self._rebuild, self._folder = kind, state, rebuild, folder

    @cached_property
    def rebuilt(self) -> Tagger:
        try:
            return self._rebuild(self._state)
        except MALFORMED as error:
            raise self._folder.damaged(f"its tagger cannot be rebuilt ({error!r:.200})") from None

    def tag(self, corpus: Corpus, known: Spans) -> Spans:
        return self.rebuilt.tag(corpus, known)

    def classify(self, corpus: Corpus, known: Spans) -> Spans:
        return self.rebuilt.classify(corpus, known)

    def state(self) -> TaggerState:
        return self._state


@dataclass(frozen=True)
class Parts:
    """Everything that a model's folder keeps."""

    labels: Sequence[str]
    lexicon: Sequence[Entry] = field(repr=False)
    tagger: Tagger | StoredTagger | None = field(repr=False)
    settings: Settings
    notes: Sequence[str] = ()
    """One-line remarks from learning."""
    rules: Sequence[Rule] = field(default=(), repr=False)
    short_forms: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Each abbreviation or short form in the lexicon, and the full name that it stands for."""
    embeddings: Callable[[], Embeddings] | None = field(default=None, repr=False, compare=False)
    """Gives names or patterns and their vectors, if the method learned any. Spans never reads them."""
    fast: Tagger | StoredTagger | None = field(default=None, repr=False)
    """A tagger that needs no encoder."""
    rounds: Mapping[str, int] = field(default_factory=dict, repr=False)
    """The round in which each learned name joined its pool. Names that joined none are absent."""
    doubted: Mapping[str, str] = field(default_factory=dict)
    """Each seed that is unlike the others of its label, and the label that it looks like, or OTHER."""
    quotes: Mapping[str, Sequence[str]] = field(default_factory=dict, repr=False, compare=False)
    """For each label's commonest names: the words before one mention, the mention, and the words after."""
    edits: Edits = field(default_factory=Edits, repr=False)
    """The user's answers and edits. The lexicon and the rules above already show them."""
    lessons: str = field(default="", repr=False)
    """`Edits.lessons` of those that the taggers have learned from."""
    cache: Cache = field(default_factory=dict, repr=False, compare=False)
    """What questions and updates need, the documents' text included. Spans never reads it."""

    def under(self, edits: Edits) -> Self:
        """With these edits in place of its own, and without learning from them."""
        edited = Editable(self.lexicon, self.short_forms, self.rules, self.edits).under(edits, self.labels)
        return replace(self, **vars(edited))
