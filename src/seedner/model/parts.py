"""Everything that a model holds, in memory."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from seedner.arrays import Floats
from seedner.errors import ModelError, SeednerError
from seedner.model.decisions import Record
from seedner.model.edits import Edits
from seedner.model.folder import Folder
from seedner.model.lexicon import Entry
from seedner.model.listing import Listing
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
        except SeednerError:
            raise
        except (*MALFORMED, AttributeError) as error:
            # The weights matched their checksum, so the installation is the likelier cause.
            raise ModelError(
                f"the tagger of {self._folder.path} cannot be started ({error!r:.200}); unless its manifest "
                "was edited, the model is sound, so check the versions of seedner's libraries"
            ) from error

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
    """Gives names or patterns and their vectors, if the method learned any. Tagging never reads them."""
    fast: Tagger | StoredTagger | None = field(default=None, repr=False)
    """A tagger that needs no encoder."""
    rounds: Mapping[str, int] = field(default_factory=dict, repr=False)
    """The round in which each learned name joined its pool. Names that joined none are absent."""
    doubted: Mapping[str, str] = field(default_factory=dict)
    """Each seed that is unlike the others of its label, and the label that it looks like, or OTHER."""
    quotes: Mapping[str, Sequence[str]] = field(default_factory=dict, repr=False, compare=False)
    """For each label's commonest names: the words before one mention, the mention, and the words after."""
    record: Record = field(default_factory=Record, repr=False)
    """The user's decisions. The lexicon, the rules and the short forms above already show them."""
    unedited: Listing | None = field(default=None, repr=False, compare=False)
    """Those three as they were learned, if there are decisions."""
    lessons: str = field(default="", repr=False)
    """`Edits.digest` of the decisions that the taggers have learned from."""
    cache: Cache = field(default_factory=dict, repr=False, compare=False)
    """What questions and updates need, the documents' text included. Tagging never reads it."""
    tagger_labels: Sequence[str] | None = field(default=None, repr=False)
    """The label that each of the taggers' outputs stands for, if those are not just the `labels`."""

    @property
    def outputs(self) -> Sequence[str]:
        return self.labels if self.tagger_labels is None else self.tagger_labels

    @property
    def edits(self) -> Edits:
        return self.record.edits

    @property
    def listing(self) -> Listing:
        return Listing(self.lexicon, self.rules, self.short_forms)

    @property
    def learned(self) -> Listing:
        return self.unedited or self.listing

    @property
    def stale(self) -> bool:
        """Whether there are decisions that the taggers have not learned from."""
        return self.edits.digest(self.learned, self.labels) != self.lessons

    def under(self, record: Record) -> Self:
        """Apply these decisions in place of its own, without learning from them."""
        learned = self.learned
        edited = record.edits.on(learned, self.labels)
        return replace(
            self,
            lexicon=edited.lexicon,
            rules=edited.rules,
            short_forms=edited.short_forms,
            record=record,
            unedited=learned if record.decisions else None,
        )
