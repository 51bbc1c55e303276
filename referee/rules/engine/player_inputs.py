"""Applying the players' inputs. They outrank the referee, so nothing here is in doubt."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from referee.rules.calls import Call, CallKind, Evidence, Reason
from referee.rules.engine import periods
from referee.rules.engine.clock import Clock, TieBreak
from referee.rules.engine.dispatch import hear
from referee.rules.engine.judging import Listener, Scene
from referee.rules.engine.phases import Interval, Phase, Restart, awaits, kick_off
from referee.rules.engine.rulings import Ruling, ask
from referee.rules.engine.shoot_out import is_shoot_out
from referee.rules.engine.state import Outcome, Score, State
from referee.rules.engine.verdicts import given, plainly_amended
from referee.rules.inputs import OVERRULES, Input, InputKind, needed_fields
from referee.table import Pitch, Side, Team

Match = Scene[Pitch, Phase]


_ACKNOWLEDGED = {
    InputKind.PAUSE: Reason.PAUSED,
    InputKind.RESUME: Reason.RESUMED,
    InputKind.PLAY_ON: Reason.RESUMED,
    InputKind.TOSS: None,
    InputKind.EXTRA_TIME: None,
    InputKind.GOLDEN_GOAL: None,
}


def is_overrule(state: State, said: Input) -> bool:
    """Whether an input is about an earlier call. "Play on" after the whistle is about the clock."""
    past_the_whistle = said.kind is InputKind.PLAY_ON and said.call is None and periods.cut_short(state)
    return said.kind in OVERRULES and not past_the_whistle


def apply_input(state: State, said: Input) -> Outcome:
    """Apply any input but an overrule, which the event log deals with. One that does not fit is refused."""
    if any(getattr(said, name) is None for name in needed_fields(said.kind)):
        return _refused(state, said)
    if correct := _CORRECTIONS.get(said.kind):
        corrected = correct(state, said)
        if corrected is None:
            return _refused(state, said)
        reason = _ACKNOWLEDGED.get(said.kind, Reason.CORRECTED)
        return corrected, (corrected.notice(said.t, CallKind.NOTED, said.team, reason=reason),)
    if said.kind is InputKind.END_PERIOD and periods.is_in_a_period(state):
        return periods.end_period(replace(state, paused=False), said.t, agreed=True)
    if said.kind is InputKind.END_MATCH and not periods.is_over(state):
        return periods.end_match(state, said.t)
    if said.kind is InputKind.MISSED_SCORE:
        return _missed_score(state, said)
    flick = state.stand_in(said.t, said.team)
    listener = _LISTENERS.get(said.kind) or state.rules.told.get(said.kind)
    if listener is None or (ruling := listener(state.scene(flick), said)) is None:
        return _refused(state, said)
    state, calls = hear(state, flick, [lambda scene, said: ruling], said)
    if said.kind in state.rules.told and not said.overheard:
        state = replace(state, ledger=replace(state.ledger, heard=state.ledger.heard | {said.kind}))
    return state, calls


def score_set_by(said: Input, score: Score) -> Score:
    """What one of `SETS_THE_SCORE` makes of the score."""
    if said.kind is InputKind.BOTH_SCORES and said.score:
        return Score(*said.score)
    assert said.team is not None
    return score.plus(said.team, (said.points or 0) - score[said.team])


def noted_at_restart(*kinds: CallKind) -> Listener:
    """A listener for an input that only has to be remembered until the side's own restart is taken."""

    def listen(scene: Match, said: Input) -> Ruling | None:
        restart = scene.phase
        if not isinstance(restart, Restart) or restart.kind not in kinds or restart.team is not said.team:
            return None
        return Ruling(phase=replace(restart, told=restart.told | {said.kind}))

    return listen


def _refused(state: State, said: Input) -> Outcome:
    return state, (state.notice(said.t, CallKind.ADVICE, said.team, reason=Reason.NOT_ALLOWED),)


def _award(scene: Match, said: Input) -> Ruling | None:
    kind = said.award or CallKind.POSSESSION
    if kind is CallKind.GOAL and is_shoot_out(scene.phase):
        kind = CallKind.SHOOT_OUT_GOAL
    call = replace(scene.call(kind, scene.flick.team, None, Reason.AWARDED, said.at), direct=said.direct)
    ruling = given(scene, call)
    if ruling and isinstance(scene.phase, Interval) and kind in scene.rules.points:
        # A score that was missed before the whistle does not bring the period back.
        return replace(ruling, phase=scene.phase)
    if ruling and isinstance(scene.phase, Interval) and kind is CallKind.KICK_OFF:
        return replace(ruling, phase=replace(scene.phase, team=scene.flick.team))
    return ruling and replace(ruling, ledger=replace(scene.ledger, declaration=None, to_put_back={}))


def _has_ball(scene: Match, said: Input) -> Ruling | None:
    return _award(scene, replace(said, award=CallKind.POSSESSION))


def _appeal(scene: Match, said: Input) -> Ruling | None:
    """Put an appeal to the players as a question, since the camera cannot see what it is about."""
    appeals = scene.rules.appeals
    listener = appeals.get(scene.rules.cite(said.rule or next(iter(appeals))))
    upheld = listener(scene, said) if listener else None
    if upheld is None:
        return None
    if upheld.phase is None or awaits(upheld.phase, CallKind.SHOOT_OUT):
        return ask(upheld, scene.phase.team)
    # There is no restart to give in a break or a shoot-out, and none is wanted by a side that has scored.
    scorers = scene.ledger.scored[0] if scene.ledger.scored else None
    if isinstance(scene.phase, Interval) or is_shoot_out(scene.phase) or scorers is said.team:
        return None
    return ask(replace(upheld, annuls_score=True), scene.phase.team)


def _retake(scene: Match, said: Input) -> Ruling | None:
    """R6, R46, R52: the kick again in place of a scrum. Otherwise, the restart that has just been taken."""
    offered = scene.phase.instead if isinstance(scene.phase, Restart) else None
    taken = scene.last_play.takes if scene.last_play else None
    restart = offered if isinstance(offered, Restart) else taken
    if restart is None or restart.kind in (CallKind.SHOOT_OUT, CallKind.CONVERSION):
        return None
    call = scene.call(restart.kind, restart.team, None, Reason.RETAKE, restart.at)
    return Ruling(replace(call, direct=restart.direct), restart, annuls_score=True)


def _score(state: State, said: Input) -> State | None:
    score = score_set_by(said, state.score)
    if min(score.home, score.away) < 0:
        return None
    raised = state.ledger.score_raised or score.total > state.score.total
    return replace(
        state, score=score, swings=(), ledger=replace(state.ledger, scored=None, score_raised=raised)
    )


def _missed_score(state: State, said: Input) -> Outcome:
    """A score from earlier in the match. Play has gone on from it, so only the score changes."""
    points = state.rules.points
    if not said.award or said.award not in points or said.when_s is None or not 0 <= said.when_s <= said.t:
        return _refused(state, said)
    call = Call(
        t=said.when_s,
        kind=said.award,
        team=said.team,
        reason=Reason.AWARDED,
        points=points[said.award],
        evidence=Evidence(said.when_s, {}),
    )
    first = call
    for verdict in state.verdicts.get(call.ruling_id, ()):
        call = plainly_amended(call, first, verdict.kind)
    score = state.score.plus(call.team, call.points) if call.team and call.points else state.score
    return replace(state, score=score), (call,)


def _clock(state: State, said: Input) -> State | None:
    """Set the clock. Setting it back into a period that had ended takes the whistle back."""
    clock, phase = state.clock, state.phase
    period = clock.period if said.period is None else said.period - 1
    if said.clock_s is None or said.clock_s < 0 or not 0 <= period < len(state.rules.timing.periods):
        return None
    if not periods.is_in_a_period(state):
        if (interrupted := periods.cut_short(state)) is None:
            return None
        phase = kick_off(phase.team) if period > clock.period else interrupted
    if period != clock.period:
        clock = Clock(period=period)
    if said.clock_s == 0 and awaits(phase, CallKind.KICK_OFF):
        return replace(state, phase=phase, clock=Clock(period=period))
    if isinstance(phase, Restart) and phase.kind is CallKind.KICK_OFF and clock.opened_by is None:
        phase = replace(phase, told=phase.told | {InputKind.CLOCK})
    clock = replace(
        clock,
        banked_s=said.clock_s,
        running_since_t=None if state.paused else said.t,
        opened_by=clock.opened_by or phase.team,
        timed=True,
    )
    return replace(state, phase=phase, clock=clock)


def _attacks_right(state: State, said: Input) -> State:
    return replace(state, home_attacks=Side.PLUS if said.team is Team.HOME else Side.MINUS)


def _pause(state: State, said: Input) -> State:
    return replace(state.with_flicks_void(), paused=True, clock=state.clock.stopped(said.t))


def _resume(state: State, said: Input) -> State | None:
    clock = state.clock
    if state.paused:
        # If time is up, the whistle is still waiting for the ball to go dead, or for a last kick.
        runs = periods.is_in_a_period(state) and clock.banked_s > 0
        return replace(state, paused=False, clock=replace(clock, running_since_t=said.t if runs else None))
    phase = periods.cut_short(state)
    return None if phase is None else replace(state, phase=phase, clock=replace(clock, timed=False))


def _toss(state: State, said: Input) -> State | None:
    """F8, R5: who kicks off, or shoots first."""
    phase = state.phase
    due = isinstance(phase, Interval) or awaits(phase, CallKind.KICK_OFF)
    if said.team is None or not (due or (awaits(phase, CallKind.SHOOT_OUT) and not state.shots)):
        return None
    return replace(state, phase=replace(phase, team=said.team))


def _tie_break(state: State, said: Input) -> State | None:
    """F3, F4: choose what follows a draw."""
    return replace(state, tie_break=TieBreak(said.kind)) if state.rules.timing.extra_time else None


_LISTENERS: Mapping[InputKind, Listener] = {
    InputKind.AWARD: _award,
    InputKind.HAS_BALL: _has_ball,
    InputKind.APPEAL: _appeal,
    InputKind.RETAKE: _retake,
}
_CORRECTIONS: Mapping[InputKind, Callable[[State, Input], State | None]] = {
    InputKind.SCORE: _score,
    InputKind.BOTH_SCORES: _score,
    InputKind.CLOCK: _clock,
    InputKind.ATTACKS_RIGHT: _attacks_right,
    InputKind.PAUSE: _pause,
    InputKind.RESUME: _resume,
    InputKind.PLAY_ON: _resume,
    InputKind.TOSS: _toss,
    InputKind.EXTRA_TIME: _tie_break,
    InputKind.GOLDEN_GOAL: _tie_break,
}
