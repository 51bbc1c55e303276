"""R58-R61: the line-out."""

import math
from collections.abc import Iterator
from dataclasses import replace

from referee.events import Placed, Settled
from referee.rules.calls import CallKind, Evidence, Reason
from referee.rules.engine.flick import ON_THE_SPOT_MM, partner
from referee.rules.engine.judging import Misplaced, Scene
from referee.rules.engine.phases import Loose, Restart, SetPiece
from referee.rules.engine.rulings import Ruling, ball_spot, doubted, show_touch
from referee.rules.engine.shared_judges import standing_off
from referee.rules.inputs import Input
from referee.rules.rugby.measures import Rugby, Stoppage
from referee.table import BALL, TWO_INCHES_MM, Piece, Point, Position, RugbyPitch, Side, Team

THROWS = 2
"""R61."""
ROW_WITHIN_MM = 90.0
"""Each row stands an inch and a base from the line of the throw, give or take where the players put it."""
ROW_FROM_MM, ROW_TO_MM = 25.0, 300.0
"""In from touch. The thrower is nearer, and seven forwards reach no further."""
ROW_FIGURES = 2
"""The fewest that make a row."""
TOSSED_FROM_MM = 80.0
"""A ball tossed from a figure held in the hand is first seen about this near the spot."""


def rows(scene: Rugby, spot: Point, team: Team) -> dict[Piece, Position]:
    """A side's figures that stand in its row."""
    return {
        piece: figure
        for piece, figure in scene.figures(team).items()
        if abs(figure.at.x - spot.x) <= ROW_WITHIN_MM
        and ROW_FROM_MM <= _in_from(spot, figure.at) <= ROW_TO_MM
    }


def is_toss(scene: Rugby, restart: Restart) -> bool:
    """Whether a ball that sets off by itself is being thrown in, rather than fetched."""
    ball, spot = scene.flick.ball, restart.at
    if spot is None or not _are_rows_formed(scene, restart, spot):
        return False
    return ball is None or _is_at_the_spot(ball, spot) or _came_in(scene.flick.stood, ball, spot)


def may_have_been_thrown(scene: Rugby, restart: Restart) -> bool:
    """False if no rows are formed and the ball is far off: the players did without the line-out."""
    ball, spot = scene.flick.ball, restart.at
    if ball is None or spot is None or math.dist(ball.at, spot) <= ROW_TO_MM:
        return True
    return all(rows(scene, spot, team) for team in Team)


def rows_apart(scene: Stoppage) -> Iterator[Misplaced]:
    """R58: the rows stand two inches apart."""
    spot, throwers = scene.phase.at or scene.ball_at, scene.phase.team
    for forward in rows(scene, spot, throwers).values():
        yield from standing_off(rows(scene, spot, throwers.opponents), forward, TWO_INCHES_MM, "R58")


def thrown_in(scene: Scene[RugbyPitch, SetPiece], rest: Settled) -> Ruling | None:
    """R59, R60: the ball is live once it has touched a figure, and the last side that it touched gathers."""
    flick, restart, end = scene.flick, scene.phase.restart, ball_spot(rest.after)
    if restart.kind is not CallKind.LINE_OUT:
        return None
    last, failed = flick.last_touch(), _failed(scene, restart)
    if last.touch and last.touch is not flick.strike:
        won = _won(scene, last.team, end, show_touch(last.touch))
        touched = {partner(touch, BALL).team for touch in flick.ball_touches if touch is not flick.strike}
        otherwise = _won(scene, last.team.opponents, end) if last.team.opponents in touched else failed
        return replace(won if last.sure and rest.seen else doubted(won), if_no=otherwise)
    if end is None or restart.at is None or _in_from(restart.at, end) < ROW_FROM_MM:
        return Ruling(phase=restart)
    if flick.ball and not _is_at_the_spot(flick.ball, restart.at):
        return _won_unseen(scene, flick.ball.at, end)
    # A light ball can brush a figure and leave no trace.
    return replace(doubted(failed), if_no=_won(scene, restart.team, end))


def landed(scene: Stoppage, placed: Placed) -> Ruling | None:
    """R60: a ball that seems to have been set down between the rows was thrown, with a hand over its way."""
    restart, spot = scene.phase, scene.phase.at
    if placed.piece != BALL or restart.kind is not CallKind.LINE_OUT or spot is None:
        return None
    ball = placed.after[BALL]
    is_thrown = _came_in(scene.flick.before.get(BALL), ball, spot) and _are_rows_formed(scene, restart, spot)
    return _won_unseen(scene, ball.at, ball.at) if is_thrown else None


def appeal_throw(scene: Rugby, said: Input) -> Ruling | None:
    """R59: it was not thrown midway between the rows."""
    throw = scene.last_play
    return _failed(scene, throw.takes) if throw and throw.takes and throw.took(CallKind.LINE_OUT) else None


def _in_from(spot: Point, at: Point) -> float:
    return Side.of(spot.y) * (spot.y - at.y)


def _is_at_the_spot(ball: Position, spot: Point) -> bool:
    return math.dist(ball.at, spot) <= TOSSED_FROM_MM + ball.sigma_mm


def _came_in(lay: Position | None, ball: Position, spot: Point) -> bool:
    """Whether a ball that last lay at the touchline, or out of sight, has turned up between the rows."""
    in_line = (
        abs(ball.at.x - spot.x) <= ROW_WITHIN_MM and ON_THE_SPOT_MM < _in_from(spot, ball.at) <= ROW_TO_MM
    )
    return in_line and (lay is None or _in_from(spot, lay.at) < ROW_FROM_MM)


def _are_rows_formed(scene: Rugby, restart: Restart, spot: Point) -> bool:
    # One a side may stand there by chance, unless hands were seen to set them.
    by_hand = any(piece.team for piece in scene.ledger.placed) or restart.failures > 0
    return all(len(rows(scene, spot, team)) >= (1 if by_hand else ROW_FIGURES) for team in Team)


def _won_unseen(scene: Rugby, first_seen: Point, end: Point) -> Ruling:
    """A question, for a throw that was mostly hidden. Most throws touch a figure, likeliest the nearest."""
    team = min(
        Team, key=lambda team: min(math.dist(each.at, first_seen) for each in scene.figures(team).values())
    )
    return replace(doubted(_won(scene, team, end)), if_no=_won(scene, team.opponents, end))


def _won(scene: Rugby, team: Team, at: Point | None, evidence: Evidence | None = None) -> Ruling:
    call = scene.call(CallKind.LOOSE_BALL, team, "R60", Reason.LINE_OUT_WON, at, shown=evidence)
    return Ruling(call, Loose(team, sent_by=team))


def _failed(scene: Rugby, restart: Restart) -> Ruling:
    again = restart.failed(THROWS)
    rule = "R59" if again.team is restart.team else "R61"
    return Ruling(scene.call(CallKind.LINE_OUT, again.team, rule, Reason.FOUL_THROW, again.at), again)
