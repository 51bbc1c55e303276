"""Each flick as the rules finally took it, with the calls that it drew."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from referee.events import Crossing, Settled
from referee.match.event_log import Step
from referee.match.ports import Decision
from referee.rules import NOTICES, Call, CallKind, Input, Reason, State
from referee.rules.engine.flick import Flick, Role
from referee.rules.engine.phases import Phase, is_waiting
from referee.rules.engine.rulings import ball_spot
from referee.rules.engine.shared_judges import was_flicked
from referee.rules.engine.shoot_out import is_shoot_out
from referee.table import BALL, Piece, Point, Side, Team

_CUT_SHORT = (Role.VOID, Role.CALLED_BACK)


@dataclass(slots=True)
class Turn:
    """One flick as the rules finally took it."""

    flick: Flick
    """With its touches up to the whistle, if there was one."""
    struck_in: Phase
    home_attacks: Side
    played_as: Phase | None = None
    """The phase that it opened, which in rugby tells a run from a pass or a kick."""
    crossing: Crossing | None = None
    ball_end: Point | None = None
    decisions: list[Decision] = field(default_factory=list)
    travelled: bool = True
    """False if the figure was only brushed."""
    spell: int = 0
    """Turns share this while the ball stays in play, and in view, between them."""

    @property
    def forward(self) -> Side:
        return self.home_attacks if self.flick.team is Team.HOME else self.home_attacks.opposite

    @property
    def is_play(self) -> bool:
        return self.flick.found is not None

    @property
    def is_block(self) -> bool:
        """Whether it blocked.

        A late block, struck after its side won the ball, is known by going unjudged.
        """
        piece = self.flick.piece
        if self.is_play or piece == BALL or piece.keeper or is_waiting(self.struck_in) or not self.travelled:
            return False
        return self.flick.team is not self.struck_in.team or self.flick.role is not Role.VOID

    @property
    def is_put_back(self) -> bool:
        return self.drew(CallKind.BACK) is not None

    def drew(self, *kinds: CallKind) -> Decision | None:
        return next((each for each in self.decisions if each.call.kind in kinds), None)

    def gave(self, *reasons: Reason) -> bool:
        return any(each.call.reason in reasons for each in self.decisions)


class Turns:
    """Collects the turns step by step, since the rules forget a flick soon after it settles."""

    def __init__(self) -> None:
        self._turns: dict[tuple[float, Piece], Turn] = {}
        """By time and piece, since a shot goes on under a new number when the keeper moves to it."""
        self._spell = 0

    def finished(self) -> list[Turn]:
        """In order of play, without a shoot-out or the flicks that the players took back."""
        return [
            turn
            for turn in self._turns.values()
            if not is_shoot_out(turn.struck_in) and not turn.gave(Reason.UNDONE)
        ]

    def follow(self, step: Step) -> None:
        happening, after = step.happening, step.after
        flicks = (*after.flicks, *after.settled[-1:]) if _settles_a_flick(step) else after.flicks
        turns = {flick.number: self._update(flick, step) for flick in flicks}
        if isinstance(happening, Crossing) and (turn := turns.get(happening.flick)):
            turn.crossing = turn.crossing or happening
        if isinstance(happening, Settled) and (turn := turns.get(happening.flick)):
            turn.travelled = bool(turn.flick.touches) or was_flicked(turn.flick, happening)
            turn.ball_end = ball_spot(happening.after)
        if not isinstance(happening, Input):
            for decision in (each for each in step.decisions if each.call.kind not in NOTICES):
                for turn in _subjects(decision.call, turns, step.before):
                    turn.decisions.append(decision)
        if is_in_play(step.before) and not is_in_play(after):
            self._spell += 1

    def _update(self, flick: Flick, step: Step) -> Turn:
        after = step.after
        turn = self._turns.get((flick.t, flick.piece))
        if turn is None:
            turn = self._turns[flick.t, flick.piece] = Turn(flick, step.before.phase, after.home_attacks)
        if flick.found is not None and not turn.is_play:
            # A kick-off is what shows that the sides have changed ends.
            turn.home_attacks, turn.spell = after.home_attacks, self._spell
        if flick.role is Role.PLAY:
            turn.played_as, turn.home_attacks = after.phase, after.home_attacks
        if turn.flick.role not in _CUT_SHORT and len(flick.touches) >= len(turn.flick.touches):
            turn.flick = flick
        return turn


def is_in_play(state: State) -> bool:
    """Whether the ball is live, and the referee is watching it."""
    return not (state.blind or state.paused or is_waiting(state.phase) or is_shoot_out(state.phase))


def _settles_a_flick(step: Step) -> bool:
    return step.after.settled is not step.before.settled


def _subjects(call: Call, turns: Mapping[int, Turn], before: State) -> list[Turn]:
    """The flicks that a call is about. An illegal block is put back with any play that it spoilt."""
    if call.kind is CallKind.BACK:
        going = (turns.get(flick.number) for flick in before.flicks if flick.role not in _CUT_SHORT)
        return [turn for turn in going if turn and turn.flick.role in _CUT_SHORT]
    begun = [
        each for each in turns.values() if each.flick.t == call.t or (each.is_play and each.flick.t < call.t)
    ]
    return sorted(begun, key=lambda turn: turn.flick.t)[-1:]
