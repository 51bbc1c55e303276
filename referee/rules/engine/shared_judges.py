"""What both games judge alike: misses, pieces moved by hand, and how restarts are set up."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from referee.events import Placed, Settled, Touch
from referee.rules.calls import Call, CallKind, Evidence, Miss, Reason
from referee.rules.engine.flick import Flick, travel_mm
from referee.rules.engine.judging import Misplaced, Scene, is_on_pitch
from referee.rules.engine.phases import OutOfStep, Phase, Restart
from referee.rules.engine.rulings import Ruling, ball_spot, called_back, decided_by, holds, surely_holds
from referee.table import BALL, Measured, Outline, Piece, Pitch, Point, Position, Team

STIR_MM = 2.0
"""Two sightings of a still ball can differ by this much when a figure or its shadow has come near."""
WELL_WIDE_MM = 20.0
"""A figure that passed a base's width from the ball missed it, whatever a hand hid."""
BLOCK_TRAVEL_MM = 10.0
"""A figure that moved less than this was brushed by a hand, not flicked to block."""
AIMED_MM = 25.0
"""A figure that passes within an inch of a still ball was going for it: a blocker keeps clear (F19)."""
PLAINLY_KICKED_MM = 200.0
"""No defender takes a rugby ball this far from the runner for part of his run, or blocks so near it."""
WELL_CLEAR_MM = 50.0
"""A figure that never came within two inches of the ball was not going for it."""

CARRIED_MM = 40.0
"""A figure that is stood up again, or a ball that a finger brushes, ends nearer its old place than this."""
TIDYING_FIGURES = 4
"""No clause has so many figures placed in open play, so the players are setting up something else."""
ACROSS_THE_TABLE_MM = 200.0
"""A carry this long, with both players' hands at work, says the same sooner: they are changing ends."""

TRIED_AGAIN_MM = 60.0
"""Players who try a chance again put the ball back by eye, within this of where it lay."""

Stoppage = Scene[Pitch, Restart]

BY_EYE_MM = 5.0
"""Players judge distances without a ruler, so this much short is near enough."""


def was_flicked(flick: Flick, rest: Settled) -> bool:
    """Whether an outfield figure went far enough for its move to have been meant."""
    travel = travel_mm(flick.piece, flick.before, rest.after)
    return not flick.piece.keeper and travel is not None and travel.value >= BLOCK_TRAVEL_MM


def was_aimed(rest: Settled) -> bool:
    return rest.nearest_mm is not None and rest.nearest_mm.value < AIMED_MM


def went_back(scene: Scene[Pitch, Phase], rest: Settled) -> bool:
    """F46, R17: whether the figure was flicked towards its own end, and kept well clear of the ball."""
    flick = scene.flick
    stood, stands = flick.before.get(flick.piece), rest.after.get(flick.piece)
    if not (stood and stands) or (rest.nearest_mm and rest.nearest_mm.value < WELL_CLEAR_MM):
        return False
    return not flick.moved_ball and scene.forward * (stood.at.x - stands.at.x) >= BLOCK_TRAVEL_MM


def ball_stirred(flick: Flick, rest: Settled) -> Measured | None:
    """Whether the ball moved, where only this flick can have moved it."""
    travel = None if flick.shares_ball else travel_mm(BALL, flick.before, rest.after)
    return None if travel is None else travel - STIR_MM


def miss_call(scene: Scene[Pitch, Phase], rest: Settled, kind: CallKind, rule: str) -> Call:
    """The call that hands the turn to the opponents after a miss."""
    flick = scene.flick
    path = _show_path(flick, rest)
    ruler = scene.ruler(rest.t, rest.after)
    wide = ruler.missed_by(flick.piece, flick.before, rest.nearest_mm) if rest.nearest_mm else None
    call = scene.call(kind, flick.team.opponents, rule, Reason.MISSED, ball_spot(rest.after), wide or path)
    return replace(call, sure=_surely_missed(flick, rest))


def extra_block(scene: Scene[Pitch, Phase], rest: Settled, rule: str) -> Ruling | None:
    """Put back a second block in a row: each attacking flick earns one, and an unused one lapses."""
    if scene.flick.in_turn or not was_flicked(scene.flick, rest) or not rest.seen:
        return None
    return put_back(scene, rest, rule, Reason.EXTRA_BLOCK)


def put_back(scene: Scene[Pitch, Phase], rest: Settled, rule: str, reason: Reason) -> Ruling:
    """The ruling that a flick does not count, and that the match is where it was."""
    flick = scene.flick
    phase, start = flick.found or scene.phase, flick.before.get(flick.piece)
    call = scene.call(CallKind.BACK, phase.team, rule, reason, start.at if start else None)
    return Ruling(replace(call, evidence=_show_path(flick, rest)), phase)


def played_again(scene: Scene[Pitch, Phase], touch: Touch, rule: str, reason: Reason, phase: Phase) -> Ruling:
    """The ruling that the ball is put back, and that the side goes on from `phase`."""
    return Ruling(replace(called_back(phase.team, touch, rule), reason=reason), phase)


def was_carried(scene: Scene[Pitch, Phase], placed: Placed) -> bool:
    """Whether the piece was taken somewhere else, and not just stood up or fetched back onto the pitch."""
    before = scene.flick.before
    travel = travel_mm(placed.piece, before, placed.after)
    if travel is None or not is_on_pitch(scene.pitch, before[placed.piece]):
        return False
    return travel.value > CARRIED_MM


def is_tried_again(scene: Scene[Pitch, Phase]) -> bool:
    """Whether a figure plays the ball from where its side lately did."""
    flick, ball = scene.flick, scene.flick.ball
    plays = (each for each in scene.earlier if each.team is flick.team and each.strike)
    spots = (each.ball.at for each in plays if each.ball)
    return bool(ball and flick.strike and any(math.dist(ball.at, at) <= TRIED_AGAIN_MM for at in spots))


def disregarded(call: Call, phase: Phase | None, is_likely: bool = True) -> Ruling:
    """Ask whether the last score is off, since the players go on as if so. `phase` follows either way."""
    off, stands = Ruling(call, phase, annuls_score=True), Ruling(replace(call, reason=None), phase)
    return replace(off if is_likely else stands, call=replace(call, sure=False), if_yes=off, if_no=stands)


def set_out(scene: Scene[Pitch, Phase], placed: Placed) -> Ruling | None:
    """Stop play if the ball and a figure are both placed, however little: the players gave a free kick."""
    moved = scene.ledger.placed | {placed.piece}
    stopped = BALL in moved and any(piece.team and not piece.keeper for piece in moved)
    return Ruling(phase=OutOfStep(scene.phase.team), stops_play=True) if stopped else None


def rearranged(scene: Scene[Pitch, Phase], placed: Placed) -> Ruling | None:
    """Stop play if the players are rearranging the table. It begins again with whoever plays the ball."""
    travel = travel_mm(placed.piece, scene.flick.before, placed.after)
    if placed.piece == BALL:
        stopped = travel is None or travel.value > CARRIED_MM
    else:
        moved = scene.ledger.placed | {placed.piece}
        by_both_sides = {piece.team for piece in moved} >= set(Team) and scene.ledger.declaration is None
        far = travel is not None and travel.value > ACROSS_THE_TABLE_MM
        stopped = len(moved) >= TIDYING_FIGURES or (by_both_sides and far)
    return Ruling(phase=OutOfStep(scene.phase.team), stops_play=True) if stopped else None


def misplaced(scene: Stoppage) -> list[Misplaced]:
    set_up = scene.rules.set_ups.get(scene.phase.kind)
    return [fault for check in (set_up.checks if set_up else ()) for fault in check(scene)]


def flicks_left(scene: Stoppage, team: Team) -> int | None:
    set_up = scene.rules.set_ups.get(scene.phase.kind)
    return None if set_up is None or set_up.flicks is None else set_up.flicks - scene.ledger.moves.count(team)


def to_position(scene: Stoppage) -> tuple[int, Team | None]:
    """The positioning flicks that are next to be taken, and by which side. The takers have theirs first."""
    for team in (scene.phase.team, scene.phase.team.opponents):
        if (left := flicks_left(scene, team) or 0) > 0:
            return left, team
    return 0, None


def badly_set_up(scene: Stoppage, flick: Flick) -> Ruling | None:
    """Advise, once, that a restart was badly set up. The players may ask for it to be taken again."""
    layout = {piece: at for piece, at in flick.before.items() if piece != flick.piece or piece == BALL}
    fault = next(iter(misplaced(replace(scene, layout=layout, phase=flick.takes or scene.phase))), None)
    if fault is None:
        return None
    at = layout[fault.piece].at if fault.piece in layout else None
    call = scene.call(CallKind.ADVICE, fault.piece.team or scene.phase.team, fault.rule, fault.reason, at)
    if fault.limit is None or fault.piece not in layout:
        return Ruling(call)
    out = scene.ruler(flick.t, flick.before).past(fault.limit, fault.piece, layout[fault.piece].sigma_mm)
    return Ruling(decided_by(call, out))


def was_positioning(scene: Stoppage, rest: Settled) -> bool:
    """Whether it was a positioning flick. A taker who misses the dead ball simply tries again."""
    return was_flicked(scene.flick, rest) and not (scene.flick.team is scene.phase.team and was_aimed(rest))


def extra_positioning_flick(scene: Stoppage, rest: Settled) -> Ruling | None:
    """F24, F31, F53, S9: the first flick too many is put back. Players who go on have agreed to more."""
    if flicks_left(scene, scene.flick.team) != 0 or not was_positioning(scene, rest):
        return None
    ruling = put_back(scene, rest, scene.rules.set_ups[scene.phase.kind].rule, Reason.EXTRA_FLICK)
    return replace(ruling, ledger=replace(scene.ledger, moves=(*scene.ledger.moves, scene.flick.team)))


def ball_on_its_spot(scene: Stoppage) -> Position | None:
    """What distances are measured from: the ball once it is near its spot, and until then the spot."""
    ball, spot = scene.layout.get(BALL), scene.phase.at
    if spot is None or (ball and math.dist(ball.at, spot) <= 2 * ball.outline.long_mm):
        return ball
    return Position(spot, ball.outline if ball else Outline.circle(0))


def standing_off(
    figures: Mapping[Piece, Position], centre: Position | None, least_mm: float, rule: str
) -> Iterator[Misplaced]:
    """Each figure that is too near `centre`, and the place straight back from it where it may stand."""
    for piece, figure in figures.items():
        if centre and (short_mm := least_mm - figure.gap(centre).value) > BY_EYE_MM:
            bearing = math.atan2(figure.at.y - centre.at.y, figure.at.x - centre.at.x)
            back = Point(
                figure.at.x + short_mm * math.cos(bearing), figure.at.y + short_mm * math.sin(bearing)
            )
            yield Misplaced(rule, Reason.TOO_CLOSE, piece, back, back)


def too_many(scene: Stoppage, rule: str) -> Iterable[Misplaced]:
    """F1, R1: each figure too many. Too few is no offence, and may only mean that some were not seen."""
    # The taker is left out of the layout that is checked, but he counts.
    everyone = replace(scene, layout=scene.flick.before)
    for team in Team:
        allowed = scene.rules.figures + (team in scene.ledger.spare_keepers)
        for piece in list(everyone.figures(team))[allowed:]:
            yield Misplaced(rule, Reason.TOO_MANY_FIGURES, piece)


def _surely_missed(flick: Flick, rest: Settled) -> bool:
    nearest, stirred = rest.nearest_mm, ball_stirred(flick, rest)
    if nearest and surely_holds(nearest - WELL_WIDE_MM):
        return True
    if not rest.seen or (nearest is None and flick.piece not in rest.after):
        return False
    if stirred and not holds(stirred):
        return True
    if nearest:
        return surely_holds(nearest)
    return flick.moved_ball


def _show_path(flick: Flick, rest: Settled) -> Evidence:
    start = flick.before.get(flick.piece)
    return Evidence(rest.t, rest.after, Miss(flick.piece, start.at) if start else None)
