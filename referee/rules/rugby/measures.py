"""What several rugby clauses share: measurements, where each restart is taken, and what follows a kick."""

import math
from dataclasses import dataclass, replace
from typing import Self

from referee.events import Settled
from referee.rules.calls import Call, CallKind, Evidence, FlightPath, Reason, Trait
from referee.rules.engine.findings import Finding, Ruler
from referee.rules.engine.flick import Flick
from referee.rules.engine.judging import Scene, on_touchline
from referee.rules.engine.phases import Holding, Kicking, Loose, Phase, Release, Restart, kick_off
from referee.rules.engine.rulings import Ruling, all_of, ball_spot, holds, surely_fails
from referee.rules.inputs import InputKind
from referee.table import (
    BALL,
    TWO_INCHES_MM,
    Axis,
    Layout,
    Measured,
    Piece,
    Point,
    Position,
    RugbyPitch,
    Side,
    Team,
)

SCRUM_OUT_YARDS = 5
"""R36: from the goal line. It is kept as far in from touch, so that the scrum fits on the pitch."""
IN_THE_AIR_MM = 20.0
"""The centre of a ball that is tumbling along the cloth is never this high."""
GUESSED_MM = 4.5
"""A standing figure that is seen is placed far better than this. A rougher place was only worked out."""

Rugby = Scene[RugbyPitch, Phase]
Run = Scene[RugbyPitch, Holding]
Kick = Scene[RugbyPitch, Kicking]
Stoppage = Scene[RugbyPitch, Restart]

KICKED_RESTARTS = (CallKind.KICK_OFF, CallKind.CONVERSION, CallKind.PENALTY, CallKind.DROP_OUT, CallKind.MARK)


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
    if kind.has(Trait.KICKED):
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


@dataclass(frozen=True, slots=True)
class Finish:
    """Where a figure that went for the ball came to rest, and where the ball did."""

    figure: Position
    ball: Position
    gap: Measured
    seen: bool
    """Both the touch and the finish."""
    close: Finding
    """R7: within two inches. Exactly two is close."""

    @classmethod
    def of(cls, ruler: Ruler, piece: Piece, seen: bool) -> Self | None:
        figure, ball = ruler.layout.get(piece), ruler.layout.get(BALL)
        if figure is None or ball is None:
            return None
        return cls(figure, ball, figure.gap(ball), seen, ruler.within(piece, TWO_INCHES_MM))


def finish(scene: Rugby, rest: Settled) -> Finish | None:
    """The finish of a flick that touched the ball, if both pieces were found."""
    if (strike := scene.flick.strike) is None:
        return None
    return Finish.of(scene.ruler(rest.t, rest.after), scene.flick.piece, rest.seen and strike.sure)


def is_a_guess(piece: Position | None) -> bool:
    """Whether the piece was not seen standing there: it was hidden, lost or lying down."""
    return piece is not None and piece.sigma_mm > GUESSED_MM


def ball_gap_mm(piece: Piece | None, layout: Layout) -> float:
    """From the figure to the ball. It is infinite if either is unseen."""
    figure, ball = layout.get(piece) if piece else None, layout.get(BALL)
    return figure.gap(ball).value if figure and ball else math.inf


def lead(scene: Rugby, piece: Position, over: Position) -> Measured:
    """How far `piece` is ahead, the way that the flicking side plays, comparing leading edges."""
    return piece.edge(Axis.X, scene.forward) - over.edge(Axis.X, scene.forward)


def in_goal(scene: Rugby, rest: Settled, piece: Piece) -> Finding:
    """R32: wholly over the opponents' goal line, and over no boundary."""
    pitch, end, ruler = scene.pitch, scene.forward, scene.ruler(rest.t, rest.after)
    return all_of(
        ruler.cleared(pitch.goal_lines[end], piece, end),
        -ruler.cleared(pitch.end_lines[end], piece, end),
        *(-ruler.cleared(pitch.touchlines[side], piece, side) for side in Side),
    )


def played_from_in_goal(scene: Rugby, end: Side) -> bool:
    ball = scene.flick.ball
    return ball is not None and holds(scene.pitch.goal_lines[end].cleared_by(ball, end))


def from_own_25(scene: Rugby, kick: Flick) -> Measured:
    """How far inside the side's own 25 the kick was taken. The line is part of the 25."""
    forward = scene.end_attacked_by(kick.team)
    line = scene.pitch.twenty_fives[forward.opposite]
    return -line.cleared_by(kick.ball, forward) if kick.ball else Measured(-1.0)


def is_drop_kick(scene: Rugby, kick: Flick) -> bool:
    """R42: whether it was declared one or, with nothing declared, reached the posts in the air."""
    if kick.declared or kick.at_posts is None:
        return kick.was_declared(InputKind.DROP_KICK)
    return holds(kick.at_posts.above_mm + scene.pitch.bar_height_mm - IN_THE_AIR_MM)


def may_be_lofted(scene: Rugby, kick: Flick) -> bool:
    """R38, R40, R43: whether it is a kick for the wedge or the kicker."""
    if is_drop_kick(scene, kick) or kick.took(*KICKED_RESTARTS):
        return True
    return kick.was_declared(InputKind.KICKING) and not surely_fails(from_own_25(scene, kick))


def is_lofted(scene: Rugby, kick: Flick) -> bool:
    """Whether it flew or may have: a low flight can pass for a roll."""
    return kick.flew or may_be_lofted(scene, kick)


def kick_release(flick: Flick, rule: str) -> Release:
    """R31, R39: whoever was ahead of the ball as it was played may not gather it. The kicker always may."""
    t, layout = flick.as_played
    others = {piece: at for piece, at in layout.items() if piece != flick.piece or piece == BALL}
    return Release(t, flick.team, others, BALL, rule)


def kick_off_after_score(scene: Rugby, scorers: Team) -> Restart:
    """R5: the kick-off that follows a score."""
    return kick_off(scorers if scene.rules.scorers_kick_off else scorers.opponents)


def kicked_for_ground(scene: Rugby, rest: Settled) -> Ruling:
    """R37: after a kick the opponents go for the ball first."""
    team = scene.phase.team
    loose = Loose(team.opponents, release=kick_release(scene.flick, "R39"), sent_by=team)
    return Ruling(to_gather(scene, rest, team.opponents, "R37"), loose)


def to_gather(scene: Rugby, rest: Settled, team: Team, rule: str) -> Call:
    end = ball_spot(rest.after)
    evidence = show_flight(scene, rest.t, end)
    return scene.call(CallKind.LOOSE_BALL, team, rule, Reason.KICKED, end, evidence)


def show_flight(scene: Rugby, t: float, end: Point | None) -> Evidence:
    start = scene.flick.ball
    if start is None or end is None:
        return Evidence(t, scene.layout)
    ball = replace(scene.layout.get(BALL, start), at=end)
    return Evidence(t, {**scene.layout, BALL: ball}, FlightPath(start.at, end))
