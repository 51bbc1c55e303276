"""Handovers: explaining an offence against the turn or a count by something that the camera missed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from referee.rules.calls import Call, CallKind, Reason
from referee.rules.engine.flick import Role
from referee.rules.engine.phases import Carrying, Holding, Loose, OpenPlay, Phase
from referee.rules.engine.state import Outcome, State
from referee.table import Team

ODDS_IF_SEEN = 0.02
"""That the camera missed something when all seemed plain. The whistle goes, and is withdrawn if ignored."""
ODDS_IF_NEAR = 2.0
"""The same when the last play went where it could have touched a figure. Nothing is said until they show."""
ODDS_IF_GUESSED = 5.0
"""The same when the last play was partly hidden. Wrong guesses are commoner than such offences."""

_OFFENCES = frozenset(
    {
        Reason.INTERFERENCE,
        Reason.DELIBERATE,
        Reason.EXTRA_BLOCK,
        Reason.FLICK_LIMIT,
        Reason.PLAYED_TWICE,
        Reason.OFFSIDE,
    }
)


@dataclass(frozen=True, slots=True)
class Handover:
    """The assumption that `team` has the ball, with nothing counted against it. It is never stored."""

    t: float
    team: Team


def excuse_for(t: float, before: State, calls: Sequence[Call]) -> Handover | None:
    """The handover that might make lawful what drew these calls, if they rest on earlier play."""
    at_rest = not any(flick.role is Role.PLAY for flick in before.flicks)
    if not (at_rest and isinstance(before.phase, OpenPlay | Holding | Loose | Carrying)):
        return None
    for call in calls:
        if call.team and call.reason in _OFFENCES and call.kind is not CallKind.PLAY_ON:
            return Handover(t, call.team.opponents)
    return None


def odds_of_a_lapse(before: State, excuse: Handover) -> float:
    """The odds that the camera missed something.

    A side that has not put back what it was asked to may not agree with how the match stands.
    """
    was_ignored = (
        before.ledger.to_put_back
        and before.ruled_against is excuse.team
        and excuse.team is not before.phase.team
    )
    if before.is_guessing or was_ignored:
        return ODDS_IF_GUESSED
    return ODDS_IF_NEAR if before.may_have_lapsed else ODDS_IF_SEEN


def hand_over(state: State, handover: Handover) -> Outcome:
    t, team, was = handover.t, handover.team, state.phase
    scene = state.scene(state.stand_in(t, team))
    phase: Phase | None = state.rules.follows(scene, CallKind.POSSESSION, team, scene.ball_at)
    # R13: a pass that fails is not left to be gathered. It gives the opponents the ball.
    if isinstance(was, Loose) and (team is was.team or not was.from_pass):
        phase = Loose(team, from_pass=was.from_pass, sent_by=was.sent_by)
    ledger = (
        state.ledger
        if team is was.team
        else replace(state.ledger.turned_over(t, team), placed=state.ledger.placed)
    )
    state = replace(state, phase=phase or was, ledger=ledger, turnover=None, ruled_against=None)
    return state, (state.notice(t, CallKind.PLAY_ON, team, state.rules.possession_rule, Reason.PLAYED_ON),)
