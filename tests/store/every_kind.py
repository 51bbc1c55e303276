"""What format-1.db and format-2.db hold: every kind of happening and of evidence, with every field in use.

Each was written once, from these. Never write one again: it stands for the records that players have kept.
"""

import math
from dataclasses import replace
from datetime import datetime

from referee.events import AtPosts, Crossing, Doubt, Placed, Settled, Struck, Tick, Touch, ViewBack, ViewLost
from referee.match.ports import Decision
from referee.rules import (
    BallAndLine,
    Call,
    CallKind,
    Choices,
    ContactPoint,
    Ended,
    Evidence,
    FlightPath,
    Gap,
    Input,
    InputKind,
    Landmark,
    Level,
    LineAcross,
    Measurement,
    Miss,
    Reason,
    Reopened,
    RulingId,
    Score,
)
from referee.table.blindness import Blindness
from referee.table.geometry import Axis, Measured, Point, Side
from referee.table.markings import Line
from referee.table.pieces import BALL, Outline, Piece, Position, Team

CHOICES = Choices("football", ("strict-offside",), Level.STRICT, {"half_minutes": 7.5})
NINE, KEEPER = Piece("home-9", Team.HOME), Piece("away-1", Team.AWAY, keeper=True)
SPOT = Point(0.1 + 0.2, -1e-17)
OVAL = Position(SPOT, Outline(22.0, 14.0), 0.27, math.pi / 3)
BEFORE = {NINE: Position(Point(-30.0, 1 / 3), Outline.circle(18.0), 0.25), BALL: OVAL}
AFTER = {KEEPER: Position(Point(590.0, 0.0), Outline.circle(18.0)), **BEFORE}

HAPPENINGS = [
    Tick(0.0),
    Struck(1.0, 1, NINE, BEFORE),
    Touch(1.1, 1, NINE, BALL, SPOT, BEFORE, Measured(0.7, 0.05), 0.005, other_was_moving=True, sure=False),
    AtPosts(1.2, 1, Side.MINUS, SPOT, Measured(12.5, 1.0), Measured(-3.0, math.inf)),
    Crossing(1.3, 1, Axis.Y, Side.PLUS, OVAL, Measured(6.36, 0.4), Measured(2.0, 5.0)),
    Settled(1.9, 1, AFTER, Measured(4.0, 1.0), seen=False, flew=True),
    Placed(3.0, BALL, AFTER),
    ViewLost(4.0, Blindness.COVERED),
    ViewBack(5.0, {}, ball_moved=True),
    Input(6.0, InputKind.AWARD, Team.AWAY, 1, CallKind.FREE_KICK, SPOT, False, 0, 450.0, 2, "F39"),
    Input(7.0, InputKind.UNDO),
    Reopened(8.0),
]
FORMAT_2_HAPPENINGS = [Doubt(0.0, 0, 0.75, 0, tuple(HAPPENINGS[1:7])), Ended(0.0), *HAPPENINGS]
_MARKS = [
    None,
    Gap(NINE, 50.8),
    BallAndLine(Line(Axis.Y, 398.5, (-600.0, 600.0), 2.5, 0.1, (0.0, 0.75, -0.5))),
    LineAcross(-35.0, NINE),
    ContactPoint(SPOT, (NINE, KEEPER)),
    Miss(NINE, SPOT),
    FlightPath(SPOT, Point(500.0, 20.0)),
]
_CALLS = [
    *(Call(t=1.1, kind=CallKind.CORNER, team=Team.HOME, evidence=Evidence(1.0, BEFORE, m)) for m in _MARKS),
    Call(
        t=1.1,
        kind=CallKind.FREE_KICK,
        evidence=Evidence(1.1, AFTER),
        team=Team.AWAY,
        sure=False,
        rule="F34",
        reason=Reason.FOUL,
        at=SPOT,
        margin_mm=math.inf,
        gap_mm=54.25,
        direct=False,
        points=0,
        amends=RulingId(1.1, None, CallKind.CORNER),
    ),
]
DECISIONS = [
    Decision(call, 8.25, number, withdraws=(1, 2) if number == 8 else (), silent=number == 8)
    for number, call in enumerate(_CALLS, 1)
]
"""All are stored against the last happening. No rules would make them."""

# What format 3 added.
FILING = {"began": datetime(2026, 12, 31, 19, 30), "filed_s": 1.5, "chosen_s": 2.5, "identity": "c0ffee"}
FORMAT_3_HAPPENINGS = [
    replace(HAPPENINGS[9], t=0.0, kind=InputKind.MISSED_SCORE, score=(3, 2), when_s=0.5, overheard=True),
    *FORMAT_2_HAPPENINGS,
]
MEASUREMENT = Measurement(
    Measured(54.25, 0.4), NINE, (Landmark.FIGURE, Landmark.BALL), (SPOT, Point(54.55, 0.0))
)
_MEASURED_CALL = replace(_CALLS[-1], evidence=Evidence(1.1, AFTER, _MARKS[1], MEASUREMENT))
FORMAT_3_DECISIONS = [*DECISIONS[:-1], replace(DECISIONS[-1], call=_MEASURED_CALL, swing=Score(2, -1))]
