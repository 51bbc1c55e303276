"""Rugby's set pieces and kicks at goal, by the R clauses."""

from abc import abstractmethod
from dataclasses import replace
from functools import partial
from random import Random
from typing import NamedTuple

from benchmarks.by_the_book.cloth import MARGIN_MM, NoRoomError, TimeUpError, glance, require, unit
from benchmarks.by_the_book.pitches import (
    BASE_MM,
    DEAD_BALL_MM,
    RUGBY_PITCH,
    TEN_YARDS_MM,
    TOUCHLINE_MM,
    TRY_LINE_MM,
    TWENTY_FIVE_MM,
    UPRIGHT_MM,
)
from benchmarks.by_the_book.players import Players, Turn
from referee.rules import CallKind
from referee.table import BALL, TWO_INCHES_MM, Piece, Team


class Code(NamedTuple):
    """What differs between the codes (R1, R62)."""

    side: int
    forwards: int
    try_points: int
    drop_goal_points: int


CODES = {
    "rugby-union": Code(15, 8, 5, 3),
    "rugby-league": Code(13, 6, 4, 1),
    "rugby-sevens": Code(7, 3, 5, 3),
}
CONVERSION_POINTS = 2
_PACK = (62 + 0j, 62 - 23j, 62 + 23j, 83 - 12j, 83 + 12j, 104 + 0j, 104 - 23j, 104 + 23j)
"""Where forwards stand, back from the middle of the scrummer and across (R18)."""
_LOFT_MM = 60.0
_TO_END_PLAY_S = 16.0
"""Time enough to gather the ball and put it out."""


class RugbyRestarts(Players):
    """The part of a rugby player that knows the set pieces."""

    def __init__(self, rules: str, rng: Random) -> None:
        self.code = CODES[rules]
        super().__init__(rules, RUGBY_PITCH, rng, self.code.side)

    @abstractmethod
    def open_play(self, turn: Turn) -> Turn:
        """Makes the next play at a live ball."""

    def step(self, turn: Turn) -> Turn:
        """The book does not say whether time stops a live ball, so the players have it dead by then."""
        if turn.stage in (CallKind.POSSESSION, CallKind.LOOSE_BALL):
            try:
                return self.open_play(turn)
            except TimeUpError:
                raise NoRoomError from None
        if self.is_nearly_time() and turn.stage is not CallKind.CONVERSION:
            raise TimeUpError
        return {
            CallKind.KICK_OFF: self._kick_off,
            CallKind.SCRUM: self._scrum,
            CallKind.LINE_OUT: self._line_out,
            CallKind.DROP_OUT: self._drop_out,
            CallKind.CONVERSION: self._conversion,
        }[turn.stage](turn)

    def is_nearly_time(self) -> bool:
        return self.cloth.t > self.cloth.whistle_t - _TO_END_PLAY_S

    def line_up(self, kicking: Team) -> None:
        is_ball_first = self.chance(0.5)
        if is_ball_first:
            self.set_down(BALL, 0j, "line-up")
        self._spread(kicking, self.figures[kicking], 0j, 35, "line-up")
        self._spread(kicking.opponents, self.figures[kicking.opponents], 0j, TEN_YARDS_MM + 25, "line-up")
        self.set_down(BALL, 0j, "line-up")

    def practise(self, team: Team) -> None:
        spot = complex(self.way[team] * self.rng.uniform(230, 380), self.rng.uniform(-150, 150))
        self.cloth.place(BALL, spot, "warm-up")
        self.kick_at_goal(team, BALL, "warm-up shot", None)

    def kick_at_goal(self, team: Team, kicker: Piece, incident: str, player: Team | None) -> bool:
        """R44: lofts the ball at the posts and over the dead-ball line. Says whether it was a goal."""
        cloth, start, luck = self.cloth, self.cloth.ball, self.rng.random()
        across_mm = self.rng.uniform(0, UPRIGHT_MM - 13) if luck < 0.8 else self.rng.uniform(50, 110)
        above_mm = -self.rng.uniform(18, 28) if luck < 0.1 else self.rng.uniform(20, 80)
        at = complex(self.way[team] * (TRY_LINE_MM - 1), self.sign() * across_mm)
        to = start + (at - start) * (self.way[team] * (DEAD_BALL_MM + 35) - start.real) / (at - start).real
        if kicker is BALL:
            cloth.strike(BALL, (1.5, 3))
        else:
            self.kick(kicker, to - start, 6)
        cloth.pass_posts(at, UPRIGHT_MM - across_mm, above_mm)
        cloth.roll(to, height_mm=self.rng.uniform(10, _LOFT_MM))
        cloth.settle(incident, player, flew=True)
        return across_mm < UPRIGHT_MM and above_mm > 0

    def after_score(self, scorers: Team) -> Turn:
        """R5: the side that conceded kicks off, but in sevens the side that scored."""
        kicking = scorers if self.rules == "rugby-sevens" else scorers.opponents
        self.cloth.call(CallKind.KICK_OFF, kicking, optional=True)
        self.cloth.pause(1, 3)
        return Turn(kicking, CallKind.KICK_OFF)

    def is_ahead(self, team: Team, figure: Piece) -> bool:
        """Whether a figure is ahead of the ball, or too nearly level to be sure."""
        return self.depth(team, self.cloth.at[figure] - self.cloth.ball) > -MARGIN_MM - 3

    def ahead_of_ball(self, team: Team) -> frozenset[Piece]:
        """Those who would be offside, or nearly, if the ball were played now (R31, R39)."""
        return frozenset(each for each in self.figures[team] if self.is_ahead(team, each))

    def _kick_off(self, turn: Turn) -> Turn:
        cloth, team = self.cloth, turn.team
        self.line_up(team)
        cloth.strike(BALL, (1.5, 3.5))
        cloth.roll(self.step_of(150, 300, self.way[team], 0.7), height_mm=_LOFT_MM)
        cloth.settle("kick-off", team, flew=True)
        return self.hand_over(team, CallKind.LOOSE_BALL)

    def _scrum(self, turn: Turn) -> Turn:
        """R18-R20. The ball is next seen as it leaves the scrummer."""
        cloth, spot, infield = self.cloth, turn.spot, -unit(turn.spot.imag).real
        self.set_down(BALL, spot + 95j * infield, "ball set aside")
        for team in (turn.team, turn.team.opponents):
            forwards = self.figures[team][: self.code.forwards]
            self._spread(team, self.figures[team][len(forwards) :], spot, 140, "scrum set")
            for figure, offset in zip(forwards, _PACK, strict=False):
                self._bind(figure, spot - self.way[team] * offset, "scrum set")
        winners = turn.team if self.chance(0.6) else turn.team.opponents
        way = complex(-self.way[winners], self.sign())
        hole = spot + complex(way.real * 30, way.imag * 34)
        cloth.pause(1, 2)
        require(cloth.is_free(hole, BALL))
        cloth.put(BALL, hole)
        cloth.strike(BALL)
        require(not cloth.roll(hole + self.step_of(70, 130, way, 0.08)))
        require(abs(cloth.ball.real) < TRY_LINE_MM - 20)
        cloth.settle("scrum", winners)
        return self.hand_over(winners)

    def _line_out(self, turn: Turn) -> Turn:
        """R58-R60. The ball lands between the rows, and bounces against a forward."""
        cloth, side, x_mm = self.cloth, unit(turn.spot.imag).real, turn.spot.real
        self.set_down(BALL, complex(x_mm, side * (TOUCHLINE_MM + 30)), "ball set")
        for team in (turn.team, turn.team.opponents):
            forwards = self.figures[team][: self.code.forwards]
            self._spread(team, self.figures[team][len(forwards) :], complex(x_mm, 0), 100, "line-out set")
            row_mm = x_mm - self.way[team] * ((TWO_INCHES_MM + BASE_MM) / 2 + 4)
            for n, figure in enumerate(forwards):
                self._bind(figure, complex(row_mm, side * (TOUCHLINE_MM - 50 - 28 * n)), "line-out set")
        winners = turn.team if self.chance(0.6) else turn.team.opponents
        catcher = self.rng.choice(self.figures[winners][1 : self.code.forwards])
        landing = complex(x_mm, cloth.at[catcher].imag + side * self.rng.uniform(10, 25))
        cloth.strike(BALL, (1.5, 3))
        cloth.roll(landing, height_mm=_LOFT_MM)
        push = complex(-self.way[winners], 0)
        cloth.meet(BALL, catcher, push)
        cloth.roll(cloth.ball + glance(unit(cloth.ball - landing), push) * self.rng.uniform(20, 35), catcher)
        cloth.settle("line-out", winners)
        return self.hand_over(winners, CallKind.LOOSE_BALL)

    def _drop_out(self, turn: Turn) -> Turn:
        """R35, R40, R41: a wedge kick from just behind the 25, which the opponents gather first."""
        cloth, team = self.cloth, turn.team
        spot = complex(-self.way[team] * (TWENTY_FIVE_MM + 16), self.rng.uniform(-120, 120))
        self.set_down(BALL, spot, "ball set")
        for side, back_mm in ((team, 35), (team.opponents, 90)):
            self._spread(side, self.figures[side], spot, back_mm, "drop-out set")
        taker, to = cloth.nearest(self.figures[team])[0], spot + self.step_of(170, 350, self.way[team], 0.5)
        self.set_behind(taker, to, "taker")
        require(not self.send(taker, to, 6, _LOFT_MM))
        cloth.settle("drop-out", team, flew=True)
        return replace(self.hand_over(team.opponents, CallKind.LOOSE_BALL), figure=taker)

    def _conversion(self, turn: Turn) -> Turn:
        cloth, team = self.cloth, turn.team
        back_mm = self.rng.uniform(130, 230) + 0.4 * abs(turn.spot.imag)
        tee = complex(self.way[team] * (TRY_LINE_MM - back_mm), turn.spot.imag)
        self.set_down(BALL, tee, "ball set")
        if self.chance(0.3):
            cloth.strike(BALL)
            cloth.roll(tee + self.step_of(22, 38))
            cloth.settle("ball rolls off the tee")
            if self.chance(0.7):
                cloth.place(BALL, tee, "ball set")
        if self.kick_at_goal(team, BALL, "conversion", team):
            cloth.call(CallKind.CONVERSION, team, CONVERSION_POINTS)
        else:
            cloth.call(CallKind.KICK_MISSED, None)
        after = self.after_score(team)
        if self.chance(0.25):
            self.if_room(partial(self._replay, team, tee))
        return after

    def _replay(self, team: Team, tee: complex) -> None:
        self.cloth.place(BALL, tee, "replay")
        self.kick_at_goal(team, BALL, "replayed shot", None)

    def _spread(self, team: Team, figures: list[Piece], spot: complex, back_mm: float, incident: str) -> None:
        """Stands figures across the pitch in two rows behind a spot. Those who are near enough stay put."""
        line_mm = self.depth(team, spot) - back_mm

        def allowed(at: complex) -> bool:
            return self.depth(team, at) < line_mm and abs(at - spot) > 70 and self.cloth.is_inside(at)

        for n, figure in enumerate(figures):
            depth_mm = max(line_mm - (20, 110)[n % 2], 30 - DEAD_BALL_MM)
            home = complex(self.way[team] * depth_mm, 640 * (n + 0.5) / len(figures) - 320)
            if not allowed(self.cloth.at[figure]) or abs(self.cloth.at[figure] - home) > 150:
                self.set_out(figure, home, incident, allowed)

    def _bind(self, figure: Piece, at: complex, incident: str) -> None:
        """Sets a forward in his place. Whoever stands there is lifted clear of the whole set piece."""
        for other in self.cloth.nearest(self.cloth.at, at)[:4]:
            if other.team and other is not figure and abs(self.cloth.at[other] - at) < BASE_MM + 2.5:
                near = at - self.way[other.team] * 170
                self.set_out(other, near, "make room", lambda spot: abs(spot - at) > 130)
        self.cloth.place(figure, at, incident)
