"""The errors that a user can mend. Each message is one line: the value, the cause and the next step."""


class SeednerError(Exception):
    """Base of every error that seedner raises on purpose."""


class InputError(SeednerError, ValueError):
    """Documents, seeds or options that cannot be used as given."""


class ModelError(SeednerError):
    """A model folder that is missing, damaged or too new, or that cannot be written."""


class EncoderError(SeednerError):
    """A pretrained encoder that cannot be fetched or used."""
