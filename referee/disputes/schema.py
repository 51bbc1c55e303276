"""Format 1 of `dispute.json`, field by field. Its times are seconds from the clip's first frame.

Nothing here names a figure, since vision names them afresh in every clip. The only free text is the note.
"""

from dataclasses import replace
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator

from referee.match.player_input import PlayerInput
from referee.rules import NOTICES, CallKind, Input, InputKind, Level, Reason
from referee.rules.engine.clock import TieBreak
from referee.store.json_file import Frozen
from referee.table import Team

NOTHING: Literal["nothing"] = "nothing"
LONGEST_NOTE = 2000
"""Letters: a few paragraphs."""

Number = Annotated[float, Field(ge=-1e6, le=1e6)]
Count = Annotated[int, Field(ge=0, le=1_000_000)]
Word = Annotated[str, Field(pattern=r"^[\w.+-]{1,40}$")]
Spot = tuple[Number, Number]
PhaseWord = Literal["restart", "play", "carrying", "loose", "unknown"]


class PlayersVerdict(Frozen):
    """What the players say that the call should have been."""

    call: CallKind | Literal["nothing"]
    team: Team | None = None
    """The side that scores or plays next. Without it, either will do."""
    note: Annotated[str, Field(max_length=LONGEST_NOTE)] = ""

    @field_validator("call")
    @classmethod
    def _a_ruling(cls, call: str) -> str:
        if call in NOTICES:
            raise ValueError(f"{call} is a notice, not a ruling")
        return NOTHING if call is CallKind.PLAY_ON else call


class Ruled(Frozen):
    """One of the referee's rulings."""

    t: Number
    call: CallKind
    team: Team | None = None
    sure: bool
    rule: Word | None = None
    reason: Reason | None = None
    margin_mm: Number | None = None


class Assessment(Frozen):
    """What the referee made of the incident."""

    calls: tuple[Ruled, ...]
    undisputed: tuple[Ruled, ...] = ()
    has_ball: Team | None = None
    """Afterwards, if play goes on."""

    def is_like(self, other: "Assessment") -> bool:
        """Whether they are the same calls, and as sure."""
        mine, theirs = ([(each.call, each.team, each.sure) for each in one.calls] for one in (self, other))
        return mine == theirs


class Incident(Frozen):
    """When the disputed play took place."""

    from_t: Number
    to_t: Number
    undisputed: tuple[Ruled, ...] = ()
    """The other rulings of that moment, which do not count against the referee."""


class RulesPlayed(Frozen):
    """The rules that the match was played by."""

    rules: Word
    options: tuple[Word, ...] = ()
    level: Level
    settings: dict[Word, Number] = Field(default_factory=dict)


class Timekeeping(Frozen):
    """The clock as the clip begins."""

    period: Annotated[int, Field(ge=1)]
    played_s: Number
    added_s: Number = 0.0
    running: bool
    timed: bool
    """False when the players keep their own time."""
    kicked_off_by: Team | None = None
    tie_break: TieBreak
    paused: bool = False


class StateOfPlay(Frozen):
    """How play stands as the clip begins."""

    phase: PhaseWord
    team: Team
    """The side to play."""
    attacks_right: Team
    score: dict[Team, Count]
    clock: Timekeeping

    restart: CallKind | None = None
    at: Spot | None = None
    direct: bool | None = None
    failures: Count = 0
    """The attempts at the restart that have not counted."""
    told: tuple[InputKind, ...] = ()
    """What has been said of the restart, such as "ready"."""
    from_pass: bool = False
    sent_by: Team | None = None
    """Of a loose ball."""

    declared: tuple[Team, InputKind] | None = None
    flicked_last: Team | None = None
    ruled_against: Team | None = None
    moves: tuple[Team, ...] = ()
    """Whose each flick was since the ball was last played."""
    onside_flicks: Count = 0
    tackles: Count = 0
    called_offside: Team | None = None
    keeper_fouls: tuple[Team, ...] = ()
    spare_keepers: tuple[Team, ...] = ()
    orange_cards: tuple[Team, ...] = ()


class Told(PlayerInput):
    """An input, as in a line of an inputs file."""

    t: Number
    overheard: bool | None = None
    """The microphone caught it. Nobody can type that."""

    @classmethod
    def of(cls, said: Input, **more: object) -> Self:
        return super().of(said, overheard=said.overheard, **more)

    def as_input(self, t: float = 0.0) -> Input:
        return replace(super().as_input(t), overheard=self.overheard)


class Case(Frozen):
    """All that the referee is given besides the clip and the table. The verdict is no part of it."""

    laws: RulesPlayed
    opening: StateOfPlay
    inputs: tuple[Told, ...] = ()
    incident: Incident


class Dispute(Frozen):
    """The whole of `dispute.json`."""

    referee: Word
    """The version that saved it."""
    verdict: PlayersVerdict
    in_match: Assessment
    on_clip: Assessment
    """When it was saved."""
    case: Case

    @property
    def is_reproduced(self) -> bool:
        """Whether the clip drew the call that the match did."""
        return self.on_clip.is_like(self.in_match)
