"""Combining margins. A margin is positive when the thing tested holds."""

from referee.table.geometry import Measured


def holds(margin: Measured) -> bool:
    return margin.value > 0


def surely_fails(margin: Measured) -> bool:
    return margin.sure and not holds(margin)


def all_of(*margins: Measured) -> Measured:
    """The margin that decides whether all hold: a sure failure, else a doubt, else the narrowest."""
    return min(margins, key=lambda margin: (not surely_fails(margin), margin.sure, margin.value))


def any_of(*margins: Measured) -> Measured:
    """The margin that decides whether at least one holds."""
    return -all_of(*(-margin for margin in margins))
