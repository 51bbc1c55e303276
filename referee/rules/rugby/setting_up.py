"""R1, R3, R41, R43: what comes before each restart."""

import math
from collections.abc import Iterable, Iterator

from referee.rules.calls import CallKind, Reason
from referee.rules.flick import ON_THE_SPOT_MM
from referee.rules.judging import Misplaced, SetUp
from referee.rules.margins import holds
from referee.rules.rugby import line_out, scrum
from referee.rules.rugby.measures import Stoppage
from referee.rules.set_ups import too_many
from referee.table.geometry import Point
from referee.table.pieces import BALL


def numbers(scene: Stoppage) -> Iterable[Misplaced]:
    return too_many(scene, "R1")


def kicked_from_its_place(scene: Stoppage) -> Iterator[Misplaced]:
    """R43: a penalty from the offence; a conversion from anywhere straight back from the touchdown."""
    ball, mark = scene.layout.get(BALL), scene.phase.at
    converting, end = scene.phase.kind is CallKind.CONVERSION, scene.end_attacked_by(scene.phase.team)
    if (
        ball is None
        or mark is None
        or (converting and holds(scene.pitch.goal_lines[end].cleared_by(ball, end)))
    ):
        return
    place = Point(ball.at.x, mark.y) if converting else mark
    if (off_mm := math.dist(ball.at, place)) > ON_THE_SPOT_MM:
        yield Misplaced("R43", Reason.OUT_OF_PLACE, BALL, place, off_mm)


SET_UPS = {
    CallKind.KICK_OFF: SetUp("R5", checks=(numbers,)),
    CallKind.SCRUM: SetUp("R18", checks=(scrum.front_rows,), first="three a side at the scrummer"),
    CallKind.PENALTY: SetUp(
        "R43", checks=(kicked_from_its_place,), first="posts on the goal line to kick at goal"
    ),
    CallKind.CONVERSION: SetUp("R43", checks=(kicked_from_its_place,), first="posts on the goal line"),
    CallKind.DROP_OUT: SetUp("R41", first="rearrange and set the wedge"),
}
UNION_SET_UPS = {
    **SET_UPS,
    CallKind.LINE_OUT: SetUp("R58", checks=(line_out.rows_apart,), first="two rows, two inches apart"),
    CallKind.MARK: SET_UPS[CallKind.DROP_OUT],
}
