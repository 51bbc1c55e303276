"""S9, S22, S33, S35-S37: free-flicks, and taking a restart."""

from dataclasses import replace

from referee.events import Settled
from referee.rules.calls import CallKind, Reason
from referee.rules.engine.flick import ON_THE_SPOT_MM, Flick
from referee.rules.engine.judging import Opening
from referee.rules.engine.phases import OpenPlay, Restart, kick_off
from referee.rules.engine.rulings import Ruling, ask, award, holds, surely_fails, surely_holds
from referee.rules.engine.shared_judges import BY_EYE_MM, miss_call, was_aimed
from referee.rules.football import restarts
from referee.rules.football.spots import (
    Football,
    Play,
    Stoppage,
    goal_kick_spot,
    on_the_pitch,
    point,
    reaches_into,
)
from referee.table import BALL, Side

_REPLAYED_IF_MISSED = (CallKind.FREE_KICK, CallKind.PENALTY, CallKind.THROW_IN, CallKind.CORNER)


def opening(scene: Football) -> Opening | None:
    """As the boxed game's, but a wronged side that plays the ball with nothing set up plays on (S22)."""
    opened, ledger = restarts.opening(scene), scene.ledger
    if not (opened and opened.takes and opened.takes.instead):
        return opened
    is_set_up = opened.takes.told or ledger.moves or ledger.placed
    return opened if is_set_up else Opening(opened.phase)


def as_free_flick(scene: Football, ruling: Ruling) -> Ruling:
    """S9, S22: a free kick is indirect, and goes on the spot from inside an area. The side may play on."""
    call, restart = ruling.call, ruling.phase
    if not (call and call.at and call.kind is CallKind.FREE_KICK and isinstance(restart, Restart)):
        return ruling
    at = on_the_pitch(scene.pitch, call.at)
    end = Side.of(at.x)
    if reaches_into(scene.pitch.penalty_areas[end], end, point(at)).value >= 0:
        at = scene.pitch.penalty_spots[end]
    # Players who gave it themselves have already chosen.
    is_offered = isinstance(scene.phase, OpenPlay) and call.reason not in (Reason.AWARDED, Reason.OVERRULED)
    restart = replace(restart, at=at, direct=False, instead=OpenPlay(restart.team) if is_offered else None)
    return replace(ruling, call=replace(call, at=at, direct=False), phase=restart)


def short_flick_off(scene: Play, rest: Settled) -> Ruling | None:
    """S33: a flick-off that does not cross halfway is replayed. The second time, the opponents take it."""
    ruling, taken = restarts.short_kick_off(scene, rest), scene.flick.takes
    if not (ruling and taken and taken.failures):
        return ruling
    again, opponents = ruling.if_yes or ruling, scene.flick.team.opponents
    theirs = Ruling(replace(again.called, team=opponents), kick_off(opponents))
    return theirs if again is ruling else ask(theirs, scene.flick.team)


def short_goal_flick(scene: Play, rest: Settled) -> Ruling | None:
    """S37: a goal-flick that stays in the penalty area is replayed, and then goes to the other end."""
    flick, taken, end = scene.flick, scene.flick.takes, scene.forward.opposite
    if not (taken and flick.took(CallKind.GOAL_KICK) and flick.ball and BALL in rest.after):
        return None
    layouts = (rest.after, *(touch.layout for touch in flick.ball_touches))
    area = scene.pitch.penalty_areas[end]
    if not all(surely_holds(reaches_into(area, end, each[BALL])) for each in layouts if BALL in each):
        return None
    again = taken.failed(attempts=2)
    if again.team is not flick.team:
        again = replace(again, at=goal_kick_spot(scene.pitch, scene.forward, flick.ball.at))
    return Ruling(scene.call(CallKind.GOAL_KICK, again.team, "S37", Reason.SHORT, again.at), again)


def taker_misses(scene: Stoppage, rest: Settled) -> Ruling | None:
    """S35: a taker who misses the ball tries again. The second time, the opponents have a restart there."""
    restart, flick = scene.phase, scene.flick
    if restart.kind not in _REPLAYED_IF_MISSED or not (was_aimed(rest) and _is_the_taker(scene)):
        return None
    again = restart.failed(attempts=2)
    if again.team is not restart.team and again.kind is not CallKind.THROW_IN:
        again = replace(again, kind=CallKind.FREE_KICK)
    call = replace(
        miss_call(scene, rest, again.kind, "S35"), team=again.team, at=again.at, direct=again.direct
    )
    # A figure that is being flicked into place can pass as near, so the restart is never surely lost.
    return Ruling(call if again.team is flick.team else replace(call, sure=False), again)


def foul_flick_in(scene: Stoppage, flick: Flick) -> Ruling | None:
    """S36: the ball must be centred on the line, and the taker wholly off the pitch."""
    taken, ball, stood = flick.takes, flick.ball, flick.before.get(flick.piece)
    # A ball that nobody has set down is being played on, by a side that did not think it out.
    if not (taken and ball and stood and flick.took(CallKind.THROW_IN) and BALL in scene.ledger.placed):
        return None
    side = Side.of(ball.at.y)
    line = scene.pitch.touchlines[side]
    is_off_centre = abs(ball.at.y - line.middle_at(ball.at)) > BY_EYE_MM + 2 * ball.sigma_mm
    if not (is_off_centre or surely_fails(line.cleared_by(stood, side) + BY_EYE_MM)):
        return None
    return award(scene.call(CallKind.THROW_IN, flick.team.opponents, "S36", Reason.FOUL_FLICK_IN, taken.at))


def long_flick_in(scene: Play, rest: Settled) -> Ruling | None:
    """S36: a flick-in that goes wholly beyond the next quarter loses the ball."""
    flick, pitch = scene.flick, scene.pitch
    if not (flick.took(CallKind.THROW_IN) and flick.ball and BALL in rest.after):
        return None
    way = Side.of(rest.after[BALL].at.x - flick.ball.at.x)
    dividers = pitch.shooting_lines[way.opposite], pitch.halfway, pitch.shooting_lines[way]
    # A line that the ball lies on is the first of the two that it may not cross.
    ahead = [line for line in dividers if not holds(line.cleared_by(flick.ball, way))]
    if len(ahead) < 2 or surely_fails(over := scene.ruler(rest.t, rest.after).cleared(ahead[1], BALL, way)):
        return None
    opponents = flick.team.opponents
    call = scene.call(CallKind.POSSESSION, opponents, "S36", Reason.TOO_LONG, rest.after[BALL].at, over)
    change = Ruling(call, OpenPlay(opponents))
    return change if holds(over) else ask(change, flick.team)


def _is_the_taker(scene: Stoppage) -> bool:
    """Whether the figure had been set by hand beside the ball, and that on its spot."""
    flick, restart = scene.flick, scene.phase
    stood, ball = flick.before.get(flick.piece), flick.ball
    if not (stood and ball and flick.team is restart.team and flick.piece in scene.ledger.placed):
        return False
    return flick.played_from(restart.at) and stood.gap(ball).value < ON_THE_SPOT_MM
