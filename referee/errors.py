"""The one error that users see."""


class InputError(Exception):
    """Input that cannot be used. The message names the cause, in words a player can act on."""
