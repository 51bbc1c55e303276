"""F11-F12, F34-F39: fouls, and what is given for them."""

from collections.abc import Sequence
from dataclasses import replace

from referee.events import Placed, Touch
from referee.rules.calls import Call, CallKind, Reason
from referee.rules.engine.flick import interval_s
from referee.rules.engine.rulings import (
    Ruling,
    ask,
    award,
    best_guess,
    doubted,
    holds,
    show_touch,
    surely_fails,
    surely_holds,
    whether,
)
from referee.rules.engine.shared_judges import was_carried
from referee.rules.football.spots import Football, Play, on_the_pitch, point, reaches_into
from referee.rules.inputs import Input
from referee.table import BALL, Point, Position, Team

TOUCHES_RUNNING = 3
"""F15."""


def defender_first(scene: Play, touch: Touch) -> Ruling | None:
    """F34: the flicked figure hits a defender and then the ball."""
    return figure_first(scene, touch, scene.flick.opponents_hit_by(scene.flick.piece), "F34")


def figure_first(scene: Play, touch: Touch, hits: Sequence[Touch], rule: str) -> Ruling | None:
    """F34, S5: a foul if the first of `hits` came before the strike. If it is close, it is asked."""
    flick, strike = scene.flick, scene.flick.strike
    if strike is None or not hits or flick.piece.keeper or not (touch is strike or touch is hits[0]):
        return None
    hit = hits[0]
    order = interval_s(hit, strike)
    if surely_fails(order):
        return None
    fouled = hit.layout.get(hit.other)
    contact = point(hit.at, fouled.sigma_mm if fouled else 0.0)
    foul = replace(scene.call(CallKind.FREE_KICK, flick.team.opponents, rule, Reason.FOUL), t=strike.t)
    ruling = for_foul(scene, replace(foul, evidence=show_touch(hit)), contact)
    if surely_holds(order) and hit.sure and strike.sure:
        return ruling
    ruling = best_guess(ruling)
    return doubted(ruling) if holds(order) else ask(ruling, flick.team)


def for_foul(scene: Football, foul: Call, place: Position) -> Ruling:
    """F35: the award for a foul at `place`. The nearer the offenders' own goal, the harsher it is."""
    assert foul.team is not None
    pitch, end = scene.pitch, scene.end_attacked_by(foul.team)
    # This is never asked: a ball on the shooting line could not score at once anyway (F52).
    direct = not holds(pitch.shooting_lines[end].cleared_by(place, end.opposite))
    free_kick = replace(foul, at=on_the_pitch(pitch, place.at), direct=direct)
    penalty = replace(foul, kind=CallKind.PENALTY, at=pitch.penalty_spots[end])
    in_area = reaches_into(pitch.penalty_areas[end], end, place)
    return whether(Reason.IN_THE_AREA, in_area.value >= 0, in_area.sure, award(penalty), award(free_kick))


def indirect(scene: Football, offenders: Team, at: Point, rule: str, reason: Reason) -> Call:
    """An indirect free kick against the offenders."""
    call = scene.call(CallKind.FREE_KICK, offenders.opponents, rule, reason, on_the_pitch(scene.pitch, at))
    return replace(call, direct=False)


def for_touching(scene: Football, touch: Touch, rule: str, reason: Reason) -> Call:
    """An indirect free kick where the ball lay, against a figure that should not have played it."""
    flick = scene.flick
    call = indirect(scene, flick.team, flick.ball.at if flick.ball else touch.at, rule, reason)
    return replace(call, t=touch.t, sure=touch.sure, evidence=show_touch(touch))


def fourth_touch(scene: Play, touch: Touch) -> Ruling | None:
    """F38: one figure plays the ball a fourth time running."""
    flick, dribble = scene.flick, scene.phase.dribble
    if dribble is None or dribble.figure != flick.piece or dribble.touches < TOUCHES_RUNNING:
        return None
    # Only as the flick's first touch of the ball: a figure knocked into it beforehand resets the count.
    if touch is not flick.strike or touch is not flick.ball_touches[0]:
        return None
    call = for_touching(scene, touch, "F38", Reason.FLICK_LIMIT)
    return award(replace(call, sure=call.sure and dribble.sure))


def moved_by_hand(scene: Play, placed: Placed) -> Ruling | None:
    """F37: it may have been by agreement, so it is asked, and only of the first figure."""
    if placed.piece == BALL or placed.piece.keeper or scene.ledger.placed or not was_carried(scene, placed):
        return None
    stood = scene.flick.before[placed.piece].at
    return ask(award(indirect(scene, scene.flick.team, stood, "F37", Reason.MOVED_BY_HAND)), scene.phase.team)


def ball_handled(scene: Play, placed: Placed, rule: str = "F39") -> Ruling | None:
    """F39: a live ball is picked up. Whose hand it was is not seen; most likely the attacker's."""
    if placed.piece != BALL or not was_carried(scene, placed):
        return None
    return ask(_handball(scene, scene.phase.team, scene.flick.before[BALL].at, rule), scene.phase.team)


def appeal_handball(scene: Football, said: Input, rule: str = "F39") -> Ruling:
    return _handball(scene, scene.flick.team.opponents, scene.ball_at, rule)


def appeal_flick(scene: Football, said: Input, rule: str, reason: Reason) -> Ruling | None:
    """F11, F37, S3: an indirect free kick where the opponents' last figure to be flicked had stood."""
    flick = scene.last_flick_by(scene.flick.team.opponents)
    if flick is None:
        return None
    stood = flick.before[flick.piece].at if flick.piece in flick.before else scene.ball_at
    return award(indirect(scene, flick.team, stood, rule, reason))


def appeal_moved_figure(scene: Football, said: Input) -> Ruling | None:
    """F37: against a figure that has just been moved by hand, or else the last to be flicked."""
    offenders = scene.flick.team.opponents
    moved = (figure for piece, figure in scene.figures(offenders).items() if piece in scene.ledger.placed)
    if figure := next(moved, None):
        return award(indirect(scene, offenders, figure.at, "F37", Reason.MOVED_BY_HAND))
    return appeal_flick(scene, said, "F37", Reason.MOVED_BY_HAND)


def appeal_flicked_keeper(scene: Football, said: Input) -> Ruling:
    """F12: as F37, where the keeper stands."""
    offenders = scene.flick.team.opponents
    keeper = keeper_of(scene, offenders)
    return award(
        indirect(scene, offenders, keeper.at if keeper else scene.ball_at, "F12", Reason.ILLEGAL_FLICK)
    )


def keeper_of(scene: Football, team: Team) -> Position | None:
    return next((at for piece, at in scene.layout.items() if piece.keeper and piece.team is team), None)


def _handball(scene: Football, offenders: Team, at: Point, rule: str) -> Ruling:
    return for_foul(
        scene, scene.call(CallKind.FREE_KICK, offenders.opponents, rule, Reason.HANDBALL), point(at)
    )
