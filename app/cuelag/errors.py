"""Failures that are the user's to put right. Each message names the cause."""


class CuelagError(Exception):
    """A failure whose message can be shown to the user as it is."""


class InputError(CuelagError):
    """A file, a setting or a request that cannot be used."""


class LimitError(InputError):
    """Input that is past one of the documented limits."""


class NotFoundError(CuelagError):
    """Nothing is stored under the given name."""


class ConflictError(CuelagError):
    """A name is taken, or something else depends on what would be removed."""
