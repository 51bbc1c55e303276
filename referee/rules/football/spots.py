"""Where each restart is taken, and the areas of the pitch that decide it."""

from dataclasses import replace

from referee.rules.calls import CallKind, Trait
from referee.rules.engine.judging import Scene, on_touchline
from referee.rules.engine.phases import OpenPlay, Phase, Restart, SetPiece, kick_off
from referee.rules.engine.rulings import all_of
from referee.rules.engine.shoot_out import has_a_shot, is_shoot_out
from referee.table import Area, FootballPitch, Measured, Outline, Point, Position, Side, Team

Football = Scene[FootballPitch, Phase]
Play = Scene[FootballPitch, OpenPlay]
Stoppage = Scene[FootballPitch, Restart]


def follows(scene: Football, kind: CallKind, team: Team, at: Point) -> Phase | None:
    """The phase after the players give `team` this call for something that happened `at`."""
    pitch, attacked = scene.pitch, scene.end_attacked_by(team)
    if is_shoot_out(scene.phase):
        shot = scene.phase.restart if isinstance(scene.phase, SetPiece) else scene.phase
        given = kind.has(Trait.SHOT) or kind in (CallKind.SHOOT_OUT, CallKind.POSSESSION)
        return replace(shot, team=team) if given and has_a_shot(scene.shots, team) else None
    spots = {
        CallKind.THROW_IN: on_touchline(pitch, at),
        CallKind.CORNER: corner_spot(pitch, attacked, at),
        CallKind.GOAL_KICK: goal_kick_spot(pitch, attacked.opposite, at),
        CallKind.PENALTY: pitch.penalty_spots[attacked],
        CallKind.FREE_KICK: on_the_pitch(pitch, at),
    }
    if kind in spots:
        return Restart(team, kind, spots[kind])
    others: dict[CallKind, Phase] = {
        CallKind.POSSESSION: OpenPlay(team),
        CallKind.GOAL: kick_off(team.opponents),
        CallKind.KICK_OFF: kick_off(team),
    }
    return others.get(kind)


def on_the_pitch(pitch: FootballPitch, near: Point) -> Point:
    """The nearest point on the pitch: an offence beyond a boundary is punished on the line."""
    x_mm, y_mm = corner_spot(pitch, Side.of(near.x), near)
    return Point(min(near.x, x_mm, key=abs), min(near.y, y_mm, key=abs))


def goal_kick_spot(pitch: FootballPitch, end: Side, near: Point) -> Point:
    area = pitch.goal_areas[end]
    return Point(area.front.middle_mm, area.sides[Side.of(near.y)].middle_mm)


def corner_spot(pitch: FootballPitch, end: Side, near: Point) -> Point:
    return Point(pitch.end_lines[end].middle_mm, pitch.touchlines[Side.of(near.y)].middle_mm)


def reaches_into(area: Area, end: Side, piece: Position) -> Measured:
    """How far any part of a piece is inside the area at `end`. Lines belong to their areas."""
    return all_of(
        -area.front.cleared_by(piece, end.opposite),
        *(-area.sides[side].cleared_by(piece, side) for side in Side),
    )


def point(at: Point, sigma_mm: float = 0.0) -> Position:
    return Position(at, Outline.circle(0), sigma_mm)
