"""Wording a question so that "yes" and "no" each mean one thing."""

from dataclasses import replace

from referee.rules.rulings import Ruling, unless


def doubted(ruling: Ruling) -> Ruling:
    assert ruling.call is not None
    return replace(ruling, call=replace(ruling.call, sure=False))


def whether(holds: bool, asked: Ruling, otherwise: Ruling) -> Ruling:
    """One of two rulings. If it is unsure, the question is always whether it was `asked`."""
    if holds:
        return replace(asked, if_yes=asked, if_no=otherwise)
    assert otherwise.call is not None
    return replace(otherwise, if_no=asked) if otherwise.call.sure else unless(otherwise, asked)
