"""Learn a lexicon and a tagger from unlabelled documents and a few names a label."""

from seedner.errors import SeednerError
from seedner.methods.learning import learn
from seedner.model.model import Model, load
from seedner.records import Document, Entity

__all__ = ["Document", "Entity", "Model", "SeednerError", "learn", "load"]
