"""The measurements that several rugby clauses share."""

from dataclasses import dataclass

from referee.events import Settled
from referee.rules.calls import CallKind
from referee.rules.evidence import Evidence, Gap
from referee.rules.flick import Flick
from referee.rules.inputs import InputKind
from referee.rules.judging import Scene
from referee.rules.margins import all_of, holds, surely_fails
from referee.rules.phases import Holding, Kicking, Phase, Release, Restart, kick_off
from referee.table.geometry import Axis, Measured, Side
from referee.table.markings import RugbyPitch
from referee.table.pieces import BALL, TWO_INCHES_MM, Position, Team

Rugby = Scene[RugbyPitch, Phase]
Run = Scene[RugbyPitch, Holding]
Kick = Scene[RugbyPitch, Kicking]
Stoppage = Scene[RugbyPitch, Restart]

KICKED_RESTARTS = (CallKind.KICK_OFF, CallKind.CONVERSION, CallKind.PENALTY, CallKind.DROP_OUT, CallKind.MARK)


@dataclass(frozen=True, slots=True)
class Finish:
    """Where a figure that went for the ball came to rest, and where the ball did."""

    figure: Position
    ball: Position
    gap: Measured
    seen: bool
    """Both the touch and the finish."""
    evidence: Evidence

    @property
    def close(self) -> Measured:
        """R7: within two inches. Exactly two is close."""
        return -self.gap + TWO_INCHES_MM


def finish(flick: Flick, rest: Settled) -> Finish | None:
    figure, ball = rest.after.get(flick.piece), rest.after.get(BALL)
    if flick.strike is None or figure is None or ball is None:
        return None
    evidence = Evidence(rest.t, rest.after, Gap(flick.piece, TWO_INCHES_MM))
    return Finish(figure, ball, figure.gap(ball), rest.seen and flick.strike.sure, evidence)


def lead(scene: Rugby, piece: Position, over: Position) -> Measured:
    """How far `piece` is ahead, the way that the flicking side plays, comparing leading edges."""
    return piece.edge(Axis.X, scene.forward) - over.edge(Axis.X, scene.forward)


def in_goal(pitch: RugbyPitch, piece: Position, end: Side) -> Measured:
    """R32: wholly over the goal line, and over no boundary."""
    return all_of(
        pitch.goal_lines[end].cleared_by(piece, end),
        -pitch.end_lines[end].cleared_by(piece, end),
        *(-pitch.touchlines[side].cleared_by(piece, side) for side in Side),
    )


def played_from_in_goal(scene: Rugby, end: Side) -> bool:
    ball = scene.flick.ball
    return ball is not None and holds(scene.pitch.goal_lines[end].cleared_by(ball, end))


def from_own_25(scene: Rugby, kick: Flick) -> Measured:
    """The line is part of the 25."""
    forward = scene.end_attacked_by(kick.team)
    return (
        -scene.pitch.twenty_fives[forward.opposite].cleared_by(kick.ball, forward)
        if kick.ball
        else Measured(-1.0)
    )


def may_be_lofted(scene: Rugby, kick: Flick) -> bool:
    """R38, R40, R43: whether it is a kick for the wedge or the kicker."""
    if kick.was_declared(InputKind.DROP_KICK) or kick.took(*KICKED_RESTARTS):
        return True
    return kick.was_declared(InputKind.KICKING) and not surely_fails(from_own_25(scene, kick))


def is_lofted(scene: Rugby, kick: Flick) -> bool:
    """A low flight can pass for a roll, so a kick that may be lofted is taken to have been."""
    return kick.flew or may_be_lofted(scene, kick)


def kick_release(flick: Flick, rule: str) -> Release:
    """R31, R39: whoever was ahead of the ball as it was played may not gather it. The kicker always may."""
    t, layout = flick.as_played
    others = {piece: at for piece, at in layout.items() if piece != flick.piece or piece == BALL}
    return Release(t, flick.team, others, BALL, rule)


def kick_off_after_score(scene: Rugby, scorers: Team) -> Restart:
    """R5."""
    return kick_off(scorers if scene.rules.scorers_kick_off else scorers.opponents)
