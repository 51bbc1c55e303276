"""S10, S11, S15, S35, S37: what comes before a restart. Each check gives the misplaced."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from referee.events import Settled
from referee.rules.calls import CallKind, Reason
from referee.rules.engine.judging import Misplaced, SetUp
from referee.rules.engine.phases import Restart
from referee.rules.engine.rulings import Ruling, called_back
from referee.rules.engine.shared_judges import (
    BY_EYE_MM,
    ball_on_its_spot,
    standing_off,
    too_many,
    was_positioning,
)
from referee.rules.football import setting_up
from referee.rules.football.spots import Stoppage, corner_spot, point, reaches_into
from referee.rules.inputs import InputKind
from referee.table import BALL, Point

DISTANCE_MM = {CallKind.FREE_KICK: 40.0, CallKind.THROW_IN: 40.0, CallKind.CORNER: 90.0}
"""S11. These are also the restarts whose taker is named (S10)."""
APART_MM = 20.0
"""S15."""
CORNER_ARC_MM = 30.0
"""S37: the largest radius allowed. The arc is not traced at calibration."""

_NAME = "name the taker"


def taker_not_named(scene: Stoppage, rest: Settled) -> Ruling | None:
    """S10: a side that positions a figure before naming its taker loses the restart.

    Players who have never told the referee of a taker may be naming theirs aloud.
    """
    restart, flick = scene.phase, scene.flick
    if restart.kind not in DISTANCE_MM or InputKind.TAKER not in scene.ledger.heard - restart.told:
        return None
    if flick.team is not restart.team or not was_positioning(scene, rest):
        return None
    kind = CallKind.THROW_IN if restart.kind is CallKind.CORNER else restart.kind
    # The opponents had no warning that it would be theirs, so it does not pass back again.
    theirs = Restart(
        restart.team.opponents, kind, restart.at, restart.direct, told=frozenset({InputKind.TAKER})
    )
    call = scene.call(kind, theirs.team, "S10", Reason.TAKER_NOT_NAMED, restart.at)
    return Ruling(replace(call, direct=restart.direct), theirs)


def positioning_flick_hits(scene: Stoppage, rest: Settled) -> Ruling | None:
    """S35: a positioning flick that hits a figure is put back, and is spent."""
    flick, ledger = scene.flick, scene.ledger
    if scene.phase.kind not in DISTANCE_MM or not flick.touches or not was_positioning(scene, rest):
        return None
    call = replace(called_back(scene.phase.team, flick.touches[0], "S35"), reason=Reason.CLUMSY_POSITIONING)
    return Ruling(call, scene.phase, replace(ledger, moves=(*ledger.moves, flick.team)))


def distance(scene: Stoppage) -> Iterable[Misplaced]:
    """S11: the defenders stand off, but only when that is asked for."""
    restart = scene.phase
    defenders = scene.figures(restart.team.opponents) if InputKind.DISTANCE in restart.told else {}
    return standing_off(defenders, ball_on_its_spot(scene), DISTANCE_MM[restart.kind], "S11")


def own_area_clear(scene: Stoppage) -> Iterable[Misplaced]:
    """S15: at a goal-flick only the keeper and the taker are in the penalty area."""
    return setting_up.out_of_the_area(scene, scene.end_attacked_by(scene.phase.team).opposite, "S15")


def area_and_arc_clear(scene: Stoppage) -> Iterator[Misplaced]:
    """S15: the arc has the centre circle's radius. A figure is sent up the pitch, clear of both."""
    pitch, end = scene.pitch, scene.end_attacked_by(scene.phase.team)
    spot, figures = pitch.penalty_spots[end], setting_up.bystanders(scene)
    in_arc = standing_off(figures, point(spot), pitch.circle_radius_mm, "S15")
    for fault in (*setting_up.out_of_the_area(scene, end, "S15"), *in_arc):
        at, width_mm = figures[fault.piece].at, figures[fault.piece].outline.long_mm
        arc_mm = math.sqrt(max((pitch.circle_radius_mm + width_mm) ** 2 - (at.y - spot.y) ** 2, 0))
        area_mm = abs(spot.x - pitch.penalty_areas[end].front.middle_mm) + width_mm
        yield replace(fault, goes_to=Point(spot.x - end * max(arc_mm, area_mm), at.y))


def ball_in_the_goal_area(scene: Stoppage) -> Iterator[Misplaced]:
    """S37: at a goal-flick, half of the ball or more."""
    ball, end = scene.layout.get(BALL), scene.end_attacked_by(scene.phase.team).opposite
    if ball and reaches_into(scene.pitch.goal_areas[end], end, point(ball.at)).value < -BY_EYE_MM:
        yield Misplaced("S37", Reason.OUT_OF_PLACE, BALL)


def ball_in_the_arc(scene: Stoppage) -> Iterator[Misplaced]:
    """S37: at a corner, half of the ball or more."""
    ball, end = scene.layout.get(BALL), scene.end_attacked_by(scene.phase.team)
    if ball and math.dist(ball.at, corner_spot(scene.pitch, end, ball.at)) > CORNER_ARC_MM + BY_EYE_MM:
        yield Misplaced("S37", Reason.OUT_OF_PLACE, BALL)


SET_UPS = {
    CallKind.KICK_OFF: SetUp(
        "S33", None, (partial(too_many, rule="S47"), setting_up.in_own_halves, setting_up.outside_the_circle)
    ),
    CallKind.THROW_IN: SetUp("S35", 1, (distance,), _NAME),
    CallKind.CORNER: SetUp("S35", 3, (distance, ball_in_the_arc), _NAME),
    CallKind.FREE_KICK: SetUp("S35", 1, (distance,), _NAME),
    CallKind.GOAL_KICK: SetUp(
        "S15",
        None,
        (own_area_clear, partial(setting_up.apart, least_mm=APART_MM, rule="S15"), ball_in_the_goal_area),
        "rearrange by hand, takers first",
    ),
    CallKind.PENALTY: SetUp("S15", None, (area_and_arc_clear,), "clear the area and the arc"),
}
