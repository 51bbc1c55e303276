"""H13-H19: running without the ball. After a gather it is lifted off, and the carrier stands for it."""

from dataclasses import replace

from referee.play.events import Placed, Settled, Touch
from referee.rules.calls import Call, CallKind, Reason
from referee.rules.evidence import Evidence, LineAcross
from referee.rules.flick import involves, partner
from referee.rules.inputs import InputKind
from referee.rules.judging import Scene, off_pitch, on_touchline
from referee.rules.ledger import Declaration
from referee.rules.margins import holds
from referee.rules.phases import Carrying, Holding, Loose, Restart
from referee.rules.rugby.measures import Rugby
from referee.rules.rugby.spots import drop_out_spot
from referee.rules.rulings import Ruling, award, called_back, show_touch
from referee.table.geometry import Point, Side
from referee.table.markings import RugbyPitch
from referee.table.pieces import BALL, TWO_INCHES_MM, Position

Carry = Scene[RugbyPitch, Carrying]


def lifted_after_a_gather(scene: Rugby, ruling: Ruling) -> Ruling:
    """H13."""
    if not (ruling.call and ruling.call.reason is Reason.GATHERED and isinstance(ruling.phase, Holding)):
        return ruling
    caught = isinstance(scene.phase, Loose) and scene.phase.from_pass
    return replace(ruling, phase=Carrying(ruling.phase.team, scene.flick.piece, has_run=not caught))


def ball_set_down(scene: Carry, placed: Placed) -> Ruling | None:
    """H13: bringing the ball back to the carrier declares a pass, as R9."""
    team, lay = scene.phase.team, scene.flick.before.get(BALL)
    carrier = placed.after.get(scene.phase.carrier) if scene.phase.carrier else None
    if placed.piece != BALL or BALL not in placed.after or (lay and not holds(off_pitch(scene.pitch, lay))):
        return None
    if carrier is None or carrier.gap(placed.after[BALL]).value > TWO_INCHES_MM:
        return None
    ledger = replace(scene.ledger, declaration=Declaration(placed.t, InputKind.PASSING, team))
    return Ruling(phase=Holding(team, scene.phase.carrier), ledger=ledger)


def _run_ends(scene: Carry, rest: Settled) -> Position | None:
    """Where the carrier stopped, if it was he that was flicked."""
    return rest.after.get(scene.flick.piece) if scene.phase.carrier in (None, scene.flick.piece) else None


def runs_into_a_defender(
    scene: Carry, rest: Settled, rule: str = "R25", keeps_it: bool = False
) -> Ruling | None:
    """R25, H16: the defender becomes the carrier, unless the players let a tackled carrier pass."""
    flick, hits = scene.flick, scene.flick.opponents_hit_by(scene.flick.piece)
    if (end := _run_ends(scene, rest)) is None or not hits:
        return None
    hit = hits[0]
    call = scene.call(
        CallKind.POSSESSION, flick.team.opponents, rule, Reason.TACKLE, hit.at, None, show_touch(hit)
    )
    call = replace(call, sure=hit.sure)
    if keeps_it:
        return award(replace(call, kind=CallKind.MUST_PASS, team=flick.team, at=end.at))
    return Ruling(call, Carrying(flick.team.opponents, partner(hit, flick.piece)))


def overruns(scene: Carry, rest: Settled) -> Ruling | None:
    """H14: a run ends in the quarter where it began, or the next. In-goal comes after the last."""
    pitch, forward, flick = scene.pitch, scene.forward, scene.flick
    start, end = flick.before.get(flick.piece), _run_ends(scene, rest)
    lines = [
        pitch.twenty_fives[forward.opposite],
        pitch.halfway,
        pitch.twenty_fives[forward],
        pitch.goal_lines[forward],
    ]
    ahead = [line for line in lines if start and not holds(line.cleared_by(start, forward))]
    if end is None or len(ahead) < 2 or not holds(over := ahead[1].cleared_by(end, forward)):
        return None
    spot = Point(ahead[1].middle_mm, end.at.y)
    evidence = Evidence(rest.t, rest.after, LineAcross(spot.x, flick.piece))
    call = scene.call(CallKind.POSSESSION, flick.team.opponents, "H14", Reason.TOO_LONG, spot, over, evidence)
    return Ruling(call, Holding(flick.team.opponents), scene.ledger.expecting({BALL: spot}))


def runs_into_touch(scene: Carry, rest: Settled) -> Ruling | None:
    """R54, for the carrier."""
    if (end := _run_ends(scene, rest)) is None:
        return None
    side = Side.of(end.at.y)
    if not holds(over := scene.pitch.touchlines[side].cleared_by(end, side)):
        return None
    team, spot = scene.flick.team.opponents, on_touchline(scene.pitch, end.at)
    return award(
        scene.call(CallKind.LINE_OUT, team, "R54", Reason.BALL_OUT, spot, over, Evidence(rest.t, rest.after))
    )


def overshoots(scene: Carry, rest: Settled) -> Ruling | None:
    """H15: a carrier who slides over the dead-ball line has not scored."""
    end, forward = _run_ends(scene, rest), scene.forward
    if end is None or not holds(over := scene.pitch.end_lines[forward].cleared_by(end, forward)):
        return None
    team, spot = scene.flick.team.opponents, drop_out_spot(scene.pitch, forward)
    return award(
        scene.call(CallKind.DROP_OUT, team, "H15", Reason.BALL_DEAD, spot, over, Evidence(rest.t, rest.after))
    )


def crosses_the_line(scene: Carry, rest: Settled) -> Ruling | None:
    """H13: a try, once all of the carrier is over the goal line."""
    end, line, team = _run_ends(scene, rest), scene.pitch.goal_lines[scene.forward], scene.flick.team
    if end is None or not holds(over := line.cleared_by(end, scene.forward)):
        return None
    evidence = Evidence(rest.t, rest.after, LineAcross(line.middle_mm, scene.flick.piece))
    call = scene.call(CallKind.TRY, team, "H13", Reason.GROUNDED, end.at, over, evidence)
    return Ruling(call, Restart(team, CallKind.CONVERSION, end.at))


def carried(scene: Carry, rest: Settled) -> Ruling:
    """With no ball to miss, a team-mate's flick is only a move in support."""
    if _run_ends(scene, rest) is None:
        return Ruling(phase=scene.phase)
    return Ruling(
        phase=Carrying(scene.phase.team, scene.flick.piece), ledger=scene.ledger.counting_from(scene.flick.t)
    )


def _hit_on_carrier(scene: Carry, touch: Touch, rule: str) -> Call | None:
    carrier = scene.phase.carrier
    return called_back(scene.phase.team, touch, rule) if carrier and involves(touch, carrier) else None


def interference(scene: Carry, touch: Touch) -> Ruling | None:
    """R29: unless the players have chosen a way to tackle him, a defender may not hit the carrier."""
    call = _hit_on_carrier(scene, touch, "R29")
    return Ruling(call, scene.phase) if call else None


def hit_at_the_catch(scene: Carry, touch: Touch) -> Ruling | None:
    """H18: the receiver has one run before he can be tackled."""
    call = _hit_on_carrier(scene, touch, "H18")
    if call is None or scene.phase.has_run or _is_running(scene):
        return None
    return Ruling(replace(call, reason=Reason.TOO_SOON), scene.phase)


def tackled_standing(scene: Carry, touch: Touch) -> Ruling | None:
    """H17: a defender hits the carrier while he is still, and he must pass."""
    call = _hit_on_carrier(scene, touch, "H17")
    return None if call is None or _is_moving(scene, touch) else _must_pass(scene, touch, call)


def tackled_moving(scene: Carry, touch: Touch) -> Ruling | None:
    """H19: only a moving carrier can be tackled. If his flick was not quite over, that is asked."""
    call = _hit_on_carrier(scene, touch, "H19")
    if call is None or not (_is_moving(scene, touch) or _is_running(scene)):
        return None
    return _must_pass(scene, touch, replace(call, sure=call.sure and _is_moving(scene, touch)))


def _is_moving(scene: Carry, touch: Touch) -> bool:
    return touch.other_was_moving or touch.mover == scene.phase.carrier


def _is_running(scene: Carry) -> bool:
    """Whether the carrier's own flick has yet to settle."""
    run = next((flick for flick in scene.earlier if flick.piece == scene.phase.carrier), None)
    return run is not None and run.under_way


def _must_pass(scene: Carry, touch: Touch, call: Call) -> Ruling:
    carrier = touch.layout.get(scene.phase.carrier) if scene.phase.carrier else None
    return award(
        replace(call, kind=CallKind.MUST_PASS, reason=Reason.TACKLE, at=carrier.at if carrier else touch.at)
    )
