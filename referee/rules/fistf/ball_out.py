"""S12-S14: forcing the ball out off an opponent, and scoring straight from a restart."""

from referee.events import Crossing
from referee.rules.calls import CallKind, Reason
from referee.rules.engine.findings import Finding, Ruler
from referee.rules.engine.flick import partner
from referee.rules.engine.rulings import Ruling, all_of, any_of, by_margin, holds
from referee.rules.football import ball_out
from referee.rules.football.spots import Play
from referee.table import BALL, Axis, Line, Piece, Side, Team


def over_touchline(scene: Play, crossing: Crossing) -> Ruling | None:
    return ball_out.over_touchline(scene, crossing, _forced_flick_in)


def over_goal_line(scene: Play, crossing: Crossing) -> Ruling | None:
    return ball_out.over_goal_line(scene, crossing, _forced_behind)


def straight_in(scene: Play, crossing: Crossing) -> Ruling | None:
    """S14: a flick-in or a goal-flick cannot score."""
    flick = scene.flick
    at_goal = crossing.axis is Axis.X and crossing.side is scene.forward
    if not (at_goal and flick.took(CallKind.THROW_IN, CallKind.GOAL_KICK) and flick.untouched):
        return None
    if not holds(ball_out.on_target(scene, crossing)):
        return None
    return ball_out.if_out(scene, crossing, ball_out.disallowed(scene, crossing, "S14", Reason.INDIRECT))


def _forced_flick_in(scene: Play, crossing: Crossing, last: Team) -> Ruling:
    """S12: a deflection wins the flick-in only within one quarter, and never off the keeper."""
    if (deflector := _deflector(scene, crossing, last)) is None:
        return ball_out.throw_in(scene, crossing, last)
    won, lost = (ball_out.throw_in(scene, crossing, team, "S12") for team in (last, last.opponents))
    within = _in_one_quarter(scene, [*_involved(scene, deflector), (scene.at_crossing(crossing), BALL)])
    return lost if deflector.keeper else by_margin(Reason.ONE_QUARTER, "S12", within, won, lost)


def _forced_behind(scene: Play, crossing: Crossing, last: Team) -> Ruling:
    """S13: a deflection over a goal line helps the side that played the ball only from that shooting area."""
    deflector, ball, end = _deflector(scene, crossing, last), scene.flick.ball, crossing.side
    if deflector is None or ball is None:
        return ball_out.behind(scene, crossing, last)
    won, lost = (ball_out.behind(scene, crossing, team, "S13") for team in (last, last.opponents))
    line = scene.pitch.shooting_lines[end]
    if end is scene.forward:
        short = -scene.ruler(*scene.flick.as_played).cleared(line, BALL, end)
        return by_margin(Reason.TOO_FAR_OUT, "S13", short, lost, won)
    within = _all_beyond(line, _involved(scene, deflector), end)
    return by_margin(Reason.ONE_QUARTER, "S13", within, won, lost)


def _deflector(scene: Play, crossing: Crossing, last: Team) -> Piece | None:
    """The opponent that the ball went out off, if `last` are the opponents."""
    met = (partner(touch, BALL) for touch in reversed(scene.flick.ball_touches) if touch.t <= crossing.t)
    return None if last is scene.flick.team else next((piece for piece in met if piece.team is last), None)


def _involved(scene: Play, deflector: Piece) -> list[tuple[Ruler, Piece]]:
    """The ball and both figures, each with a ruler for where it stood for the flick."""
    flick = scene.flick
    played, before = scene.ruler(*flick.as_played), scene.ruler(flick.t, flick.before)
    figures = [(before, piece) for piece in (flick.piece, deflector) if piece in flick.before]
    return [(played, BALL), *figures] if flick.ball else figures


def _in_one_quarter(scene: Play, pieces: list[tuple[Ruler, Piece]]) -> Finding:
    pitch = scene.pitch
    quarters = []
    for end in Side:
        line = pitch.shooting_lines[end]
        quarters.append(_all_beyond(line, pieces, end))
        quarters.append(
            all_of(_all_beyond(line, pieces, end.opposite), _all_beyond(pitch.halfway, pieces, end))
        )
    return any_of(*quarters)


def _all_beyond(line: Line, pieces: list[tuple[Ruler, Piece]], towards: Side) -> Finding:
    return all_of(*(ruler.cleared(line, piece, towards) for ruler, piece in pieces))
