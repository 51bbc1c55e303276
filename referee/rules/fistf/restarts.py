"""S9-S11, S15: free-flicks, and how tournament restarts are set up."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from referee.events import Settled
from referee.rules.calls import CallKind, Reason
from referee.rules.engine.judging import Misplaced, SetUp
from referee.rules.engine.phases import Restart
from referee.rules.engine.rulings import Ruling
from referee.rules.engine.shared_judges import ball_on_its_spot, standing_off, was_positioning
from referee.rules.football import setting_up
from referee.rules.football.spots import Football, Stoppage, point, reaches_into
from referee.rules.inputs import InputKind
from referee.table import Point, Side

DISTANCE_MM = {CallKind.FREE_KICK: 40.0, CallKind.THROW_IN: 40.0, CallKind.CORNER: 90.0}
"""S11. These are also the restarts whose taker is named (S10)."""
APART_MM = 20.0
"""S15."""


_BOXED = setting_up.SET_UPS
_NAME = "name the taker"


def as_free_flick(scene: Football, ruling: Ruling) -> Ruling:
    """S9: every free kick is indirect, and one given inside a penalty area is taken from the spot."""
    call, restart = ruling.call, ruling.phase
    if not (call and call.at and call.kind is CallKind.FREE_KICK and isinstance(restart, Restart)):
        return ruling
    end = Side.of(call.at.x)
    in_area = reaches_into(scene.pitch.penalty_areas[end], end, point(call.at)).value >= 0
    at = scene.pitch.penalty_spots[end] if in_area else call.at
    return replace(
        ruling, call=replace(call, at=at, direct=False), phase=replace(restart, at=at, direct=False)
    )


def taker_not_named(scene: Stoppage, rest: Settled) -> Ruling | None:
    """S10: a side that positions a figure before naming its taker loses the restart."""
    restart, flick = scene.phase, scene.flick
    if restart.kind not in DISTANCE_MM or InputKind.TAKER in restart.told or flick.team is not restart.team:
        return None
    if not was_positioning(scene, rest):
        return None
    kind = CallKind.THROW_IN if restart.kind is CallKind.CORNER else restart.kind
    # The opponents had no warning that it would be theirs, so it does not pass back again.
    theirs = Restart(
        restart.team.opponents, kind, restart.at, restart.direct, told=frozenset({InputKind.TAKER})
    )
    call = scene.call(kind, theirs.team, "S10", Reason.TAKER_NOT_NAMED, restart.at)
    return Ruling(replace(call, direct=restart.direct), theirs)


def distance(scene: Stoppage) -> Iterable[Misplaced]:
    """S11: the defenders stand off, but only when that is asked for."""
    restart = scene.phase
    defenders = scene.figures(restart.team.opponents) if InputKind.DISTANCE in restart.told else {}
    return standing_off(defenders, ball_on_its_spot(scene), DISTANCE_MM[restart.kind], "S11")


def apart_at_goal_flick(scene: Stoppage) -> Iterable[Misplaced]:
    return setting_up.apart(scene, APART_MM, "S15")


def own_area_clear(scene: Stoppage) -> Iterable[Misplaced]:
    return setting_up.out_of_the_area(scene, scene.end_attacked_by(scene.phase.team).opposite, "S15")


def area_and_arc_clear(scene: Stoppage) -> Iterator[Misplaced]:
    """S15: the arc has the centre circle's radius. A figure is sent up the pitch, clear of both."""
    pitch, end = scene.pitch, scene.end_attacked_by(scene.phase.team)
    spot, figures = pitch.penalty_spots[end], setting_up.bystanders(scene)
    in_arc = standing_off(figures, point(spot), pitch.circle_radius_mm, "S15")
    for fault in (*setting_up.penalty_area_clear(scene), *in_arc):
        at, width_mm = figures[fault.piece].at, figures[fault.piece].outline.long_mm
        arc_mm = math.sqrt(max((pitch.circle_radius_mm + width_mm) ** 2 - (at.y - spot.y) ** 2, 0))
        area_mm = abs(spot.x - pitch.penalty_areas[end].front.middle_mm) + width_mm
        yield replace(fault, goes_to=Point(spot.x - end * max(arc_mm, area_mm), at.y))


SET_UPS = {
    **_BOXED,
    CallKind.THROW_IN: SetUp("F24", 1, (distance,), _NAME),
    CallKind.CORNER: SetUp("F31", 3, (distance,), _NAME),
    CallKind.FREE_KICK: SetUp("S9", 1, (distance,), _NAME),
    CallKind.GOAL_KICK: SetUp(
        "S15", None, (own_area_clear, apart_at_goal_flick), "rearrange by hand, takers first"
    ),
    CallKind.PENALTY: replace(_BOXED[CallKind.PENALTY], checks=(area_and_arc_clear,)),
}
