"""Head to head: how each pair of players has fared against one another."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from referee.store.summary import Result, Summary
from referee.table import Game, Team

Meeting = tuple[Result, Team]
"""A match, from one team's side."""


class Tally(NamedTuple):
    """What one team's finished matches add up to, for head to head and the league table alike."""

    played: int
    won: int
    drawn: int
    lost: int
    scored: int
    conceded: int

    @classmethod
    def of(cls, finished: Sequence[Meeting]) -> "Tally":
        return cls(
            played=len(finished),
            won=sum(result.winner is team for result, team in finished),
            drawn=sum(result.winner is None for result, _ in finished),
            lost=sum(result.winner is team.opponents for result, team in finished),
            scored=sum(result.score[team] for result, team in finished),
            conceded=sum(result.score[team.opponents] for result, team in finished),
        )


@dataclass(frozen=True, slots=True)
class Rivalry:
    """One pair's finished matches, from the side of `name`. A shoot-out decides one, but adds no goals."""

    name: str
    opponent: str
    game: Game
    played: int
    won: int
    drawn: int
    lost: int
    scored: int
    conceded: int
    unfinished: int


def head_to_head(
    summaries: Iterable[Summary], name: str | None = None, opponent: str | None = None
) -> list[Rivalry]:
    """The longest rivalries first. Names are spelt as in the pair's latest match."""
    wanted = [folded(each) for each in (name, opponent) if each is not None]
    meetings: defaultdict[tuple[str, str, Game], list[Meeting]] = defaultdict(list)
    for summary in sorted(summaries, key=lambda each: each.when, reverse=True):
        if (result := summary.counted) is None:
            continue
        names = {team: folded(result.teams[team].name) for team in Team}
        for team in sorted(Team, key=names.__getitem__):
            pair = names[team], names[team.opponents]
            if list(pair[: len(wanted)]) == wanted:
                meetings[*pair, result.game].append((result, team))
                break
    rivalries = (_rivalry(meetings[key]) for key in sorted(meetings))
    return sorted(rivalries, key=lambda each: -each.played)


def folded(name: str) -> str:
    """A name as it is matched: with no capitals, and however its spaces and accents were typed."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", " ".join(name.split())).casefold())


def _rivalry(meetings: Sequence[Meeting]) -> Rivalry:
    latest, side = meetings[0]
    finished = [(result, team) for result, team in meetings if result.finished]
    return Rivalry(
        name=latest.teams[side].name,
        opponent=latest.teams[side.opponents].name,
        game=latest.game,
        **Tally.of(finished)._asdict(),
        unfinished=len(meetings) - len(finished),
    )
