"""H13-H19: running without the ball. After a gather it is lifted off, and the carrier stands for it."""

import math
from dataclasses import replace

from referee.events import Placed, Settled, Touch
from referee.rules.calls import Call, CallKind, Reason
from referee.rules.engine.findings import Finding
from referee.rules.engine.flick import Declaration, involves, partner, travel_mm
from referee.rules.engine.judging import Scene, on_touchline
from referee.rules.engine.phases import Carrying, Holding, Loose, Restart
from referee.rules.engine.rulings import (
    Ruling,
    any_of,
    ask,
    award,
    called_back,
    holds,
    show_touch,
    surely_fails,
)
from referee.rules.engine.shared_judges import CARRIED_MM, was_flicked
from referee.rules.inputs import InputKind
from referee.rules.rugby.measures import Rugby, Stoppage, ball_gap_mm, drop_out_spot
from referee.rules.rugby.running import interfered_with
from referee.table import (
    BALL,
    TWO_INCHES_MM,
    Layout,
    Line,
    Piece,
    Point,
    Position,
    RugbyPitch,
    Side,
)

Carry = Scene[RugbyPitch, Carrying]


def lifted(scene: Rugby, ruling: Ruling) -> Ruling:
    """H13: the gatherer carries. A side that has the ball without a gather shows its carrier by flicking."""
    call, phase = ruling.call, ruling.phase
    if call is None or call.kind is not CallKind.POSSESSION or not isinstance(phase, Holding):
        return ruling
    caught = isinstance(scene.phase, Loose) and scene.phase.from_pass and phase.receiver is not None
    lost = isinstance(scene.phase, Carrying) and scene.flick.piece.team is phase.team.opponents
    taken_from = scene.flick.piece if lost else None
    return replace(ruling, phase=Carrying(phase.team, phase.receiver, not caught, taken_from=taken_from))


def ball_set_down(scene: Carry, placed: Placed) -> Ruling | None:
    """H13: bringing the ball back to the carrier declares a pass, as R9."""
    phase, team, carrier = scene.phase, scene.phase.team, scene.phase.carrier
    if ball_gap_mm(phase.taken_from, placed.after) < ball_gap_mm(carrier, placed.after):
        # The carrier who lost it is passing regardless.
        team, carrier = team.opponents, phase.taken_from
    if placed.piece != BALL or not _has_the_ball_by_him(carrier, placed.after):
        return None
    travel = travel_mm(BALL, scene.flick.before, placed.after)
    if travel is not None and travel.value <= CARRIED_MM:
        # It was only fumbled as it was being lifted off.
        return None
    ledger = replace(scene.ledger, declaration=Declaration(placed.t, InputKind.PASSING, team))
    return Ruling(phase=Holding(team, carrier), ledger=ledger)


def tackle_ignored(scene: Carry, rest: Settled) -> Ruling | None:
    """With no ball to show who has it, a carrier who lost it and runs before the new one has played on."""
    runs_on = scene.flick.piece == scene.phase.taken_from and was_flicked(scene.flick, rest)
    return _as_a_run(scene, rest) if runs_on else None


def pass_ignored(scene: Stoppage, rest: Settled) -> Ruling | None:
    """H17: a carrier who is flicked on, with no ball set down for the pass, has played on."""
    flick, restart = scene.flick, scene.phase
    stood = flick.before.get(flick.piece)
    if restart.kind is not CallKind.MUST_PASS or flick.team is not restart.team or not (stood and restart.at):
        return None
    is_carrier = math.dist(stood.at, restart.at) < stood.outline.long_mm
    runs = is_carrier and was_flicked(flick, rest) and not _has_the_ball_by_him(flick.piece, flick.before)
    return _as_a_run(scene, rest) if runs else None


def penalty_ignored(scene: Stoppage, rest: Settled) -> Ruling | None:
    """R30: a carrier who runs on from his side's penalty, with no ball set down, has played on."""
    flick, last, restart = scene.flick, scene.last_play, scene.phase
    if (
        restart.kind is not CallKind.PENALTY
        or flick.team is not restart.team
        or flick.played_from(restart.at)
    ):
        return None
    is_carrier = last is not None and last.piece == flick.piece and isinstance(last.found, Carrying)
    return _as_a_run(scene, rest) if is_carrier and was_flicked(flick, rest) else None


def runs_into_a_defender(
    scene: Carry, rest: Settled, rule: str = "R25", keeps_it: bool = False
) -> Ruling | None:
    """R25, H16: the defender becomes the carrier, unless the players let a tackled carrier pass."""
    flick, hits = scene.flick, scene.flick.opponents_hit_by(scene.flick.piece)
    if (end := _run_ends(scene, rest)) is None or not hits:
        return None
    hit = hits[0]
    call = scene.call(CallKind.POSSESSION, flick.team.opponents, rule, Reason.TACKLE, hit.at, show_touch(hit))
    call = replace(call, sure=hit.sure)
    if keeps_it:
        return award(replace(call, kind=CallKind.MUST_PASS, team=flick.team, at=end.at))
    return Ruling(call, Carrying(flick.team.opponents, partner(hit, flick.piece), taken_from=flick.piece))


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
    if end is None or len(ahead) < 2 or not holds(over := _carried_over(scene, rest, ahead[1], forward)):
        return None
    spot = Point(ahead[1].middle_mm, end.at.y)
    call = scene.call(CallKind.POSSESSION, flick.team.opponents, "H14", Reason.TOO_LONG, spot, over)
    return Ruling(call, Holding(flick.team.opponents), scene.ledger.expecting({BALL: spot}))


def runs_into_touch(scene: Carry, rest: Settled) -> Ruling | None:
    """R54, for the carrier: where he crossed the touchline, if that was short of in-goal."""
    start, end = scene.flick.before.get(scene.flick.piece), _run_ends(scene, rest)
    if end is None:
        return None
    side = Side.of(end.at.y)
    if not holds(over := _carried_over(scene, rest, scene.pitch.touchlines[side], side)):
        return None
    spot = on_touchline(scene.pitch, end.at)
    if start and side * start.at.y < side * spot.y:
        share = (spot.y - start.at.y) / (end.at.y - start.at.y)
        spot = on_touchline(scene.pitch, Point(start.at.x + share * (end.at.x - start.at.x), spot.y))
    if abs(spot.x) > abs(scene.pitch.goal_lines[Side.of(spot.x)].middle_mm):
        return None
    return _out(scene, rest, CallKind.LINE_OUT, "R54", Reason.BALL_OUT, spot, over)


def runs_dead(scene: Carry, rest: Settled) -> Ruling | None:
    """R36, for a carrier who slides out of his own in-goal."""
    if (over := _beyond_in_goal(scene, rest, scene.forward.opposite)) is None:
        return None
    return _out(scene, rest, CallKind.SCRUM, "R36", Reason.BALL_DEAD, rest.after[scene.flick.piece].at, over)


def overshoots(scene: Carry, rest: Settled) -> Ruling | None:
    """H15: a carrier who slides out of the opponents' in-goal has not scored."""
    if (over := _beyond_in_goal(scene, rest, scene.forward)) is None:
        return None
    spot = drop_out_spot(scene.pitch, scene.forward)
    return _out(scene, rest, CallKind.DROP_OUT, "H15", Reason.BALL_DEAD, spot, over)


def crosses_the_line(scene: Carry, rest: Settled) -> Ruling | None:
    """H13: a try, once all of the carrier is over the goal line."""
    end, line, team = _run_ends(scene, rest), scene.pitch.goal_lines[scene.forward], scene.flick.team
    if end is None or surely_fails(over := _carried_over(scene, rest, line, scene.forward)):
        return None
    call = scene.call(CallKind.TRY, team, "H13", Reason.GROUNDED, end.at, over)
    scored = Ruling(call, Restart(team, CallKind.CONVERSION, end.at))
    return scored if holds(over) else ask(scored, team)


def carried(scene: Carry, rest: Settled) -> Ruling:
    """H13: the run goes on. With no ball to miss, a team-mate's flick is only a move in support."""
    if _run_ends(scene, rest) is None:
        return Ruling(phase=scene.phase)
    run = replace(scene.phase, carrier=scene.flick.piece, has_run=True, taken_from=None)
    return Ruling(phase=run, ledger=scene.ledger.counting_from(scene.flick.t))


def interference(scene: Carry, touch: Touch) -> Ruling | None:
    """R29, R30: unless the players have chosen a way to tackle him, a defender may not hit the carrier."""
    carrier = scene.phase.carrier
    return interfered_with(scene.phase, touch) if carrier and involves(touch, carrier) else None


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


def _has_the_ball_by_him(piece: Piece | None, layout: Layout) -> bool:
    return ball_gap_mm(piece, layout) <= TWO_INCHES_MM


def _as_a_run(scene: Rugby, rest: Settled) -> Ruling | None:
    run = replace(scene, phase=Carrying(scene.flick.team, scene.flick.piece))
    rulings = (judge(run, rest) for judge in scene.rules.judges[Carrying].rest)
    return next((ruling for ruling in rulings if ruling and ruling.phase), None)


def _run_ends(scene: Carry, rest: Settled) -> Position | None:
    """Where the carrier stopped, if it was he that was flicked."""
    return rest.after.get(scene.flick.piece) if scene.phase.carrier in (None, scene.flick.piece) else None


def _carried_over(scene: Carry, rest: Settled, line: Line, towards: Side) -> Finding:
    return scene.ruler(rest.t, rest.after).cleared(line, scene.flick.piece, towards)


def _beyond_in_goal(scene: Carry, rest: Settled, end: Side) -> Finding | None:
    carrier = _run_ends(scene, rest)
    if carrier is None or not holds(scene.pitch.goal_lines[end].cleared_by(carrier, end)):
        return None
    boundaries = (scene.pitch.touchlines, scene.pitch.end_lines)
    over = any_of(*(_carried_over(scene, rest, lines[side], side) for lines in boundaries for side in Side))
    return over if holds(over) else None


def _out(
    scene: Carry, rest: Settled, kind: CallKind, rule: str, reason: Reason, spot: Point, over: Finding
) -> Ruling:
    return award(scene.call(kind, scene.flick.team.opponents, rule, reason, spot, over))


def _hit_on_carrier(scene: Carry, touch: Touch, rule: str) -> Call | None:
    carrier = scene.phase.carrier
    return called_back(scene.phase.team, touch, rule) if carrier and involves(touch, carrier) else None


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
