"""Shots, the ball out of play and every restart in the boxed game, by the F clauses."""

from abc import abstractmethod
from dataclasses import replace
from functools import partial
from random import Random

from benchmarks.by_the_book.cloth import is_over, require, unit
from benchmarks.by_the_book.pitches import (
    BALL_MM,
    BASE_MM,
    CIRCLE_MM,
    END_MM,
    FOOTBALL_PITCH,
    GOAL_AREA_MM,
    GOALPOST_MM,
    PENALTY_AREA_MM,
    PENALTY_SPOT_MM,
    SHOOTING_LINE_MM,
    TOUCHLINE_MM,
)
from benchmarks.by_the_book.players import Players, Turn
from referee.events import Crossing
from referee.rules import CallKind
from referee.table import BALL, Axis, Layout, Piece, Team, keeper_of

FREE_KICK_DISTANCE_MM = 90.0
_ROWS = ((-300, -100, 100, 300), (-230, 0, 230), (-200, 60, 200))
"""Where backs, midfielders and forwards stand across the pitch."""
_DEEP_MM, _HIGH_MM = (390, 220, 70), (250, 160, 60)
"""How far behind halfway those rows stand. Only a high line can catch anybody offside (F43)."""


def is_in_area(at: complex, corner: complex) -> bool:
    """Whether a point is in the area with that corner, at either end. Near a line, there is no room."""
    return is_over(min(abs(at.real) - corner.real, corner.imag - abs(at.imag)), 0, 8)


def is_clear_of(at: complex, corner: complex, by_mm: float = BASE_MM) -> bool:
    return abs(at.real) < corner.real - by_mm or abs(at.imag) > corner.imag + by_mm


class FootballRestarts(Players):
    """The part of a footballer that knows what follows when the ball goes dead."""

    FREE_KICK_FLICKS = 2

    def __init__(self, rules: str, rng: Random) -> None:
        super().__init__(rules, FOOTBALL_PITCH, rng, 10)
        self.keepers = {team: keeper_of(team) for team in Team}
        self._rows_mm = {team: rng.choice((_DEEP_MM, _HIGH_MM)) for team in Team}

    @abstractmethod
    def open_play(self, turn: Turn) -> Turn:
        """Makes the next play at a live ball."""

    @abstractmethod
    def require_onside(self, team: Team, figure: Piece, to: complex) -> None:
        """Finds no room for a play that might be called offside."""

    def pieces(self) -> list[Piece]:
        return [*self.keepers.values(), *super().pieces()]

    def may_stand(self, at: complex) -> bool:
        return super().may_stand(at) and is_clear_of(at, GOAL_AREA_MM)

    def step(self, turn: Turn) -> Turn:
        return {
            CallKind.POSSESSION: self.open_play,
            CallKind.KICK_OFF: self._kick_off,
            CallKind.THROW_IN: self._throw_in,
            CallKind.GOAL_KICK: self._goal_kick,
            CallKind.CORNER: self._corner,
            CallKind.FREE_KICK: self._free_kick,
            CallKind.PENALTY: self._penalty,
        }[turn.stage](turn)

    def line_up(self, kicking: Team) -> None:
        cloth, is_ball_first = self.cloth, self.chance(0.5)
        if is_ball_first:
            self.set_down(BALL, 0j, "line-up")
        for team in (kicking, kicking.opponents):
            self._set_keeper(team)
            allowed = partial(self._may_line_up, team, 50 if team is kicking else CIRCLE_MM + BASE_MM)
            for figure, home in self._formation(team).items():
                if not allowed(cloth.at[figure]) or abs(cloth.at[figure] - home) > 90:
                    self.set_out(figure, home, "line-up", allowed)
        self.set_down(BALL, 0j, "line-up")

    def practise(self, team: Team) -> None:
        spot = complex(self.way[team] * self.rng.uniform(330, 470), self.rng.uniform(-150, 150))
        self.cloth.place(BALL, spot, "warm-up")
        figure, to = self.one_of(self.figures[team]), self._target(team)
        self.set_behind(figure, to, "warm-up")
        self.send(figure, to, 30)
        self.cloth.settle("warm-up shot")

    def keep(self, turn: Turn, figure: Piece | None) -> Turn:
        """The attacker has played the ball and kept it, so the defender may block (F15, F17)."""
        defence, is_again = turn.team.opponents, figure is turn.figure
        has_fallen = self.chance(0.05) and self.if_room(
            lambda: self.stand_up(self.one_of(self.figures[self.rng.choice(list(Team))]))
        )
        if self.chance(0.04):
            self.if_room(partial(self.brush, defence, figure if figure and self.chance(0.5) else BALL))
        elif self.chance(0.08):
            self.if_room(partial(self._run_up, defence))
        elif has_fallen or self.chance(0.5):
            self.if_room(partial(self.block, defence))
        if is_again:
            return replace(turn, touches=turn.touches + 1)
        return Turn(turn.team, figure=figure, touches=1, onside_flicks=turn.onside_flicks)

    def shoot(self, team: Team, figure: Piece, incident: str = "shot") -> Turn:
        """F20-F22, F27: a shot that touches nobody."""
        cloth, to, were = self.cloth, self._target(team), self.cloth.at
        self.require_onside(team, figure, to)
        may_score = self.may_score(team, figure)
        crossing = self.send(figure, to, self.rng.uniform(15, 60))
        assert crossing
        cloth.settle(incident, team)
        if is_over(abs(crossing.ball.at.y), GOALPOST_MM, BALL_MM / 2 + 3) or not may_score:
            after = self.award(CallKind.GOAL_KICK, team.opponents, complex(*crossing.ball.at))
        else:
            cloth.call(CallKind.GOAL, team, 1)
            cloth.call(CallKind.KICK_OFF, team.opponents, optional=True)
            cloth.pause(1.5, 4)
            after = Turn(team.opponents, CallKind.KICK_OFF)
        if self.chance(0.25):
            self.if_room(partial(self._replay, team, figure, were[figure], were[BALL]))
        return after

    def may_score(self, team: Team, figure: Piece) -> bool:
        require(self.depth(team, figure) > BASE_MM)
        return is_over(self.depth(team, BALL), SHOOTING_LINE_MM + BALL_MM / 2)

    def play_against(self, turn: Turn, figure: Piece, defender: Piece, on_mm: float) -> Turn:
        """The ball is played against a defender or his keeper, and is his unless it goes out."""
        cloth, team, before = self.cloth, turn.team, self.cloth.layout
        self.require_onside(team, figure, cloth.ball + self.way[team] * 2 * END_MM)
        crossing = self.send_off(figure, defender, on_mm)
        require(self.may_stand(cloth.at[figure]) and (defender.keeper or self.may_stand(cloth.at[defender])))
        if crossing is None:
            require(self.may_stand(cloth.ball))
            cloth.settle("save" if defender.keeper else "interception", team)
            return self.hand_over(team.opponents)
        cloth.settle("deflected out", team)
        cloth.call(CallKind.POSSESSION, team.opponents, optional=True)
        is_forced = self.is_forced(team, crossing, before, figure, defender)
        return self.ball_out(team.opponents if is_forced else team, crossing)

    def is_forced(
        self, team: Team, crossing: Crossing, before: Layout, figure: Piece, defender: Piece
    ) -> bool:
        """Whether a ball that went out off a defender counts against him. Here it always does."""
        return True

    def ball_out(self, against: Team, crossing: Crossing) -> Turn:
        """F24, F27, F31."""
        spot = complex(*crossing.ball.at)
        if crossing.axis is Axis.Y:
            require(abs(spot.real) < END_MM - 50)
            return self.award(CallKind.THROW_IN, against.opponents, spot)
        require(GOALPOST_MM + BALL_MM < abs(spot.imag) < TOUCHLINE_MM - 30)
        kind = CallKind.GOAL_KICK if self.depth(against, spot) > 0 else CallKind.CORNER
        return self.award(kind, against.opponents, spot)

    def fetch(self, figure: Piece) -> None:
        """Brings back a figure that ran off the cloth."""
        at = self.cloth.at[figure]
        self.cloth.place(figure, complex(at.real, unit(at.imag).real * TOUCHLINE_MM), "fetch")

    def throw(self, team: Team, taker: Piece, to: complex, incident: str) -> Crossing | None:
        """F25, F26: the thrower stays behind the line, and is then stood on it."""
        spot = self.cloth.ball
        crossing = self.send(taker, to, self.rng.uniform(1, 4))
        self.cloth.settle(incident, team)
        if crossing is None:
            self.cloth.place(taker, spot, "thrower stood on the line")
        return crossing

    def stand_off(self, team: Team) -> None:
        """F54: the defenders are moved back from a free kick."""
        cloth, least_mm = self.cloth, FREE_KICK_DISTANCE_MM + BALL_MM + 4
        for figure in self.figures[team]:
            if abs(away := cloth.at[figure] - cloth.ball) < least_mm:
                near = cloth.ball + unit(away) * least_mm
                self.set_out(figure, near, "stand off", lambda at: abs(at - cloth.ball) > least_mm)

    def after_free_kick(self, turn: Turn, taker: Piece) -> Turn:
        """F51, F52: the taker may play again, but cannot yet score from an indirect kick."""
        return Turn(turn.team, figure=taker, indirect=turn.indirect)

    def _kick_off(self, turn: Turn) -> Turn:
        self.line_up(turn.team)
        taker = self.cloth.nearest(self.figures[turn.team])[0]
        to = self.step_of(40, 80, self.way[turn.team], 0.8)
        self.set_behind(taker, to, "taker")
        self.cloth.pause(0.3, 2)
        return self._take(turn.team, taker, to, "kick-off")

    def _throw_in(self, turn: Turn) -> Turn:
        cloth, team, side = self.cloth, turn.team, unit(turn.spot.imag).real
        self.set_down(BALL, complex(turn.spot.real, side * (TOUCHLINE_MM - 1)), "ball set")
        taker = cloth.nearest(self.figures[team])[0]
        is_at_goal = self.depth(team, BALL) > SHOOTING_LINE_MM + BALL_MM and self.chance(0.3)
        to = cloth.ball + self.step_of(70, 200, complex(0.3 * self.way[team], -side), 0.55)
        to = self._target(team) if is_at_goal else to
        self.set_behind(taker, to, "taker")
        require(abs(cloth.at[taker].imag) > TOUCHLINE_MM + BASE_MM / 2 + 4)
        self._position(team, taker, 1)
        if crossing := self.throw(team, taker, to, "throw at goal" if is_at_goal else "throw-in"):
            require(is_at_goal)
            return self.award(CallKind.GOAL_KICK, team.opponents, complex(*crossing.ball.at))
        return self.keep(Turn(team, figure=taker, barred=frozenset({taker})), taker)

    def _goal_kick(self, turn: Turn) -> Turn:
        """F27-F30: both sides fall back towards their own places, the takers first."""
        cloth, team, way = self.cloth, turn.team, self.way[turn.team]
        corner = complex(-way * (GOAL_AREA_MM.real + 4), unit(turn.spot.imag).real * (GOAL_AREA_MM.imag - 4))
        self.set_down(BALL, corner, "ball set")
        taker, to = cloth.nearest(self.figures[team])[0], corner + self.step_of(200, 420, way, 0.5)
        self.set_behind(taker, to, "taker")
        for side in (team, team.opponents):
            for figure, home in self._formation(side).items():
                at = cloth.at[figure]
                if figure is not taker and (not is_clear_of(at, PENALTY_AREA_MM) or self.chance(0.3)):
                    stays_up = self.depth(side, at) > 100 and self.chance(0.5)
                    near = complex(at.real / 2, home.imag) if stays_up else home
                    self.set_out(figure, near, "rearrange", partial(self._may_fall_back, side, at))
        return self._take(team, taker, to, "goal kick", 60)

    def _corner(self, turn: Turn) -> Turn:
        cloth, team, way = self.cloth, turn.team, self.way[turn.team]
        self.set_down(BALL, complex(way * (END_MM - 12), unit(turn.spot.imag).real * 388), "ball set")
        taker = cloth.nearest(self.figures[team])[0]
        to = complex(way * self.rng.uniform(350, 500), self.rng.uniform(-150, 150))
        self.set_behind(taker, to, "taker")
        self._position(team, taker, 3)
        return self._take(team, taker, to, "corner")

    def _free_kick(self, turn: Turn) -> Turn:
        cloth, team = self.cloth, turn.team
        self.set_down(BALL, turn.spot, "ball set")
        taker = cloth.nearest(self.figures[team])[0]
        to = cloth.ball + self.step_of(60, 220, self.way[team], 1.2 if self.chance(0.8) else 3)
        self.set_behind(taker, to, "taker")
        self._position(team, taker, self.FREE_KICK_FLICKS)
        self.stand_off(team.opponents)
        self.require_onside(team, taker, to)
        require(self.may_stand(to) and not self.send(taker, to, 15))
        cloth.settle("free kick", team)
        return self.keep(self.after_free_kick(turn, taker), taker)

    def _penalty(self, turn: Turn) -> Turn:
        """F48, F50: everybody else stands behind the ball, and well outside the area and its arc."""
        cloth, team, way = self.cloth, turn.team, self.way[turn.team]
        taker, back_mm = cloth.nearest(self.figures[team])[0], PENALTY_SPOT_MM - CIRCLE_MM - BASE_MM
        for figure in (*self.figures[team], *self.figures[team.opponents]):
            if figure is not taker and self.depth(team, figure) > back_mm:
                near = complex(way * (back_mm - 20), cloth.at[figure].imag)
                self.set_out(figure, near, "clear the area", lambda at: way * at.real < back_mm)
        cloth.place(self.keepers[team.opponents], complex(way * (END_MM + 6), 0), "keeper set")
        self.set_down(BALL, complex(way * PENALTY_SPOT_MM, 0), "ball set")
        self.set_behind(taker, complex(way * END_MM, 0), "taker")
        return self.shoot(team, taker, "penalty")

    def _take(self, team: Team, taker: Piece, to: complex, incident: str, follow_mm: float = 12) -> Turn:
        """F10, F28, F32: a restart whose taker may not play next."""
        require(not self.send(taker, to, follow_mm))
        self.cloth.settle(incident, team)
        return self.keep(Turn(team, figure=taker, barred=frozenset({taker})), taker)

    def _position(self, team: Team, taker: Piece, most: int) -> None:
        """Positioning flicks, turn about. The players do not always want them all."""
        for _ in range(most if self.chance(0.7) else self.rng.randrange(most)):
            for side in (team, team.opponents):
                self.cloth.attempt(partial(self._take_up_position, side, team, taker), 30)

    def _take_up_position(self, side: Team, taking: Team, taker: Piece) -> None:
        ball = self.cloth.ball
        to = ball + self.step_of(125, 300, self.way[taking] * 400 - ball, 1.5)
        able = self.cloth.nearest((each for each in self.figures[side] if each is not taker), to)
        self.move(self.rng.choice(able[:4]), to, "positioning flick")

    def _run_up(self, team: Team) -> None:
        """A block that is spent on sending a forward upfield, which is how figures come to be offside."""
        figure = max(self.figures[team], key=partial(self.depth, team))
        to = complex(self.way[team] * self.rng.uniform(325, 420), self.rng.uniform(-330, 330))
        self.move(figure, to, "block")

    def _replay(self, team: Team, figure: Piece, stood: complex, lay: complex) -> None:
        self.cloth.place(figure, stood, "replay")
        self.cloth.place(BALL, lay, "replay")
        self.send(figure, self._target(team), self.rng.uniform(15, 60))
        self.cloth.settle("replayed shot")
        self.cloth.pause(0.5, 2)

    def _target(self, team: Team) -> complex:
        """Where a shot stops: in the net, or wide."""
        across_mm = self.rng.uniform(20, 46) if self.chance(0.75) else self.rng.uniform(85, 150)
        return complex(self.way[team] * (END_MM + self.rng.uniform(24, 36)), self.sign() * across_mm)

    def _set_keeper(self, team: Team) -> None:
        home = complex(-self.way[team] * (END_MM - 12), self.rng.uniform(-14, 14))
        if abs(self.cloth.at[self.keepers[team]].real - home.real) > 5:
            other = self.keepers[team.opponents]
            if abs(self.cloth.at[other] - home) < 60:
                self.cloth.place(other, complex(home.real * 1.09, 170), "line-up")
            self.set_down(self.keepers[team], home, "line-up")

    def _formation(self, team: Team) -> dict[Piece, complex]:
        rows = zip(self._rows_mm[team], _ROWS, strict=True)
        spots = [self.way[team] * complex(-back_mm, across) for back_mm, row in rows for across in row]
        return dict(zip(self.figures[team], spots, strict=True))

    def _may_line_up(self, team: Team, from_spot_mm: float, at: complex) -> bool:
        return self.depth(team, at) < -BASE_MM and abs(at) > from_spot_mm and self.may_stand(at)

    def _may_fall_back(self, team: Team, was: complex, at: complex) -> bool:
        return self.depth(team, at) < max(self.depth(team, was), 0) - BASE_MM and is_clear_of(
            at, PENALTY_AREA_MM
        )
