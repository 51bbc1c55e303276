"""R9-R10, R15, R26, R38, R42, R45: what a side says before a flick, and what it may claim after one."""

import math
from dataclasses import replace

from referee.events import Placed
from referee.rules.calls import CallKind, Reason
from referee.rules.engine.flick import Declaration, partner
from referee.rules.engine.phases import Carrying, Holding, Interval, Restart, awaits
from referee.rules.engine.rulings import Ruling, award, surely_fails
from referee.rules.engine.shared_judges import BY_EYE_MM
from referee.rules.inputs import Input, InputKind
from referee.rules.rugby.measures import (
    KICKED_RESTARTS,
    Rugby,
    Run,
    Stoppage,
    ball_gap_mm,
    is_a_guess,
    is_lofted,
)
from referee.table import BALL, TWO_INCHES_MM, Layout, Piece, Position

BESIDE_MM = 25.0
"""A passer is set within an inch of the ball. One set back onside (R17) is over two inches from it."""
BEHIND_MM = 10.0
"""A figure half a base behind the ball can only send it forward, so it was not set there to pass."""
STOOD_UP_MM = 15.0
"""A fallen figure is set on its base again within this of where it lay."""
_TAKEN_BY = {
    InputKind.PASSING: (CallKind.MUST_PASS,),
    InputKind.KICKING: KICKED_RESTARTS,
    InputKind.DROP_KICK: KICKED_RESTARTS,
}
"""The restarts that each declaration announces. Any other means that the side is playing on."""


def declared_by_word(scene: Rugby, said: Input) -> Ruling | None:
    """R9, R26, R38, R42: a side that says what it will do has the ball, whatever the referee thought."""
    phase, team, ledger = scene.phase, scene.flick.team, scene.declare(said)
    if isinstance(phase, Interval) or awaits(phase, CallKind.KICK_OFF, CallKind.CONVERSION):
        return None
    if isinstance(phase, Carrying) and phase.team is team:
        # H13: the ball comes back for a pass or a kick. A hand-off has none to reach.
        brought_back = Ruling(phase=Holding(team, phase.carrier), ledger=ledger.expecting({BALL: None}))
        return None if said.kind is InputKind.HANDING_OFF else brought_back
    expected = phase.team is team and (
        isinstance(phase, Holding) or awaits(phase, *_TAKEN_BY.get(said.kind, ()))
    )
    return Ruling(phase=None if expected or scene.busy else Holding(team), ledger=ledger)


def declared_by_placing(scene: Run, placed: Placed) -> Ruling | None:
    """R9: setting a figure beside the ball declares a pass too. Moving it away again takes that back."""
    team, declaration = scene.phase.team, scene.ledger.declaration
    if declaration and declaration.passer is None:
        return None
    if (play := scene.last_play) and placed.t < play.t:
        # Late news shows the pieces as they stood for a play that has since been made.
        return None
    # The hand may be put down to the wrong figure, and news of it may come after the flick.
    sliding = {flick.piece for flick in scene.earlier if flick.under_way}
    figures = (piece for piece in scene.figures(team) if piece not in sliding)
    if passer := next((piece for piece in figures if _is_set_beside_the_ball(scene, piece, placed)), None):
        declaration = Declaration(placed.t, InputKind.PASSING, team, passer)
    elif declaration and declaration.passer and not _is_beside_the_ball(declaration.passer, placed.after):
        declaration = None
    return Ruling(ledger=replace(scene.ledger, declaration=declaration))


def declared_at_scrum(scene: Stoppage, placed: Placed) -> Ruling | None:
    """R20: either side may have won the ball unseen. Only the last piece set down counts, if it is alone."""
    if scene.phase.kind is not CallKind.SCRUM:
        return None
    piece, team, declaration = placed.piece, placed.piece.team, None
    sides = {each.team for each in placed.after if each.team and _is_beside_the_ball(each, placed.after)}
    if team and sides == {team} and _is_beside_the_ball(piece, placed.after):
        declaration = Declaration(placed.t, InputKind.PASSING, team, piece, placed.after[BALL].at)
    return Ruling(ledger=replace(scene.ledger, declaration=declaration))


def was_set_to_pass(scene: Rugby) -> bool:
    """R9: whether the flicked figure had been set beside the ball. The hand is not always seen in time."""
    flick, ledger = scene.flick, scene.ledger
    if (
        flick.piece == BALL
        or flick.piece in ledger.to_put_back
        or not _is_beside_the_ball(flick.piece, flick.before)
    ):
        return False
    by_hand = flick.piece in ledger.placed or _is_moved(flick.stood, flick.before[flick.piece])
    by_hand = by_hand or _has_come_up(scene)
    return by_hand and not _is_behind_the_ball(scene, flick.piece, flick.before)


def passer_not_nearest(scene: Run, placed: Placed) -> Ruling | None:
    """R10: it is the side's nearest figure that is set beside the ball."""
    stood = replace(scene, layout=scene.flick.before)
    figures, ball = stood.figures(scene.phase.team), stood.layout.get(BALL)
    if (
        ball is None
        or placed.piece not in figures
        or not _is_set_beside_the_ball(scene, placed.piece, placed)
    ):
        return None
    gaps_mm = {piece: figure.gap(ball).value for piece, figure in figures.items()}
    if gaps_mm[placed.piece] <= min(gaps_mm.values()) + BY_EYE_MM:
        return None
    return scene.advise("R10", Reason.NOT_NEAREST, figures[placed.piece].at)


def advantage(scene: Rugby, said: Input) -> Ruling | None:
    """R15: after a knock-on, the ball where it lies in place of the scrum."""
    phase = scene.phase
    if not (isinstance(phase, Restart) and isinstance(phase.instead, Holding) and phase.team is said.team):
        return None
    return Ruling(
        scene.call(CallKind.POSSESSION, phase.team, "R15", Reason.ADVANTAGE, scene.ball_at), phase.instead
    )


def mark(scene: Rugby, said: Input) -> Ruling | None:
    """R45: the opponents' wedge or kicker has sent the ball against a figure, and it has stopped close."""
    kick, team, ball = scene.last_play, scene.flick.team, scene.layout.get(BALL)
    if kick is None or ball is None or isinstance(scene.phase, Restart | Interval):
        return None
    if kick.team is team or not is_lofted(scene, kick):
        return None
    hit = (partner(touch, BALL) for touch in kick.ball_touches)
    catchers = (scene.layout[piece] for piece in hit if piece.team is team and piece in scene.layout)
    # The players have claimed it, so they have the benefit of any doubt.
    if all(surely_fails(-figure.gap(ball) + TWO_INCHES_MM) for figure in catchers):
        return None
    return award(scene.call(CallKind.MARK, team, "R45", Reason.CAUGHT, ball.at))


def appeal_to_put_back(scene: Rugby, said: Input, rule: str, reason: Reason) -> Ruling | None:
    """R4, R41: the opponents' last flick is played again."""
    flick = scene.last_flick_by(scene.flick.team.opponents)
    if flick is None or (reason is Reason.WEDGE_MISUSED and not is_lofted(scene, flick)):
        return None
    phase = flick.found or scene.phase
    call = scene.call(CallKind.BACK, phase.team, rule, reason, flick.disturbed[flick.piece])
    return Ruling(call, phase, scene.ledger.expecting(flick.disturbed), stops_play=True)


def _is_set_beside_the_ball(scene: Rugby, piece: Piece, placed: Placed) -> bool:
    """Whether it has been set down to pass. Standing a runner up behind the ball is not that."""
    if piece in scene.ledger.to_put_back or not _is_beside_the_ball(piece, placed.after):
        return False
    stood, abreast = scene.flick.before.get(piece), not _is_behind_the_ball(scene, piece, placed.after)
    moved = _is_moved(stood, placed.after[piece])
    if is_a_guess(placed.after[piece]) and not abreast:
        return False
    return (moved or abreast or stood is None) if piece == placed.piece else (moved and abreast)


def _has_come_up(scene: Rugby) -> bool:
    """Whether the runner is nearer the ball than his last flick left him. Putting back can hide that move."""
    run, flick = scene.phase, scene.flick
    if not isinstance(run, Holding) or run.runner != flick.piece or run.gap_mm is None:
        return False
    return run.gap_mm.value - ball_gap_mm(flick.piece, flick.before) > STOOD_UP_MM


def _is_moved(stood: Position | None, stands: Position) -> bool:
    return stood is not None and math.dist(stood.at, stands.at) > STOOD_UP_MM


def _is_beside_the_ball(piece: Piece, layout: Layout) -> bool:
    return ball_gap_mm(piece, layout) <= BESIDE_MM


def _is_behind_the_ball(scene: Rugby, piece: Piece, layout: Layout) -> bool:
    forward = scene.end_attacked_by(piece.team or scene.phase.team)
    return forward * (layout[BALL].at.x - layout[piece].at.x) > BEHIND_MM
