"""R18-R21, H10: the scrum."""

import math
import statistics
from collections.abc import Iterator
from dataclasses import replace

from referee.events import Settled
from referee.rules.calls import CallKind, Reason
from referee.rules.engine.judging import Misplaced, Scene
from referee.rules.engine.phases import Holding, Restart, SetPiece
from referee.rules.engine.rulings import Ruling, ball_spot, either, holds
from referee.rules.inputs import Input
from referee.rules.rugby.measures import Rugby, Stoppage
from referee.table import Measured, Piece, Point, Position, RugbyPitch, Team

FRONT_ROW = 3
PUT_INS = 3
"""R21."""
PACK_MM = 90.0
"""A front row stands this near the middle of the scrummer, allowing for where the players set it by eye."""
ROW_MM, SHOULDER_MM = 40.0, 24.0
"""From the middle to a front row, and between its figures: the scrummer is about 75 by 50 mm."""
EMERGED_MM = 30.0
"""A ball nearer the middle than this is lying on the spot, or is still inside."""
NEUTRAL_RAD = math.radians(20)
"""The neutral exits face the touchlines, and an oval ball strays by a third of this from its line. Nothing
is assumed of the other four, which on a long scrummer may be close beside them."""
WANDER_MM = 4.0
"""How far an oval ball strays from the line of its exit."""


def middle(scene: Rugby, restart: Restart) -> Point | None:
    """The point between the front rows, once they are set. They may not be quite on the spot."""
    # Two a side may stand near by chance, so it takes all three unless hands were seen to set them.
    by_hand = sum(piece.team is not None for piece in scene.ledger.placed) >= len(Team)
    fewest = FRONT_ROW - 1 if by_hand or restart.failures or scene.flick.took(CallKind.SCRUM) else FRONT_ROW
    stood = replace(scene, layout=scene.flick.before)
    for near in filter(None, (restart.at, ball_spot(scene.flick.before))):
        rows = [list(_front_row(stood, team, near).values()) for team in Team]
        if all(len(row) >= fewest for row in rows):
            means = ([statistics.fmean(figure.at[axis] for figure in row) for row in rows] for axis in (0, 1))
            return Point(*map(statistics.fmean, means))
    return None


def front_rows(scene: Stoppage) -> Iterator[Misplaced]:
    """R18: three a side beside the scrummer."""
    spot = scene.phase.at or scene.ball_at
    for team in Team:
        row, x = _front_row(scene, team, spot), spot.x - scene.end_attacked_by(team) * ROW_MM
        places = [Point(x, spot.y + shoulder * SHOULDER_MM) for shoulder in (0, -1, 1)]
        places.sort(key=lambda at: -min((math.dist(at, figure.at) for figure in row.values()), default=0.0))
        others = {piece: figure for piece, figure in scene.figures(team).items() if piece not in row}
        nearest = sorted(others, key=lambda piece: math.dist(others[piece].at, spot))
        for piece, place in zip(nearest, places[: FRONT_ROW - len(row)], strict=False):
            yield Misplaced("R18", Reason.OUT_OF_PLACE, piece, place)


def emerges(scene: Scene[RugbyPitch, SetPiece], rest: Settled, neutral_counts: bool = False) -> Ruling | None:
    """R20, R21: the ball belongs to the side on which it comes out. Under H10 no exit is neutral."""
    restart, end = scene.phase.restart, ball_spot(rest.after)
    if restart.kind is not CallKind.SCRUM:
        return None
    centre = middle(scene, restart)
    if centre is None or end is None or math.dist(end, centre) < EMERGED_MM:
        return Ruling(phase=restart)
    along, across = end.x - centre.x, end.y - centre.y
    clear = Measured(abs(along) * math.cos(NEUTRAL_RAD) - abs(across) * math.sin(NEUTRAL_RAD), WANDER_MM)
    side = next(team for team in Team if scene.end_attacked_by(team) * along <= 0)
    sure = clear.sure or (neutral_counts and side is restart.team)

    def won(team: Team, rule: str) -> Ruling:
        call = scene.call(CallKind.POSSESSION, team, rule, Reason.SCRUM_WON, end)
        return Ruling(replace(call, sure=sure), Holding(team))

    again = _again(scene, restart, "R21", Reason.NEUTRAL_EXIT, sure)
    neutral = won(restart.team, "H10") if neutral_counts else again
    return either(holds(clear), won(side, "R20"), neutral)


def appeal_put_in(scene: Rugby, said: Input) -> Ruling | None:
    """R19: a ball dropped from too low is a failed put-in."""
    put_in = scene.last_play
    if put_in is None or put_in.takes is None or not put_in.took(CallKind.SCRUM):
        return None
    return _again(scene, put_in.takes, "R19", Reason.BAD_PUT_IN, sure=True)


def _front_row(scene: Rugby, team: Team, near: Point) -> dict[Piece, Position]:
    nearest = sorted(scene.figures(team).items(), key=lambda item: math.dist(item[1].at, near))[:FRONT_ROW]
    return {piece: figure for piece, figure in nearest if math.dist(figure.at, near) <= PACK_MM}


def _again(scene: Rugby, scrum: Restart, rule: str, reason: Reason, sure: bool) -> Ruling:
    again = scrum.failed(PUT_INS)
    return Ruling(replace(scene.call(CallKind.SCRUM, again.team, rule, reason, again.at), sure=sure), again)
