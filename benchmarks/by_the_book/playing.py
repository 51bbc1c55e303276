"""Plays a match from a seed, by any of the five rule books."""

from collections.abc import Callable
from contextlib import suppress
from random import Random

from benchmarks.by_the_book.cloth import NoRoomError
from benchmarks.by_the_book.fistf import TournamentPlayers
from benchmarks.by_the_book.football import Footballers
from benchmarks.by_the_book.match import Match
from benchmarks.by_the_book.players import Players
from benchmarks.by_the_book.rugby import RugbyPlayers
from benchmarks.by_the_book.rugby_restarts import CODES

PLAYERS: dict[str, Callable[[str, Random], Players]] = {
    "football": Footballers,
    "fistf": TournamentPlayers,
    **dict.fromkeys(CODES, RugbyPlayers),
}
_FRESH_STARTS = 20


def play(rules: str, seed: int) -> Match:
    """The same match for the same seed. Players who find no plain way on start the match again."""
    for start in range(_FRESH_STARTS):
        with suppress(NoRoomError):
            return PLAYERS[rules](rules, Random(f"{rules} {seed} {start}")).play(seed)
    raise RuntimeError(f"The players of {rules} found no way through seed {seed}.")
