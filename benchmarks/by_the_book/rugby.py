"""Open play in rugby, by the R clauses. Nothing is ever declared aloud."""

from dataclasses import replace
from functools import partial

from benchmarks.by_the_book.cloth import MARGIN_MM, require, unit
from benchmarks.by_the_book.pitches import (
    BALL_MM,
    BASE_MM,
    DEAD_BALL_MM,
    TEN_YARDS_MM,
    TOUCHLINE_MM,
    TRY_LINE_MM,
)
from benchmarks.by_the_book.players import TO_FINISH_S, Turn
from benchmarks.by_the_book.rugby_restarts import RugbyRestarts
from referee.events import Crossing
from referee.rules import CallKind
from referee.table import BALL, TWO_INCHES_MM, Axis, Piece, Team

_FIELD_MM = TRY_LINE_MM - BALL_MM
"""A ball within this of halfway is plainly in the field of play."""
_ROOM_FOR_A_SCRUM_MM = complex(380, 320)


class RugbyPlayers(RugbyRestarts):
    """Two players of union, league or sevens."""

    def open_play(self, turn: Turn) -> Turn:
        if abs(self.cloth.ball.real) > TRY_LINE_MM:
            return self.choose(turn, [(4, self._ground), (1, self._miss_gather)])
        ending = 30 * self.is_nearly_time()
        if turn.stage is CallKind.LOOSE_BALL:
            return self.choose(
                turn, [(8, self._gather), (1.5, self._miss_gather), (0.6 + ending, self._knock_on)]
            )
        to_go_mm = TRY_LINE_MM - self.depth(turn.team, BALL)
        return self.choose(
            turn,
            [
                (8, self._run),
                (0.2, self._run_long),
                (14 * (to_go_mm < 170), self._cross_the_line),
                (2.5, self._pass),
                (0.015 + ending / 100, self._pass_forward),
                (2, self._run_into_tackle),
                (0.5, self._collide),
                (0.3 * bool(turn.touches), self._overrun),
                (1.5, self._kick_ahead),
                (2, self._team_mate_kicks),
                (ending + (0.8 if abs(self.cloth.ball.imag) > 180 else 0.2), self._find_touch),
                ((0.5 + ending) * (to_go_mm < 250), self._kick_dead),
                (0.8 * (90 < to_go_mm < 280), self._drop_at_goal),
            ],
        )

    def _able(self, turn: Turn) -> Piece:
        """A figure that may gather, and for choice one that is behind the ball."""
        able = [each for each in self.figures[turn.team] if each not in turn.barred]
        ahead = self.ahead_of_ball(turn.team) if self.chance(0.7) else frozenset()
        return self.one_of([each for each in able if each not in ahead] or able)

    def _touch(self, figure: Piece, length_mm: float, follow_mm: float) -> None:
        """Nudges the ball on, much as the figure was going."""
        cloth = self.cloth
        to = cloth.ball + self.step_of(length_mm, length_mm, cloth.ball - cloth.at[figure], 0.6)
        require(not self.send(figure, to, follow_mm) and self.may_stand(cloth.at[figure]))

    def _collect(self, figure: Piece) -> None:
        """R7: touches the ball and finishes close."""
        length_mm = self.rng.uniform(10, 45)
        self._touch(figure, length_mm, max(length_mm - self.rng.uniform(8, 35), 1))
        require(self.cloth.gap_mm(figure) < TWO_INCHES_MM - MARGIN_MM)

    def _gather(self, turn: Turn, figure: Piece | None = None, incident: str = "gather") -> Turn:
        figure = figure or self._able(turn)
        self._collect(figure)
        require(abs(self.cloth.ball.real) < _FIELD_MM)
        self.cloth.settle(incident, turn.team)
        self.cloth.call(CallKind.POSSESSION, turn.team)
        return Turn(turn.team, figure=figure)

    def _miss_gather(self, turn: Turn) -> Turn:
        """R8, R34."""
        self.miss(self._able(turn), turn.team, "missed gather")
        return replace(self.hand_over(turn.team.opponents, CallKind.LOOSE_BALL), barred=turn.barred)

    def _knock_on(self, turn: Turn, figure: Piece | None = None) -> Turn:
        """R14."""
        figure, spot = figure or self._able(turn), self.cloth.ball
        self._touch(figure, self.rng.uniform(85, 150), self.rng.uniform(3, 20))
        require(
            self.cloth.gap_mm(figure) > TWO_INCHES_MM + MARGIN_MM and abs(self.cloth.ball.real) < _FIELD_MM
        )
        self.cloth.settle("knock-on", turn.team)
        return self._scrum_to(turn.team.opponents, spot)

    def _ground(self, turn: Turn) -> Turn:
        """R32, R35: a try, or the defenders touch down."""
        cloth, team, figure = self.cloth, turn.team, self._able(turn)
        self._collect(figure)
        require(
            all(abs(cloth.at[each].real) > TRY_LINE_MM + BALL_MM / 2 + MARGIN_MM for each in (figure, BALL))
        )
        if self.depth(team, BALL) < 0:
            cloth.settle("touch-down", team)
            return self.award(CallKind.DROP_OUT, team)
        cloth.settle("try", team)
        require(cloth.t < cloth.whistle_t - TO_FINISH_S / 2)
        cloth.call(CallKind.TRY, team, self.code.try_points)
        cloth.call(CallKind.CONVERSION, team, optional=True)
        cloth.pause(1, 3)
        return Turn(team, CallKind.CONVERSION, cloth.ball)

    def _runner(self, turn: Turn) -> Piece:
        """R22, R27: the runner, or anybody if there is none yet. The ball must be ahead of him."""
        figure = turn.figure or self._able(turn)
        require(not self.is_ahead(turn.team, figure))
        return figure

    def _forward(self, team: Team, figure: Piece, length_mm: float, follow_mm: float) -> None:
        to = self.cloth.ball + self.step_of(length_mm, length_mm, self.way[team], 0.8)
        require(abs(to.real) < _FIELD_MM and not self.send(figure, to, follow_mm))
        require(self.may_stand(self.cloth.at[figure]))

    def _run(self, turn: Turn) -> Turn:
        cloth, team, runner = self.cloth, turn.team, self._runner(turn)
        length_mm = self.rng.uniform(45, 130)
        self._forward(team, runner, length_mm, length_mm - self.rng.uniform(10, 42))
        require(not self.is_ahead(team, runner))
        cloth.settle("run", team)
        turn = replace(turn, figure=runner, touches=turn.touches + 1)
        if self.chance(0.04):
            self.if_room(lambda: self.stand_up(self.one_of(self.figures[team.opponents])))
        if cloth.gap_mm(runner) < TWO_INCHES_MM and self.chance(0.4 if turn.brushes == 1 else 0.06):
            was_brushed = self.if_room(partial(self.brush, team.opponents, self.rng.choice((BALL, runner))))
            return replace(turn, brushes=turn.brushes + was_brushed)
        if self.chance(0.55):
            self.if_room(partial(self.block, team.opponents))
        return turn

    def _run_long(self, turn: Turn) -> Turn:
        """R37: the ball goes well clear, but it is a run, since he plays it again."""
        runner = self._runner(turn)
        self._forward(turn.team, runner, self.rng.uniform(150, 260), self.rng.uniform(15, 40))
        self.cloth.settle("long run", turn.team)
        return self._run(replace(turn, figure=runner))

    def _overrun(self, turn: Turn) -> Turn:
        """R22: the runner misses."""
        self.miss(self._runner(turn), turn.team)
        return self.hand_over(turn.team.opponents, CallKind.LOOSE_BALL)

    def _cross_the_line(self, turn: Turn) -> Turn:
        """R31."""
        cloth, team, runner = self.cloth, turn.team, self._runner(turn)
        barred, depth_mm = self.ahead_of_ball(team), self.rng.uniform(TRY_LINE_MM + 30, DEAD_BALL_MM - 50)
        to = complex(self.way[team] * depth_mm, cloth.ball.imag + self.rng.uniform(-60, 60))
        require(cloth.t < cloth.whistle_t - TO_FINISH_S)
        require(not self.send(runner, to, abs(to - cloth.ball) * self.rng.uniform(0.3, 0.7)))
        cloth.settle("into in-goal", team)
        return replace(self.hand_over(team, CallKind.LOOSE_BALL), barred=barred)

    def _run_into_tackle(self, turn: Turn) -> Turn:
        """R24: the ball touches a defender."""
        team, defender = turn.team, self.one_of(self.figures[turn.team.opponents])
        way = self.cloth.at[defender] - self.cloth.ball
        require(abs(way) < 140 and self.depth(team, way) > 30)
        require(not self.send_off(self._runner(turn), defender, self.rng.uniform(12, 35)))
        require(abs(self.cloth.ball.real) < _FIELD_MM)
        self.cloth.settle("tackle", team)
        return self.hand_over(team.opponents)

    def _collide(self, turn: Turn) -> Turn:
        """R25: the runner plays the ball, and runs on into a defender."""
        cloth, team, runner = self.cloth, turn.team, self._runner(turn)
        defender = self.one_of(self.figures[team.opponents])
        way = cloth.at[defender] - cloth.ball
        require(abs(way) < 110 and self.depth(team, way) > 15)
        self._forward(team, runner, abs(way) + self.rng.uniform(0, 30), 10)
        push = unit(cloth.at[defender] - cloth.at[runner])
        cloth.meet(runner, defender, push)
        cloth.slide(defender, cloth.at[defender] + push * self.rng.uniform(6, 14), runner)
        cloth.settle("tackle", team)
        return self.hand_over(team.opponents)

    def _throw_pass(self, team: Team, forward_mm: float, incident: str) -> tuple[Piece, float]:
        """R9, R10: the nearest figure is set beside the ball and flicked. Gives him, and his depth then."""
        cloth = self.cloth
        passer, second = cloth.nearest(self.figures[team])[:2]
        require(cloth.gap_mm(second) > cloth.gap_mm(passer) + 2 * MARGIN_MM)
        to = cloth.ball + complex(self.way[team] * forward_mm, self.sign() * self.rng.uniform(50, 190))
        beside = cloth.ball - unit(to - cloth.ball) * self.rng.uniform(24, 29)
        require(abs(beside - cloth.at[passer]) > 2 * MARGIN_MM and abs(to.real) < _FIELD_MM - 30)
        cloth.pause(0.5, 1.2)
        cloth.place(passer, beside, "passer set")
        require(not self.send(passer, to, self.rng.uniform(4, 20)))
        cloth.settle(incident, team)
        return passer, self.depth(team, beside)

    def _pass(self, turn: Turn) -> Turn:
        """R12-R14."""
        team = turn.team
        passer, depth_mm = self._throw_pass(team, -self.rng.uniform(15, 70), "pass")
        line_mm = min(depth_mm - 2 * MARGIN_MM, self.depth(team, BALL))
        receiver = self.one_of(
            (each for each in self.figures[team] if each is not passer and self.depth(team, each) < line_mm),
            2,
        )
        if self.chance(0.07):
            return self._knock_on(turn, receiver)
        if self.chance(0.07):
            self.miss(receiver, team, "dropped pass")
            return self.hand_over(team.opponents)
        after = self._gather(turn, receiver, "pass gathered")
        self._bring_onside(team, passer, receiver)
        return after

    def _bring_onside(self, team: Team, passer: Piece, receiver: Piece) -> None:
        """R16, R17: the passer goes straight back, by hand or by a flick or two."""
        cloth, start = self.cloth, self.cloth.at[passer]
        depth_mm = self.depth(team, receiver) - TWO_INCHES_MM - BASE_MM - self.rng.uniform(MARGIN_MM, 30)
        to = complex(self.way[team] * depth_mm, start.imag)
        require(self.may_stand(to) and cloth.is_free(to, passer))
        if self.chance(0.4):
            cloth.pause(0.3, 1)
            return cloth.place(passer, to, "passer placed back")
        if self.chance(0.25):
            self.move(passer, start + (to - start) * self.rng.uniform(0.4, 0.6), "passer flicked back")
        return self.move(passer, to, "passer flicked back")

    def _pass_forward(self, turn: Turn) -> Turn:
        """R11."""
        spot = self.cloth.ball
        self._throw_pass(turn.team, self.rng.uniform(12, 35), "forward pass")
        return self._scrum_to(turn.team.opponents, spot)

    def _kick_ahead(self, turn: Turn) -> Turn:
        """R37: the runner's own kick. It is known for one because a defender gathers it."""
        defence = turn.team.opponents
        self._forward(turn.team, self._runner(turn), self.rng.uniform(250, 420), self.rng.uniform(10, 40))
        self.cloth.settle("runner's kick", turn.team)
        self.cloth.call(CallKind.LOOSE_BALL, defence, optional=True)
        self.cloth.pause(0.7, 1.2)
        return self._gather(Turn(defence, CallKind.LOOSE_BALL))

    def _team_mate_kicks(self, turn: Turn) -> Turn:
        """R37, R39."""
        team, ahead = turn.team, self.ahead_of_ball(turn.team)
        require(turn.touches)
        kicker = self.one_of(
            each for each in self.figures[team] if each is not turn.figure and each not in ahead
        )
        self._forward(team, kicker, self.rng.uniform(180, 420), self.rng.uniform(10, 40))
        self.cloth.settle("team-mate's kick", team)
        return replace(self.hand_over(team.opponents, CallKind.LOOSE_BALL), barred=ahead)

    def _find_touch(self, turn: Turn) -> Turn:
        """R48, R49, R54, R57: a plain flick, which counts as bouncing."""
        cloth, team = self.cloth, turn.team
        side = unit(cloth.ball.imag).real
        to = complex(cloth.ball.real + self.way[team] * self.rng.uniform(60, 300), side * (TOUCHLINE_MM + 35))
        x_mm = self._out(team, self.send(self._runner(turn), to, 20), Axis.Y, "into touch").real
        if self.rules == "rugby-league":
            return self._scrum_to(team.opponents, complex(x_mm, side * (TOUCHLINE_MM - TEN_YARDS_MM)))
        require(abs(x_mm) < _ROOM_FOR_A_SCRUM_MM.real + 40)
        return self.award(CallKind.LINE_OUT, team.opponents, complex(x_mm, side * TOUCHLINE_MM))

    def _kick_dead(self, turn: Turn) -> Turn:
        """R35."""
        team = turn.team
        to = complex(self.way[team] * (DEAD_BALL_MM + 35), self.cloth.ball.imag + self.rng.uniform(-90, 90))
        self._out(team, self.send(self._runner(turn), to, 30), Axis.X, "kicked dead")
        return self.award(CallKind.DROP_OUT, team.opponents)

    def _drop_at_goal(self, turn: Turn) -> Turn:
        """R42, R44. The book has the referee ask, and its best guess must be the goal."""
        cloth, team = self.cloth, turn.team
        require(abs(cloth.ball.imag) < 220)
        if self.kick_at_goal(team, self._runner(turn), "drop kick", team):
            cloth.call(CallKind.DROP_GOAL, team, self.code.drop_goal_points)
            return self.after_score(team)
        cloth.call(CallKind.KICK_MISSED, None, optional=True)
        return self.award(CallKind.DROP_OUT, team.opponents)

    def _out(self, team: Team, crossing: Crossing | None, axis: Axis, incident: str) -> complex:
        require(crossing and crossing.axis is axis)
        assert crossing
        self.cloth.settle(incident, team)
        return complex(*crossing.ball.at)

    def _scrum_to(self, team: Team, spot: complex) -> Turn:
        require(abs(spot.real) < _ROOM_FOR_A_SCRUM_MM.real and abs(spot.imag) < _ROOM_FOR_A_SCRUM_MM.imag)
        return self.award(CallKind.SCRUM, team, spot)
