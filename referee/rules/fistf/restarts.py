"""S9-S11, S15: free-flicks, and how tournament restarts are set up."""

from collections.abc import Iterable
from dataclasses import replace

from referee.play.events import Settled
from referee.rules.calls import CallKind, Reason
from referee.rules.football import setting_up
from referee.rules.football.spots import Football, Stoppage, point, reaches_into
from referee.rules.inputs import InputKind
from referee.rules.judging import Misplaced, SetUp
from referee.rules.misses import was_flicked
from referee.rules.phases import Restart
from referee.rules.rulings import Ruling
from referee.rules.set_ups import ball_on_its_spot, standing_off
from referee.table.geometry import Side

DISTANCE_MM = {CallKind.FREE_KICK: 40.0, CallKind.THROW_IN: 40.0, CallKind.CORNER: 90.0}
"""S11. These are also the restarts whose taker is named (S10)."""
APART_MM = 20.0
"""S15."""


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
    if not was_flicked(flick, rest):
        return None
    kind = CallKind.THROW_IN if restart.kind is CallKind.CORNER else restart.kind
    # The opponents had no warning that it would be theirs, so it does not pass back again.
    theirs = Restart(
        restart.team.opponents, kind, restart.at, restart.direct, told=frozenset({InputKind.TAKER})
    )
    call = scene.call(kind, theirs.team, "S10", Reason.TAKER_NOT_NAMED, restart.at)
    return Ruling(replace(call, direct=restart.direct), theirs)


def distance(scene: Stoppage) -> Iterable[Misplaced]:
    """S11: only when it is asked for."""
    restart = scene.phase
    defenders = scene.figures(restart.team.opponents) if InputKind.DISTANCE in restart.told else {}
    return standing_off(defenders, ball_on_its_spot(scene), DISTANCE_MM[restart.kind], "S11")


def apart_at_goal_flick(scene: Stoppage) -> Iterable[Misplaced]:
    return setting_up.apart(scene, APART_MM, "S15")


def own_area_clear(scene: Stoppage) -> Iterable[Misplaced]:
    return setting_up.out_of_the_area(scene, scene.end_attacked_by(scene.phase.team).opposite, "S15")


def arc_clear(scene: Stoppage) -> Iterable[Misplaced]:
    """S15: the arc has the centre circle's radius."""
    spot = point(scene.pitch.penalty_spots[scene.end_attacked_by(scene.phase.team)])
    return standing_off(setting_up.bystanders(scene), spot, scene.pitch.circle_radius_mm, "S15")


_BOXED = setting_up.SET_UPS
_NAME = "name the taker"

SET_UPS = {
    **_BOXED,
    CallKind.THROW_IN: SetUp("F24", 1, (distance,), _NAME),
    CallKind.CORNER: SetUp("F31", 3, (distance,), _NAME),
    CallKind.FREE_KICK: SetUp("S9", 1, (distance,), _NAME),
    CallKind.GOAL_KICK: SetUp(
        "S15", None, (own_area_clear, apart_at_goal_flick), "rearrange by hand, takers first"
    ),
    CallKind.PENALTY: replace(_BOXED[CallKind.PENALTY], checks=(setting_up.penalty_area_clear, arc_clear)),
}
