"""R9-R10, R15, R26, R38, R42, R45: what a side says before a flick, and what it may claim after one."""

from dataclasses import replace

from referee.play.events import Placed
from referee.rules.calls import CallKind, Reason
from referee.rules.flick import partner
from referee.rules.inputs import Input, InputKind
from referee.rules.ledger import Declaration
from referee.rules.phases import Carrying, Holding, Interval, Restart, awaits
from referee.rules.rugby.measures import Rugby, Run, Stoppage, is_lofted
from referee.rules.rulings import Ruling, award
from referee.table.pieces import BALL, TWO_INCHES_MM, Layout, Piece

BESIDE_MM = 25.0
"""A passer is set within an inch of the ball. One set back onside (R17) is over two inches from it."""
_KICKED_RESTARTS = (CallKind.PENALTY, CallKind.DROP_OUT, CallKind.MARK)


def declared_by_word(scene: Rugby, said: Input) -> Ruling | None:
    """A side that says what it will do with the ball has it, whatever the referee had thought."""
    phase, team, ledger = scene.phase, scene.flick.team, scene.declare(said)
    if isinstance(phase, Interval) or awaits(phase, CallKind.KICK_OFF, CallKind.CONVERSION):
        return None
    if phase.team is not team:
        return Ruling(phase=None if scene.busy else Holding(team), ledger=ledger)
    if isinstance(phase, Carrying):
        return Ruling(phase=Holding(team, phase.carrier), ledger=ledger.expecting({BALL: None}))
    kicks_it = said.kind is InputKind.KICKING and awaits(phase, *_KICKED_RESTARTS)
    return Ruling(
        phase=None if scene.busy or kicks_it or isinstance(phase, Holding) else Holding(team), ledger=ledger
    )


def declared_by_placing(scene: Run, placed: Placed) -> Ruling | None:
    """R9: setting a figure beside the ball declares a pass too. Moving it away again takes that back."""
    piece, team, declaration = placed.piece, scene.phase.team, scene.ledger.declaration
    if piece.team is not team or (declaration and declaration.passer is None):
        return None
    if _is_beside_the_ball(piece, placed.after):
        declaration = Declaration(placed.t, InputKind.PASSING, team, piece)
    elif declaration and declaration.passer == piece:
        declaration = None
    return Ruling(ledger=replace(scene.ledger, declaration=declaration))


def declared_at_scrum(scene: Stoppage, placed: Placed) -> Ruling | None:
    """R20: either side may have won the ball unseen. Only the last piece set down counts, if it is alone."""
    piece, team = placed.piece, placed.piece.team
    if scene.phase.kind is not CallKind.SCRUM:
        return None
    declaration = None
    if team and [
        each for each in placed.after if each.team is not team and _is_beside_the_ball(each, placed.after)
    ] == [BALL]:
        beside = _is_beside_the_ball(piece, placed.after)
        declaration = (
            Declaration(placed.t, InputKind.PASSING, team, piece, placed.after[BALL].at) if beside else None
        )
    return Ruling(ledger=replace(scene.ledger, declaration=declaration))


def _is_beside_the_ball(piece: Piece, layout: Layout) -> bool:
    return piece in layout and BALL in layout and layout[piece].gap(layout[BALL]).value <= BESIDE_MM


def passer_not_nearest(scene: Run, placed: Placed) -> Ruling | None:
    """R10: it is the side's nearest figure that is set beside the ball."""
    stood = replace(scene, layout=scene.flick.before)
    figures, ball = stood.figures(scene.phase.team), stood.layout.get(BALL)
    if ball is None or placed.piece not in figures or not _is_beside_the_ball(placed.piece, placed.after):
        return None
    further = figures[placed.piece].gap(ball).value - min(
        figure.gap(ball).value for figure in figures.values()
    )
    return (
        scene.advise("R10", Reason.NOT_NEAREST, figures[placed.piece].at) if further > BESIDE_MM / 5 else None
    )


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
    if (
        not (kick and ball and is_lofted(scene, kick))
        or kick.team is team
        or isinstance(scene.phase, Restart | Interval)
    ):
        return None
    hit = (partner(touch, BALL) for touch in kick.ball_touches)
    catchers = (scene.layout[piece] for piece in hit if piece.team is team and piece in scene.layout)
    # The players have claimed it, so they have the benefit of any doubt.
    if not any((over := figure.gap(ball) - TWO_INCHES_MM).value <= 0 or not over.sure for figure in catchers):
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
