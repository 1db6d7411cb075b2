"""Bad input that the page answers in a way of its own."""

from lexsmith.core.errors import InputError


class NotFoundError(InputError):
    """There is no such thing in the workspace. Another tab may have deleted it."""


class ConflictError(InputError):
    """The change rests on a state that another tab has changed since."""
