"""What each press means just now.

Flick and Kick declare, and Yes and No answer, so an open question never swallows a declaration. Only a hold
overrules. What changes the score or ends a period needs a pause first, and can be undone.
"""

from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum

from referee.hardware.controls.presses import Button, Press
from referee.rules import CallKind, Input, InputKind, Reason, State
from referee.rules.engine import periods
from referee.rules.engine.clock import TieBreak
from referee.rules.engine.phases import Interval, OutOfStep, Restart, awaits
from referee.rules.engine.player_inputs import apply_input
from referee.rules.engine.shoot_out import is_shoot_out
from referee.rules.rugby.kicks import GOALS_FROM
from referee.table import Game, Team

_RUGBY_DECLARATIONS = {
    (Button.FLICK, False): InputKind.PASSING,
    (Button.FLICK, True): InputKind.HANDING_OFF,
    (Button.KICK, False): InputKind.KICKING,
    (Button.KICK, True): InputKind.DROP_KICK,
}
_FOOTBALL_DECLARATIONS = {
    (Button.FLICK, False): (InputKind.READY, InputKind.TAKER),
    (Button.FLICK, True): (InputKind.SPECIAL_FIGURE, InputKind.SPARE_KEEPER),
    (Button.KICK, False): (InputKind.DISTANCE,),
    (Button.KICK, True): (),
}


class Command(StrEnum):
    """What a press can ask for that is no input to the rules."""

    NEW_MATCH = "new_match"
    """With the same table, teams and rules. Only when there is no match, or it is over."""
    SAY_PAIRING_CODE = "say_pairing_code"
    REPLAY = "replay"
    """Of the latest call or, if play has gone on from it, of the last few seconds."""
    ASK_REF = "ask_ref"
    """Has the referee say what it saw in the last flick, and how sure it is."""


def meaning(press: Press, state: State | None, question: bool, solo: bool = False) -> Input | Command | None:
    """What a press asks for now, if anything. An input's time is left at 0, for the caller to fill in."""
    if press.button is Button.FLICK_AND_KICK:
        # Nothing else is ever meant by this hold, so a whistle in mid-press cannot lead to a new match.
        if press.held:
            return Command.NEW_MATCH if state is None or periods.is_over(state) else None
        return Command.SAY_PAIRING_CODE
    if state is None:
        return Command.NEW_MATCH if press.button is Button.YES else None
    if (press.button, press.held) == (Button.YES, False) and not question:
        return Command.REPLAY
    return _for_either_side(press, state, question) if solo else _input(press, state, question)


def _for_either_side(press: Press, state: State, question: bool) -> Input | None:
    """What a solo player means: the press as made by the likelier side, unless only the other may make it."""
    if state.paused and press.button in (Button.FLICK, Button.KICK):
        return _input(press, state, question)  # Nothing in the play says whom to award a score.
    first = state.phase.team
    if (press.button, press.held) == (Button.NO, False) and (flicks := state.scene_at(0.0).earlier):
        first = flicks[0].team.opponents
    meant = [_input(replace(press, team=team), state, question) for team in (first, first.opponents)]
    return next((said for said in meant if said and _after(state, said)), meant[0] or meant[1])


def _input(press: Press, state: State, question: bool) -> Input | None:
    team = press.team
    match press.button, press.held:
        case Button.YES, False:
            return _say(InputKind.YES, team)
        case Button.NO, False:
            return _say(InputKind.NO, team) if question else _first_allowed(state, team, InputKind.APPEAL)
        case Button.YES, True:
            return _claim(state, team)
        case Button.NO, True:
            return _say(InputKind.UNDO, team)
        case Button.YES_AND_NO, False:
            return _say(InputKind.RESUME if state.paused else InputKind.PAUSE, team)
        case Button.YES_AND_NO, True if state.paused:
            return _first_allowed(state, team, InputKind.END_PERIOD)
        case Button.YES_AND_NO, True:
            return _say(InputKind.PLAY_ON, team)
        case _:
            return _flick_or_kick(press, state)


def _flick_or_kick(press: Press, state: State) -> Input | None:
    team, phase, gesture = press.team, state.phase, (press.button, press.held)
    if state.rules.game is Game.FOOTBALL and gesture == (Button.KICK, True):
        return _tie_break(state, team)
    if state.paused:
        return _in_a_pause(press, state)
    if isinstance(phase, Interval):
        return None
    if state.rules.game is Game.RUGBY:
        set_kick = awaits(phase, CallKind.KICK_OFF, CallKind.CONVERSION)
        return None if set_kick else _say(_RUGBY_DECLARATIONS[gesture], team)
    if gesture == (Button.FLICK, False) and not isinstance(phase, Restart):
        # Even one that will be refused: the refusal is the side's warning.
        return _say(InputKind.ONSIDE, team)
    return _first_allowed(state, team, *_FOOTBALL_DECLARATIONS[gesture])


def _in_a_pause(press: Press, state: State) -> Input | None:
    team = press.team
    if press.held:
        by_flick = CallKind.GOAL if state.rules.game is Game.FOOTBALL else CallKind.TRY
        kind = by_flick if press.button is Button.FLICK else _kicked_goal(state, team)
        award = Input(0.0, InputKind.AWARD, team, award=kind)
        return award if _after(state, award) else None
    retake = _say(InputKind.RETAKE, team)
    after = _after(state, retake) if press.button is Button.KICK else None
    # A retake can annul a score, and no mere tap may do that.
    return retake if after and after.score == state.score else None


def _kicked_goal(state: State, team: Team) -> CallKind:
    """The kind of goal that the side has kicked, going by its kick that is due or has just been taken."""
    kicks = (kick for kick in _restarts(state) if kick.team is team and kick.kind in GOALS_FROM)
    return next((GOALS_FROM[kick.kind] for kick in kicks), CallKind.DROP_GOAL)


def _restarts(state: State) -> Iterator[Restart]:
    if isinstance(state.phase, Restart):
        yield state.phase
    if (last := state.scene_at(0.0).last_play) and last.takes:
        yield last.takes


def _claim(state: State, team: Team) -> Input | None:
    """Whatever the rules offer the side, or else what its opponents have been given."""
    phase = state.phase
    if offered := _first_allowed(state, team, InputKind.ADVANTAGE, InputKind.MARK, InputKind.BACK):
        return offered
    if phase.team is team and not isinstance(phase, OutOfStep):
        kick_again = isinstance(phase, Restart) and isinstance(phase.instead, Restart)
        return _say(InputKind.RETAKE, team) if kick_again else None
    if periods.is_over(state):
        return None
    # A side that has scored must not give its score away by claiming the kick-off, or a try by the kick.
    if isinstance(phase, Interval) or is_shoot_out(phase) or awaits(phase, CallKind.KICK_OFF):
        return _first_allowed(state, team, InputKind.TOSS)
    if awaits(phase, CallKind.CONVERSION):
        return None
    return _say(InputKind.OTHER_TEAM if isinstance(phase, Restart) else InputKind.HAS_BALL, team)


def _tie_break(state: State, team: Team) -> Input | None:
    """Once at a drawn full time for extra time, and again before it starts to make the first goal win."""
    at_full_time = (
        isinstance(state.phase, Interval) and state.clock.period == len(state.rules.timing.halves) - 1
    )
    if not at_full_time or state.score.leader or state.is_ended:
        return None
    golden = state.tie_break is TieBreak.EXTRA_TIME
    return _first_allowed(state, team, InputKind.GOLDEN_GOAL if golden else InputKind.EXTRA_TIME)


def _say(kind: InputKind, team: Team) -> Input:
    return Input(0.0, kind, team)


def _first_allowed(state: State, team: Team, *kinds: InputKind) -> Input | None:
    return next((said for kind in kinds if _after(state, said := _say(kind, team))), None)


def _after(state: State, said: Input) -> State | None:
    """The state after an input, or None if it is refused. The rules are pure, so they can be tried."""
    after, calls = apply_input(state, said)
    return None if any(call.reason is Reason.NOT_ALLOWED for call in calls) else after
