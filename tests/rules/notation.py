"""A short way to stage incidents.

    football(h9=(-30, 0), a4=(100, 0)).flick("h9", "ball", "ball>a4", ball=(80, 10))

Figures are named h… (home, playing towards +x) or a… (away); hk and ak are the keepers. After the flicked
figure come its touches in order: "ball" or "a4" is something that it hits, "ball>a4" is the ball hitting a4,
and a trailing "?" means thin evidence. Keywords say where pieces stop. Bases and balls are 20 mm across,
and every position is good to 0.5 mm.

A flick that the camera is unsure of has a probability, its best explanation and the runner-up:

    football().either(0.7, flick("h9", "ball", "ball>a4"), flick("h9", "ball"))
"""

import copy
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from operator import methodcaller
from typing import Self

from referee.events import AtPosts, Crossing, Doubt, Placed, Settled, Struck, Tick, Touch
from referee.match.umpire import Umpire
from referee.rules import (
    Call,
    CallKind,
    Happening,
    Input,
    InputKind,
    Level,
    RuleSet,
    State,
    begin,
    in_words,
    prompt,
    rule_set,
)
from referee.rules.engine.phases import Restart
from referee.table.geometry import Axis, Measured, Point, Side
from referee.table.markings import Pitch
from referee.table.pieces import BALL, Layout, Outline, Piece, Position, Team
from tests.rules.pitches import football_pitch, rugby_pitch

NAMES = {Team.HOME: "red", Team.AWAY: "blue"}
SIGMA_MM = 0.5
ON_THE_CLOTH = Measured(0.0)
Spot = tuple[float, float]
Explanation = Callable[["Match"], object]

flick, place = partial(methodcaller, "flick"), partial(methodcaller, "place")


def nothing(match: "Match") -> None:
    """The explanation in which nothing happened."""


def piece(name: str) -> Piece:
    if name == "ball":
        return BALL
    return Piece(name, Team.HOME if name[0] == "h" else Team.AWAY, keeper=name[1] == "k")


def brief(call: Call) -> str:
    return " ".join(filter(None, (call.rule, call.kind, call.team))) + "?" * (not call.sure)


@dataclass
class UnderWay:
    number: int
    name: str


class Match:
    def __init__(self, rules: RuleSet, pitch: Pitch, start: str, spots: dict) -> None:
        self.umpire = Umpire(begin(rules, pitch, start))
        self.t = 0.0
        self.layout: Layout = {}
        self.made: list[Call] = []
        """What has been announced."""
        self.flicks: list[UnderWay] = []
        self.move(**{"ball": (0, 0), **spots})

    @property
    def state(self) -> State:
        return self.umpire.state

    @property
    def calls(self) -> list[str]:
        """Every call announced so far, such as "F24 throw_in away", with a "?" if it is unsure."""
        return [brief(call) for call in self.made]

    @property
    def standing(self) -> list[str]:
        """The calls that count, after any overruling."""
        return [brief(decision.call) for decision in self.umpire.log.standing]

    @property
    def prompt(self) -> str:
        return prompt(self.state, NAMES).words

    @property
    def places(self) -> dict[str, Spot]:
        """Where the prompt wants pieces put, to the millimetre."""
        places = prompt(self.state, NAMES).places
        return {place.piece.name: (round(place.at.x), round(place.at.y)) for place in places}

    @property
    def last(self) -> Call:
        return self.made[-1]

    @property
    def words(self) -> str:
        return in_words(self.last, NAMES, self.state.rules.terms)

    @property
    def phase(self) -> str:
        """Where the match stands, such as "Holding home" or, at a restart, "throw_in away"."""
        phase = self.state.phase
        return f"{phase.kind if isinstance(phase, Restart) else type(phase).__name__} {phase.team}"

    def flick(
        self,
        name: str,
        *touches: str,
        pause_s: float = 2.0,
        nearest_mm: float | None = None,
        seen: bool = True,
        flew: bool = False,
        height: Measured = ON_THE_CLOTH,
        **stops: Spot | None,
    ) -> Self:
        """A whole flick. The ball goes straight to where it stops, over any boundary on the way."""
        start, end = self.layout.get(BALL), stops.get("ball")
        bearing = math.atan2(end[1] - start.at.y, end[0] - start.at.x) if start and end else 0.0
        self.strike(name, pause_s)
        for touch in touches:
            self.touch(touch, sent_rad=bearing)
        if end:
            self.roll(end, height)
        return self.settle(nearest_mm=nearest_mm, seen=seen, flew=flew, **stops)

    def strike(self, name: str, pause_s: float = 2.0) -> Self:
        self.flicks.append(UnderWay(len(self.flicks), name))
        return self.send(Struck(self.wait(pause_s), self.flicks[-1].number, piece(name), self.layout))

    def touch(
        self,
        what: str,
        of: str | None = None,
        after_s: float = 0.05,
        sent_rad: float = 0.0,
        moving: bool = False,
    ) -> Self:
        """A touch in the latest flick, or the latest `of` that figure. It is where the piece hit stands."""
        flick = self._flick(of)
        mover, _, other = what.rstrip("?").rpartition(">")
        hit = self.layout.get(piece(other))
        touch = Touch(
            self.wait(after_s),
            flick.number,
            piece(mover or flick.name),
            piece(other),
            hit.at if hit else Point(0, 0),
            self.layout,
            Measured(sent_rad, 0.05),
            sigma_s=0.005,
            other_was_moving=moving,
            sure=not what.endswith("?"),
        )
        return self.send(touch)

    def roll(self, to: Spot, height: Measured = ON_THE_CLOTH, of: str | None = None) -> Self:
        ball, pitch = self.move(ball=to).layout[BALL], self.state.pitch
        for axis, lines in ((Axis.X, pitch.end_lines), (Axis.Y, pitch.touchlines)):
            side = Side.of(to[axis])
            margin = lines[side].cleared_by(ball, side)
            if margin.value > 0 or not margin.sure:
                self.send(Crossing(self.wait(0.1), self._flick(of).number, axis, side, ball, margin, height))
        return self

    def at_posts(self, inside_mm: float, above_mm: float, end: Side = Side.PLUS) -> Self:
        """Width is known to 1 mm and height to 5 mm."""
        at, margins = Point(end * 495, 45 - inside_mm), (Measured(inside_mm, 1), Measured(above_mm, 5))
        return self.send(AtPosts(self.wait(0.2), self.flicks[-1].number, end, at, *margins))

    def settle(
        self,
        of: str | None = None,
        nearest_mm: float | None = None,
        seen: bool = True,
        flew: bool = False,
        **stops: Spot | None,
    ) -> Self:
        nearest = None if nearest_mm is None else Measured(nearest_mm, 1.0)
        layout = self.move(**stops).layout
        return self.send(Settled(self.wait(0.3), self._flick(of).number, layout, nearest, seen, flew))

    def place(self, **spots: Spot) -> Self:
        for name, spot in spots.items():
            self.send(Placed(self.wait(1.0), piece(name), self.move(**{name: spot}).layout))
        return self

    def either(self, probability: float, best: Explanation, runner_up: Explanation) -> Self:
        """A doubt, and then the events of its best explanation."""
        (other, _), (events, after) = self._imagine(runner_up), self._imagine(best)
        number = next((each.flick for each in (*events, *other) if hasattr(each, "flick")), len(self.flicks))
        start_t = min(each.t for each in (*events, *other))
        self.t, self.layout = max(each.t for each in (*events, *other)), after.layout
        self.flicks = after.flicks + [UnderWay(number, "")] * (number == len(after.flicks))
        for event in (Doubt(start_t, number, probability, len(events), tuple(other)), *events):
            self.send(event)
        return self

    def _imagine(self, explanation: Explanation) -> tuple[list, Self]:
        events, twin = [], copy.copy(self)
        twin.flicks, twin.send = list(self.flicks), lambda event: events.append(event) or twin
        explanation(twin)
        return events, twin

    def end(self) -> Self:
        """The recording runs out."""
        self.made += [decision.call for decision in self.umpire.finish(self.t) if not decision.silent]
        return self

    def say(self, kind: str, team: str | None = None, **details) -> Self:
        """An input, such as say("passing", "home") or say("award", "away", award="corner")."""
        return self.send(self.input(kind, team, **details))

    def input(self, kind: str, team: str | None = None, **details) -> Input:
        if "award" in details:
            details["award"] = CallKind(details["award"])
        if "at" in details:
            details["at"] = Point(*details["at"])
        return Input(self.wait(0.01), InputKind(kind), Team(team) if team else None, **details)

    def say_passing(self, team: Team = Team.HOME) -> Self:
        return self.say("passing", team)

    def tick(self, seconds: float) -> Self:
        """Time passes."""
        return self.send(Tick(self.wait(seconds)))

    def forget(self) -> Self:
        """Leave the calls so far out of `calls`."""
        self.made.clear()
        return self

    def move(self, **spots: Spot | None) -> Self:
        """Shift pieces with no event. A piece moved to None has not been found."""
        layout = {each: at for each, at in self.layout.items() if each.name not in spots}
        for name, spot in spots.items():
            if spot:
                layout[piece(name)] = Position(Point(*spot), Outline.circle(20), SIGMA_MM)
        self.layout = layout
        return self

    def wait(self, seconds: float) -> float:
        self.t += seconds
        return self.t

    def send(self, happening: Happening) -> Self:
        self.made += [
            decision.call for decision in self.umpire.take(happening, self.t) if not decision.silent
        ]
        return self

    def _flick(self, name: str | None) -> UnderWay:
        return next(flick for flick in reversed(self.flicks) if name in (None, flick.name))


def football(
    start: str = "play:home",
    options: Sequence[str] = (),
    rules: str = "football",
    level: str = "standard",
    settings: dict | None = None,
    **spots: Spot | None,
) -> Match:
    usual = {"h9": (-30, 0), "h7": (-60, 100), "a4": (100, 50), "a5": (150, -100)}
    return Match(
        rule_set(rules, options, Level(level), settings), football_pitch(), start, {**usual, **spots}
    )


def rugby(
    start: str = "play:home",
    rules: str = "rugby-union",
    options: Sequence[str] = (),
    level: str = "standard",
    settings: dict | None = None,
    **spots: Spot | None,
) -> Match:
    usual = {"h9": (-30, 0), "h10": (-120, 100), "a4": (100, 50), "a5": (150, -100)}
    return Match(rule_set(rules, options, Level(level), settings), rugby_pitch(), start, {**usual, **spots})
