"""Playing a passage of either game."""

from benchmarks.matchsim import match as football
from benchmarks.matchsim.rugby import match as rugby
from benchmarks.matchsim.switches import Play
from benchmarks.matchsim.take import Take


def play(
    game: str,
    seed: int,
    switches: Play,
    seconds: float,
    passage: int = 0,
    side: int = 7,
    start: str = "kick_off",
) -> Take:
    """The seed fixes the table, and each passage is another match on it. `side` and `start` are rugby's.

    Raises `RuntimeError` if the bots reach a position with no fair way on. Another passage will do.
    """
    if game == "rugby":
        return rugby.Match(seed, switches, passage, side, start).played(seconds)
    return football.Match(seed, switches, passage).played(seconds)
