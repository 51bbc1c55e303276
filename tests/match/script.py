"""A seeded stream of football, with the players overruling now and then."""

import itertools
import math
import random
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from referee.events import Crossing, Settled, Struck, Tick, Touch
from referee.match.corrections import rejudge
from referee.match.scoresheet import Heading
from referee.match.umpire import Umpire
from referee.rules import CallKind, Choices, Happening, Input, InputKind, begin
from referee.store.transcript import Transcript
from referee.table.file import table_content
from referee.table.geometry import Axis, Measured, Point, Side
from referee.table.pieces import BALL, Outline, Piece, Position, Team
from tests.scenery import plain_table

NAMES = {Team.HOME: "red", Team.AWAY: "blue"}
FOOTBALL = Choices("football")
SAID = (InputKind.UNDO, InputKind.OTHER_TEAM, InputKind.PLAY_ON, InputKind.AWARD)


@cache
def _table_file() -> bytes:
    return table_content(plain_table())


def new_heading(choices: Choices = FOOTBALL) -> Heading:
    return Heading(_table_file(), choices, "kick_off:home", NAMES)


def new_transcript(choices: Choices = FOOTBALL) -> Transcript:
    return Transcript.begin(new_heading(choices))


def rejudged(history, choices):
    """The new transcript, and how many overrules were left out."""
    transcript = Transcript.begin(replace(history.heading, choices=choices))
    return transcript, rejudge(history, transcript.umpire)


def new_umpire(transcript: Transcript, writer=None) -> Umpire:
    return Umpire(begin(transcript.rules, plain_table().pitch), writer=writer or transcript)


def stream(seed: int, from_t: float = 0.0, a_side: int = 11) -> Iterator[Happening]:
    """It opens with a kick-off, and never ends. A flick comes every two seconds."""
    dice = random.Random(seed)

    def somewhere() -> Position:
        at = Point(dice.uniform(-550, 550), dice.uniform(-350, 350))
        return Position(at, Outline.circle(20.0), dice.uniform(0.2, 0.6))

    figures = [Piece(f"{team}-{number}", team) for team in Team for number in range(a_side)]
    layout = {piece: somewhere() for piece in (BALL, *figures)}
    if not from_t:
        halves = {Team.HOME: -1, Team.AWAY: 1, None: 0}
        layout = {
            piece: replace(at, at=Point(halves[piece.team] * abs(at.at.x), at.at.y * (piece != BALL)))
            for piece, at in layout.items()
        }
    for flick in itertools.count():
        t, figure = from_t + 2 * flick + dice.uniform(0.1, 0.3), dice.choice(figures)
        yield Struck(t, flick, figure, layout)
        if dice.random() < 0.7 or flick == 0:
            layout = {**layout, figure: somewhere()}
            sent = Measured(dice.uniform(-math.pi, math.pi), 0.05)
            yield Touch(t + 0.1, flick, figure, BALL, layout[BALL].at, layout, sent)
            layout = {**layout, BALL: somewhere()}
            if dice.random() < 0.1:
                out = Position(Point(layout[BALL].at.x, 412.0), Outline.circle(20.0), 0.5)
                yield Crossing(t + 0.3, flick, Axis.Y, Side.PLUS, out, Measured(dice.uniform(0, 9), 1.0))
        layout = {**layout, figure: somewhere()}
        yield Settled(t + 0.6, flick, layout)
        if dice.random() < 0.15:
            kind = dice.choice(SAID)
            award = CallKind.GOAL if kind is InputKind.AWARD else None
            yield Input(t + 0.8, kind, dice.choice(list(Team)), award=award)
        yield Tick(t + 1.6)


def play(umpire: Umpire, happenings, count: int) -> list:
    """The decisions that the next `count` happenings draw."""
    return [
        decision
        for happening in itertools.islice(happenings, count)
        for decision in umpire.take(happening, happening.t + 0.12)
    ]
