"""S48, S49: where a shoot-out's shots are taken, and what spoils one."""

from dataclasses import replace

from referee.events import Crossing, Settled
from referee.rules.calls import CallKind, Reason
from referee.rules.engine.rulings import Ruling
from referee.rules.engine.shoot_out import INSIDE_MM
from referee.rules.football import penalties
from referee.rules.football.spots import Stoppage
from referee.table import FootballPitch, Side


def spots_across(pitch: FootballPitch) -> tuple[float, ...]:
    """S48: by the touchline, opposite the penalty area's side and in the centre, and then their mirrors."""
    wing_y = pitch.width_mm / 2 - INSIDE_MM
    area_y = pitch.penalty_areas[Side.PLUS].sides[Side.PLUS].middle_mm
    return -wing_y, -area_y, 0.0, area_y, wing_y


def shot_crosses(scene: penalties.Shooting, crossing: Crossing) -> Ruling | None:
    """S48: a goal if all of the ball goes in. If it goes out anywhere else, a miss."""
    return _whatever_the_keeper_did(penalties.shot_crosses(scene, crossing))


def shot_stops(scene: penalties.Shooting, rest: Settled) -> Ruling | None:
    """S48: a shot that stops on the pitch has missed."""
    return _whatever_the_keeper_did(penalties.shot_stops(scene, rest))


def ball_untouched(scene: Stoppage, rest: Settled) -> Ruling | None:
    """S49: a flick that misses the ball is replayed, once."""
    missed, shot = penalties.shot_misses_the_ball(scene, rest), scene.phase
    if missed is None:
        return None
    call = replace(missed.called, rule="S49")
    if shot.failures and shot.team is scene.flick.team:
        return replace(missed, call=call)
    again = replace(shot, team=scene.flick.team, failures=1)
    return Ruling(replace(call, kind=CallKind.SHOOT_OUT, at=shot.at), again)


def _whatever_the_keeper_did(ruling: Ruling | None) -> Ruling | None:
    """S49: the keeper need not keep still, so the boxed game's question about him is not asked."""
    return ruling.if_no if ruling and ruling.called.reason is Reason.KEEPER_MOVED else ruling
