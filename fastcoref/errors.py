"""The errors that the library raises."""


class FastcorefError(Exception):
    """The base of every error that fastcoref raises."""


class InputError(FastcorefError, ValueError):
    """A text, document or file cannot be used as given."""


class UsageError(FastcorefError, ValueError):
    """An argument or option is wrong, whatever the input."""


class ModelError(FastcorefError):
    """A model file is missing, damaged, foreign or too new."""
