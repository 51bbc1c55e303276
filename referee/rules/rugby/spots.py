"""Where each restart is taken."""

from dataclasses import replace

from referee.rules.calls import CallKind
from referee.rules.judging import on_touchline
from referee.rules.phases import Holding, Kicking, Loose, Phase, Restart, kick_off
from referee.rules.rugby.measures import Rugby, kick_off_after_score
from referee.rules.rulings import Ruling
from referee.table.geometry import Point, Side
from referee.table.markings import RugbyPitch
from referee.table.pieces import Team

SCRUM_OUT_YARDS = 5
"""R36: from the goal line. It is kept as far in from touch, so that the scrum fits on the pitch."""


def follows(scene: Rugby, kind: CallKind, team: Team, at: Point) -> Phase | None:
    """The phase after the players give `team` this call for something that happened `at`."""
    pitch, phase = scene.pitch, scene.phase
    spots = {
        CallKind.LINE_OUT: on_touchline(pitch, at),
        CallKind.DROP_OUT: drop_out_spot(pitch, scene.end_attacked_by(team.opponents)),
        CallKind.SCRUM: scrum_spot(pitch, at),
    }
    if kind is CallKind.KICK_OFF:
        return kick_off(team)
    if kind in (CallKind.CONVERSION, CallKind.PENALTY_GOAL, CallKind.DROP_GOAL):
        return kick_off_after_score(scene, team)
    if kind in scene.rules.set_ups:
        return Restart(team, kind, spots.get(kind, at))
    converting = isinstance(phase, Restart | Kicking) and phase.kind is CallKind.CONVERSION
    others: dict[CallKind, Phase] = {
        CallKind.POSSESSION: Holding(team),
        CallKind.LOOSE_BALL: Loose(team),
        CallKind.TRY: Restart(team, CallKind.CONVERSION, at),
        CallKind.KICK_MISSED: kick_off_after_score(scene, phase.team) if converting else Loose(team),
    }
    return others.get(kind)


def in_the_field(scene: Rugby, ruling: Ruling) -> Ruling:
    """R18, R43: a scrum is moved in until it fits, and a penalty given in in-goal is brought out as far."""
    call, restart = ruling.call, ruling.phase
    if (
        call is None
        or not isinstance(restart, Restart)
        or restart.at is None
        or call.kind is not restart.kind
    ):
        return ruling
    in_goal = abs(restart.at.x) > abs(scene.pitch.goal_lines[Side.of(restart.at.x)].middle_mm)
    if restart.kind is not CallKind.SCRUM and not (restart.kind is CallKind.PENALTY and in_goal):
        return ruling
    spot = scrum_spot(scene.pitch, restart.at)
    return replace(ruling, call=replace(call, at=spot), phase=replace(restart, at=spot))


def drop_out_spot(pitch: RugbyPitch, end: Side) -> Point:
    return Point(pitch.twenty_fives[end].middle_mm, 0.0)


def scrum_spot(pitch: RugbyPitch, near: Point) -> Point:
    out_mm = SCRUM_OUT_YARDS * pitch.yard_mm
    ends = [pitch.goal_lines[end].middle_mm - end * out_mm for end in (Side.MINUS, Side.PLUS)]
    widest_mm = pitch.width_mm / 2 - out_mm
    return Point(min(max(near.x, ends[0]), ends[1]), min(max(near.y, -widest_mm), widest_mm))
