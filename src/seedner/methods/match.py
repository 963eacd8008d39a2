"""Seed matching alone: the baseline, and a dictionary tagger that needs no download."""

from seedner.errors import InputError, some
from seedner.methods.task import Learned, Task


def learn(task: Task) -> Learned:
    """Add nothing to the seeds."""
    if task.settings.options:
        raise InputError(f"the method match has no settings, but was given {some(task.settings.options)}")
    return Learned(notes=["the method match uses no encoder"] if task.settings.encoder else [])
