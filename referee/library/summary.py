"""What a list of matches says of each."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from referee.events import Struck
from referee.match.account import Account
from referee.rules import Choices, Input, Score, periods, shoot_out
from referee.table.markings import Game
from referee.table.pieces import Team


@dataclass(frozen=True, slots=True)
class Entrant:
    name: str
    colour: str
    rgb: tuple[int, int, int]


@dataclass(frozen=True, slots=True)
class Result:
    """The part of a summary that comes from the record."""

    teams: Mapping[Team, Entrant]
    game: Game
    choices: Choices
    score: Score
    shoot_out: Score | None
    finished: bool
    winner: Team | None
    """Who won or, in an unfinished match, who is ahead."""
    length_s: float
    calls: int
    open_questions: int
    fingerprint: str
    """The same for every record of the same play, however it was judged or corrected."""

    @classmethod
    def of(cls, account: Account) -> Self:
        state, standing = account.state, [each for each in account.calls if each.stands]
        tally = Score(shoot_out.goals(state.shots, Team.HOME), shoot_out.goals(state.shots, Team.AWAY))
        return cls(
            teams={
                team: Entrant(account.names[team], kit.colour_name, kit.rgb)
                for team, kit in account.table.kits.items()
            },
            game=account.table.game,
            choices=account.rules.choices,
            score=state.score,
            shoot_out=tally if state.shots else None,
            finished=periods.is_over(state),
            winner=periods.winner(state),
            length_s=account.end_t - account.start_t,
            calls=len(standing),
            open_questions=sum(each.is_open for each in standing),
            fingerprint=_fingerprint(account),
        )


@dataclass(frozen=True, slots=True)
class Summary:
    name: str
    when: datetime
    """By the local clock: when a live match began, or when any other was added."""
    size_bytes: int
    result: Result | None
    """None if the record cannot be read: it has a problem, or another referee holds it."""
    problem: str | None = None
    in_play: bool = False
    has_film: bool = False
    lacks_film: bool = False
    """It has no film, but has the video to make one from."""
    repeats: str | None = None
    """The earlier match of which this is another judgement."""


def _fingerprint(account: Account) -> str:
    """No two matches have every piece in the same place at their first flick."""
    events = [entry.happening for entry in account.entries if not isinstance(entry.happening, Input)]
    opening = next((event for event in events if isinstance(event, Struck)), events)
    told = repr(([account.names[team] for team in Team], opening))
    return hashlib.sha256(account.transcript.heading.table_file + told.encode()).hexdigest()[:32]
