"""The errors that users see."""


class InputError(Exception):
    """Input that cannot be used. The message names the cause, in words a player can act on."""


class NewerFormatError(InputError):
    """A file that a later release wrote. Unlike a damaged one, it must never be replaced or passed over."""


def check_format(what: object, found: object, known: int) -> None:
    """Refuses a file whose format number is `found`, if that is later than the `known` one.

    Call it before checking anything else, since a newer format would explain any other fault.
    """
    if isinstance(found, int | float) and found > known:
        number = str(found).removesuffix(".0")
        raise NewerFormatError(
            f"{what} was made by a newer referee (format {number}; this one reads {known}). "
            "Upgrade to open it."
        )
