"""Reading the score from what the players do next, and asking when it is not the referee's.

A kick-off or a conversion shows a score that was not called. Playing on shows that a score is off.
"""

import math
from dataclasses import replace

from referee.events import AtPosts
from referee.rules.calls import Call, CallKind, Evidence, Reason
from referee.rules.engine.dispatch import hear
from referee.rules.engine.flick import Flick, Role
from referee.rules.engine.phases import CENTRE_SPOT, Interval, Kicking, Restart, awaits, is_waiting
from referee.rules.engine.rulings import Ruling, all_of, ask, holds
from referee.rules.engine.shared_judges import CARRIED_MM, disregarded
from referee.rules.engine.state import Outcome, State
from referee.table import BALL, Point, RugbyPitch, Side, Team

MIDFIELD_MM = 150.0
"""Players who line up again with the ball this near the spot are starting afresh, or setting a scrum."""
AT_THE_LINE_MM = 50.0
"""A ball last seen this near the goal line may have been grounded under a hand."""


def ball_played_to(state: State, flick: Flick, t: float, at: Point | None) -> State:
    """Note where a flick has left the ball. A dead ball that rolls by itself is only being fetched."""
    is_put_in = flick.took(CallKind.SCRUM, CallKind.LINE_OUT)
    is_fetched = (
        flick.piece == BALL and not (flick.flew or is_put_in) and is_waiting(flick.found or state.phase)
    )
    if is_fetched or not flick.moved_ball:
        return state
    return replace(state, ball_left_t=(flick.t + t) / 2, ball_left_at=at or state.ball_left_at)


def ball_turned_up(state: State, t: float, was_hidden: bool) -> State:
    """Note a ball that is found somewhere new. Over a goal line, it was played there and not carried."""
    ball, pitch = state.layout.get(BALL), state.pitch
    lines = pitch.goal_lines if isinstance(pitch, RugbyPitch) else pitch.end_lines
    if ball and any(holds(line.cleared_by(ball, end)) for end, line in lines.items()):
        return replace(state, ball_left_t=t, ball_left_at=ball.at)
    return replace(state, ball_left_t=t, ball_left_at=None) if was_hidden else state


def at_kick_off(state: State, kick: Flick) -> Outcome:
    """Ask about the score that a kick-off in mid-half implies, guessing yes if the ball was at that end."""
    left_at = state.ball_left_at
    if state.ledger.score_raised or (left_at and math.dist(left_at, CENTRE_SPOT) < MIDFIELD_MM):
        return state, ()
    call = _back_dated(state, _implied_by_kick_off(state, kick))
    assert call.team is not None
    end = state.scene(kick).end_attacked_by(call.team)
    if awaits(state.phase, CallKind.CONVERSION) or _was_overruled(state, kick):
        is_likely = False
    elif awaits(state.phase, CallKind.PENALTY):
        is_likely = state.phase.team is call.team
    else:
        is_likely = end * left_at.x > state.pitch.length_mm / 4 if left_at else kick.piece != BALL
    ruling = Ruling(replace(call, sure=False)) if is_likely else ask(Ruling(call), kick.team)
    return hear(state, kick, [lambda *_: ruling], kick)


def at_playing_on(state: State, flick: Flick, was_set_down: bool) -> Outcome:
    """Ask about a score that no kick-off followed. It likely stands if they fetched the ball first."""
    if state.ledger.scored is None or not awaits(state.phase, CallKind.KICK_OFF):
        return state, ()
    call = state.scene(flick).call(CallKind.PLAY_ON, flick.team, state.rules.possession_rule, Reason.NO_GOAL)
    ruling = disregarded(call, None, is_likely=not was_set_down)
    return hear(state, flick, [lambda *_: ruling], flick)


def at_posts(state: State, kick: Flick, posts: AtPosts) -> Outcome:
    """Ask about the try that a place kick at goal implies, or else about the penalty.

    If the try is given, the kick is then its conversion.
    """
    pitch, left_at, end = state.pitch, state.ball_left_at, posts.end
    if not isinstance(pitch, RugbyPitch) or not _is_unawarded_place_kick(state, kick, end):
        return state, ()
    scene = state.scene(kick)
    team = scene.attackers_of(end)
    if _was_overruled(state, kick):
        return state, ()
    if left_at is None or end * (pitch.goal_lines[end].middle_mm - left_at.x) < AT_THE_LINE_MM:
        restart = Restart(team, CallKind.CONVERSION, left_at)
        call = _back_dated(state, scene.call(CallKind.TRY, team, "R32", Reason.UNSEEN_TRY, left_at))
    elif holds(all_of(posts.inside_mm, posts.above_mm)):
        restart = Restart(team, CallKind.PENALTY, kick.ball.at if kick.ball else None)
        call = scene.call(CallKind.PENALTY, team, "R43", None, restart.at)
    else:
        return state, ()
    ruling = Ruling(replace(call, sure=False), Kicking(team, restart))
    state, calls = hear(state, state.stand_in(kick.t, team), [lambda *_: ruling], kick)
    if state.phase != ruling.phase:
        return state.with_flicks_void(), calls
    return state.with_flick(replace(kick, role=Role.PLAY, team=team, takes=restart, found=restart)), calls


def _back_dated(state: State, call: Call) -> Call:
    """The call at the time of the play that it is about, which its picture and its clip should show."""
    t, last = state.ball_left_t, state.scene_at(call.t).last_play
    return replace(call, t=t, evidence=Evidence(t, last.before if last else {}))


def _was_overruled(state: State, kick: Flick) -> bool:
    """Whether the players have themselves settled what came of the last play."""
    last = state.scene(kick).last_play
    said = (ruling for ruling, verdicts in state.verdicts.items() if verdicts)
    return last is not None and any(
        last.t <= ruling.t < kick.t and ruling.t != state.ball_left_t for ruling in said
    )


def _is_unawarded_place_kick(state: State, kick: Flick, end: Side) -> bool:
    """Whether the ball was carried to a tee and kicked at these posts, with no such kick due."""
    if isinstance(state.phase, Interval) or awaits(state.phase, CallKind.KICK_OFF):
        return False
    was_stopped = kick.found is not None and kick.role is not Role.PLAY
    if kick.piece != BALL or was_stopped or kick.at_posts or kick.ball is None:
        return False
    if kick.took(CallKind.CONVERSION, CallKind.PENALTY, CallKind.KICK_OFF) or end * kick.ball.at.x < 0:
        return False
    return state.ball_left_at is None or math.dist(kick.ball.at, state.ball_left_at) > CARRIED_MM


def _implied_by_kick_off(state: State, kick: Flick) -> Call:
    scene, phase = state.scene(kick), state.phase
    if CallKind.GOAL in state.rules.points:
        return scene.call(CallKind.GOAL, kick.team.opponents, "F21", Reason.UNSEEN_GOAL)
    if awaits(phase, CallKind.CONVERSION, CallKind.PENALTY):
        kind = CallKind.CONVERSION if awaits(phase, CallKind.CONVERSION) else CallKind.PENALTY_GOAL
        return scene.call(kind, phase.team, "R44", Reason.BETWEEN_THE_POSTS)
    # The kicker belongs to neither side, so only where the ball was says who scored.
    left_at, last = state.ball_left_at, scene.last_play
    team: Team = scene.attackers_of(Side.of(left_at.x)) if left_at else phase.team
    if last and last.flew and last.team is team:
        kind = CallKind.PENALTY_GOAL if last.took(CallKind.PENALTY) else CallKind.DROP_GOAL
        return scene.call(kind, team, "R44", Reason.BETWEEN_THE_POSTS)
    return scene.call(CallKind.TRY, team, "R32", Reason.UNSEEN_TRY)
