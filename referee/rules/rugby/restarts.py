"""R1, R3, R41, R43: setting up a restart, taking up play, and telling a run from a pass or a kick."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from referee.rules.calls import CallKind, Reason
from referee.rules.engine.flick import ON_THE_SPOT_MM
from referee.rules.engine.judging import Misplaced, Opening, SetUp
from referee.rules.engine.phases import (
    CENTRE_SPOT,
    Carrying,
    Holding,
    Kicking,
    Loose,
    OutOfStep,
    Passing,
    Phase,
    Restart,
    SetPiece,
)
from referee.rules.engine.rulings import holds
from referee.rules.engine.shared_judges import too_many
from referee.rules.inputs import InputKind
from referee.rules.rugby import declaring, line_out, scrum
from referee.rules.rugby.measures import (
    KICKED_RESTARTS,
    Rugby,
    Stoppage,
    is_a_guess,
    kick_off_after_score,
    played_from_in_goal,
)
from referee.rules.rugby.running import KICKED_CLEAR_MM
from referee.table import BALL, Point, Side


def opening(scene: Rugby) -> Opening | None:
    """What a flick at the ball is in rugby: a run, a pass, a kick, a gather, or no play at all."""
    flick = scene.flick
    match phase := scene.phase:
        case Restart() if flick.piece == BALL and _is_put_into_play(scene, phase):
            return Opening(SetPiece(phase.team, phase), phase)
        case Restart() | OutOfStep() if scene.played_from_off_pitch:
            # No restart is taken from there, so the ball is only being fetched.
            return None
        case Restart():
            return _restart(scene, phase)
        case OutOfStep() | Carrying() if flick.piece == BALL:
            return None
        case Carrying() if not flick.moved_ball:
            return Opening(phase)
        case Loose() if flick.team is phase.team and not (flick.declared or declaring.was_set_to_pass(scene)):
            return Opening(phase)
        case Loose() if any(played_from_in_goal(scene, end) for end in Side):
            return Opening(replace(phase, team=flick.team, from_pass=False))
        case Holding() | OutOfStep() if played_from_in_goal(scene, scene.forward) and not flick.declared:
            # R32: with the ball already over the line, all that is left is to ground it.
            return Opening(Loose(flick.team))
        case Holding() if flick.team is phase.team:
            return Opening(_with_ball(scene, phase))
        case _:
            return Opening(_with_ball(scene, Holding(flick.team)))


def kicked_from_its_place(scene: Stoppage) -> Iterator[Misplaced]:
    """R43: a penalty from the offence; a conversion from anywhere straight back from the touchdown."""
    ball, mark = scene.layout.get(BALL), scene.phase.at
    converting, end = scene.phase.kind is CallKind.CONVERSION, scene.end_attacked_by(scene.phase.team)
    if (
        ball is None
        or mark is None
        or (converting and holds(scene.pitch.goal_lines[end].cleared_by(ball, end)))
    ):
        return
    place = Point(ball.at.x, mark.y) if converting else mark
    if math.dist(ball.at, place) > ON_THE_SPOT_MM:
        yield Misplaced("R43", Reason.OUT_OF_PLACE, BALL, place, place)


SET_UPS = {
    CallKind.KICK_OFF: SetUp("R5", checks=(partial(too_many, rule="R1"),)),
    CallKind.SCRUM: SetUp("R18", checks=(scrum.front_rows,), first="three a side at the scrummer"),
    CallKind.PENALTY: SetUp(
        "R43", checks=(kicked_from_its_place,), first="posts on the goal line to kick at goal"
    ),
    CallKind.CONVERSION: SetUp("R43", checks=(kicked_from_its_place,), first="posts on the goal line"),
    CallKind.DROP_OUT: SetUp("R41", first="rearrange and set the wedge"),
}
UNION_SET_UPS = {
    **SET_UPS,
    CallKind.LINE_OUT: SetUp("R58", checks=(line_out.rows_apart,), first="two rows, two inches apart"),
    CallKind.MARK: SET_UPS[CallKind.DROP_OUT],
}


def _is_put_into_play(scene: Rugby, restart: Restart) -> bool:
    if restart.kind is CallKind.LINE_OUT:
        return line_out.is_toss(scene, restart)
    return restart.kind is CallKind.SCRUM and scrum.middle(scene, restart) is not None


def _with_ball(scene: Rugby, holding: Holding) -> Phase:
    """R9, R37, R38: a flick is what it was declared to be. If not, the runner runs and a team-mate kicks."""
    flick = scene.flick
    if flick.was_declared(InputKind.PASSING):
        return Passing(holding.team)
    if flick.was_declared(InputKind.KICKING, InputKind.DROP_KICK):
        return Kicking(holding.team)
    if declaring.was_set_to_pass(scene):
        return Passing(holding.team)
    # A figure that comes from nobody saw where may be the runner, under another name.
    if (
        holding.runner is None
        or flick.piece in (holding.runner, BALL)
        or is_a_guess(flick.before.get(flick.piece))
    ):
        return holding
    if holding.kick and flick.team.opponents in scene.ledger.moves:
        # The opponents' flick may have been a gather that went well wide.
        return replace(holding.kick.loose, team=holding.team, release=None)
    return Kicking(holding.team)


def _restart(scene: Rugby, restart: Restart) -> Opening | None:
    flick = scene.flick
    if restart.kind is CallKind.CONVERSION and flick.played_from(CENTRE_SPOT) and flick.piece != BALL:
        # The players have done without the conversion.
        restart = kick_off_after_score(scene, restart.team)
    if isinstance(kick := restart.instead, Restart) and _is_retaken(scene, restart, kick):
        restart = kick
    if _is_place_kick(scene, restart):
        # The kicker may have been taken for a figure of either side. Only a kick-off can be anyone's.
        team = flick.team if restart.kind is CallKind.KICK_OFF else restart.team
        return Opening(Kicking(team, restart), restart)
    if flick.piece == BALL:
        # The ball is being fetched.
        return None
    if restart.kind is CallKind.CONVERSION and flick.team is restart.team:
        return None
    if restart.kind is CallKind.MUST_PASS and flick.team is restart.team:
        return Opening(Passing(flick.team), restart)
    if restart.kind is CallKind.PLAY_THE_BALL and flick.team is restart.team:
        return Opening(_with_ball(scene, Holding(flick.team)), restart)
    if restart.kind is CallKind.LINE_OUT:
        return _line_out(scene, restart)
    if _was_kicked_unseen(scene, restart):
        return Opening(Loose(flick.team, or_run=Holding(flick.team)))
    return Opening(_with_ball(scene, Holding(flick.team)))


def _line_out(scene: Rugby, restart: Restart) -> Opening | None:
    """R60: the ball is loose once it has been thrown in."""
    team = scene.flick.team
    if not scene.played_from_touchline(restart.at):
        thrown = line_out.may_have_been_thrown(scene, restart)
        return Opening(Loose(team) if thrown else _with_ball(scene, Holding(team)))
    # From the line it is the throw itself, or else the other side playing on.
    if team is restart.team:
        return Opening(SetPiece(team, restart), restart)
    return Opening(_with_ball(scene, Holding(team)))


def _was_kicked_unseen(scene: Rugby, restart: Restart) -> bool:
    """Whether the other side goes for a ball that lies well upfield of a kick that was set out."""
    flick, ball = scene.flick, scene.flick.ball
    if restart.kind not in KICKED_RESTARTS or flick.team is restart.team or not (ball and restart.at):
        return False
    gain_mm = scene.forward * (restart.at.x - ball.at.x)
    return bool(scene.ledger.placed) and gain_mm > KICKED_CLEAR_MM and not declaring.was_set_to_pass(scene)


def _is_retaken(scene: Rugby, scrum_given: Restart, kick: Restart) -> bool:
    """R6, R46, R52: players who kick again from the same place, with no scrum set, have chosen the retake."""
    flick = scene.flick
    if scrum.middle(scene, scrum_given) or not (
        flick.played_from(kick.at) or flick.played_from(scrum_given.at)
    ):
        return False
    return flick.piece == BALL or flick.flew or flick.team is kick.team


def _is_place_kick(scene: Rugby, restart: Restart) -> bool:
    """R43: the kicker is seldom seen to move, so its kicks come as the ball setting off, or flying."""
    flick, theirs = scene.flick, scene.flick.team is restart.team
    by_the_kicker = flick.piece == BALL or (flick.flew and not flick.declared)
    match restart.kind:
        case CallKind.KICK_OFF:
            return flick.played_from(CENTRE_SPOT) or flick.flew
        case CallKind.CONVERSION:
            over_the_line = played_from_in_goal(scene, scene.end_attacked_by(restart.team))
            return (theirs or by_the_kicker) and not over_the_line
        case CallKind.PENALTY:
            return by_the_kicker or (theirs and flick.was_declared(InputKind.KICKING, InputKind.DROP_KICK))
        case CallKind.MARK:
            return theirs
        case CallKind.DROP_OUT:
            return theirs and not played_from_in_goal(scene, scene.forward.opposite)
        case _:
            return False
