"""Open play in the boxed game, by the F clauses. `football_restarts` has the rest."""

import math
from dataclasses import replace
from functools import partial

from benchmarks.by_the_book.cloth import MARGIN_MM, is_over, require, unit
from benchmarks.by_the_book.football_restarts import FootballRestarts, is_in_area
from benchmarks.by_the_book.pitches import (
    BALL_MM,
    BASE_MM,
    END_MM,
    PENALTY_AREA_MM,
    SHOOTING_LINE_MM,
    TOUCHLINE_MM,
)
from benchmarks.by_the_book.players import TO_FINISH_S, Deed, Turn
from referee.rules import CallKind
from referee.table import BALL, Piece, Team

MOST_TOUCHES = 3
MOST_ONSIDE_FLICKS = 2
_ON_THE_PITCH_MM = TOUCHLINE_MM - BASE_MM / 2 - MARGIN_MM


class Footballers(FootballRestarts):
    """Two players of the boxed game."""

    def open_play(self, turn: Turn) -> Turn:
        return self.choose(turn, self.deeds(turn))

    def deeds(self, turn: Turn) -> list[tuple[float, Deed]]:
        """What the attacker might do, each with its weight."""
        depth_mm = self.depth(turn.team, BALL)
        shooting = 12 if depth_mm > SHOOTING_LINE_MM + BALL_MM else 0.15 if depth_mm > 150 else 0
        offside = bool(self.offside(turn.team, -MARGIN_MM))
        return [
            (6, self._dribble),
            (4, self._pass),
            (0.3, self._pass_to_feet),
            (0.4, self._lose),
            (1.2, self._deflect),
            (0.9 if abs(self.cloth.ball.imag) > 200 else 0.1, self._put_out),
            (shooting, self._shoot),
            (shooting / 2, self._shoot_at_keeper),
            (shooting / 2, self._force_corner),
            (0.5, self._foul),
            (6 * (depth_mm < 20 - PENALTY_AREA_MM.real), self._give_away_a_penalty),
            (20 * offside, self.flick_onside),
            (4 * offside, self.play_offside),
        ]

    def offside(self, team: Team, doubt_mm: float, but: Piece | None = None) -> list[Piece]:
        """The attackers who may be offside, or with a negative `doubt_mm` those who surely are.

        The books do not say whether a figure on or beyond a touchline counts, so it is taken both ways.
        """
        cloth, is_wary = self.cloth, doubt_mm > 0
        backs = [cloth.at[each] for each in self.figures[team.opponents]]
        deepest_mm = max(
            self.depth(team, at) for at in backs if not is_wary or abs(at.imag) < _ON_THE_PITCH_MM
        )
        line_mm = self.offside_line_mm(self.depth(team, BALL), deepest_mm, doubt_mm)
        ahead = [each for each in self.figures[team] if each is not but and self.depth(team, each) > line_mm]
        return [each for each in ahead if is_wary or cloth.is_inside(cloth.at[each])]

    def offside_line_mm(self, ball_mm: float, deepest_mm: float, doubt_mm: float) -> float:
        """F40-F44: how far up the pitch an attacker's centre may be, given the ball and the deepest back."""
        inside_mm = SHOOTING_LINE_MM + doubt_mm + math.copysign(BASE_MM / 2, doubt_mm)
        if deepest_mm > inside_mm or ball_mm > deepest_mm + doubt_mm:
            return math.inf
        return max(ball_mm, deepest_mm, SHOOTING_LINE_MM - BASE_MM / 2) - doubt_mm

    def require_onside(self, team: Team, figure: Piece, to: complex) -> None:
        is_backward = self.depth(team, to - self.cloth.ball) < -0.3 * abs(to - self.cloth.ball)
        require(is_backward or not self.offside(team, MARGIN_MM, figure))

    def flick_onside(self, turn: Turn) -> Turn:
        """F46: an offside figure is flicked back, well clear of the ball, and nothing is said."""
        cloth, team = self.cloth, turn.team
        require(turn.onside_flicks < MOST_ONSIDE_FLICKS)
        figure = self.rng.choice(self.offside(team, -MARGIN_MM))
        start, back_mm = cloth.at[figure], self.depth(team, figure) - SHOOTING_LINE_MM
        to = start + self.step_of(back_mm + 35, back_mm + 110, -self.way[team], 0.3)
        require(self.depth(team, to) < SHOOTING_LINE_MM - BASE_MM)
        require(all(abs(start + (to - start) * n / 4 - cloth.ball) > 110 for n in range(5)))
        self.move(figure, to, "onside flick")
        if self.chance(0.4):
            marker = cloth.nearest(self.figures[team.opponents], to)[0]
            self.if_room(lambda: self.move(marker, to + self.step_of(30, 45), "marking block"))
        return replace(turn, onside_flicks=turn.onside_flicks + 1)

    def play_offside(self, turn: Turn) -> Turn:
        """F40: the ball is played forward with a team-mate offside."""
        figure = self.player(turn)
        offenders = self.offside(turn.team, -MARGIN_MM, figure)
        require(len(offenders) == 1 and offenders == self.offside(turn.team, MARGIN_MM, figure))
        require(not self.send(figure, self.cloth.ball + self.step_of(60, 150, self.way[turn.team], 0.6), 20))
        self.cloth.settle("offside", turn.team)
        spot = self.cloth.at[offenders[0]]
        return replace(self.award(CallKind.FREE_KICK, turn.team.opponents, spot), indirect=True)

    def player(self, turn: Turn) -> Piece:
        """A figure that may play the ball, and for choice one that is behind it."""
        spent = turn.figure if turn.touches >= MOST_TOUCHES else None
        able = [each for each in self.figures[turn.team] if each is not spent and each not in turn.barred]
        behind = [each for each in able if self.depth(turn.team, self.cloth.at[each] - self.cloth.ball) < 0]
        return self.one_of(behind if behind and self.chance(0.8) else able)

    def late_block(self, team: Team) -> None:
        """F17: the block that was on its way as the attacker missed."""
        cloth, figure = self.cloth, self.one_of(self.figures[team], 5)
        to = cloth.at[figure] + self.step_of(30, 90)
        require(self.may_stand(to))
        cloth.strike(figure, (0.02, 0.15))
        require(cloth.t - cloth.doings[-1].start_t < 0.8)
        cloth.slide(figure, to)
        cloth.settle("late block")

    def _dribble(self, turn: Turn) -> Turn:
        length_mm = self.rng.uniform(45, 140)
        return self._advance(turn, length_mm, length_mm - self.rng.uniform(15, 40), "dribble")

    def _pass(self, turn: Turn) -> Turn:
        return self._advance(turn, self.rng.uniform(120, 300), self.rng.uniform(20, 90), "pass")

    def _advance(self, turn: Turn, length_mm: float, follow_mm: float, incident: str) -> Turn:
        cloth, figure = self.cloth, self.player(turn)
        goalward = self.way[turn.team] * (END_MM - 100) - cloth.ball
        way = goalward if self.chance(0.85) else cloth.ball - cloth.at[figure]
        to = cloth.ball + self.step_of(length_mm, length_mm, way, 0.8)
        require(self.may_stand(to))
        self.require_onside(turn.team, figure, to)
        require(not self.send(figure, to, follow_mm) and self.may_stand(cloth.at[figure]))
        cloth.settle(incident, turn.team)
        return self.keep(turn, figure)

    def _pass_to_feet(self, turn: Turn) -> Turn:
        """F16: the ball strikes a team-mate, which starts the count again."""
        figure = self.player(turn)
        mate = self.one_of((each for each in self.figures[turn.team] if each is not figure), 5)
        require(not self.offside(turn.team, MARGIN_MM) and not turn.barred and not turn.indirect)
        require(not self.send_off(figure, mate, self.rng.uniform(20, 50)))
        require(not self.offside(turn.team, MARGIN_MM) and self.may_stand(self.cloth.ball))
        self.cloth.settle("pass to feet", turn.team)
        return self.keep(Turn(turn.team, onside_flicks=turn.onside_flicks), None)

    def _lose(self, turn: Turn) -> Turn:
        """F13: a miss. An offside figure is not used, since that might be an onside flick."""
        figure = self.player(turn)
        require(figure not in self.offside(turn.team, MARGIN_MM))
        self.miss(figure, turn.team)
        self.cloth.call(CallKind.POSSESSION, turn.team.opponents)
        if self.chance(0.15):
            self.if_room(partial(self.late_block, turn.team.opponents))
        self.cloth.pause(0.7, 1.2)
        return Turn(turn.team.opponents)

    def _deflect(self, turn: Turn) -> Turn:
        """F14, F24, F31: the ball hits a defender, and may go out."""
        defender = self.one_of(self.figures[turn.team.opponents], 4)
        is_near_a_line = not self.cloth.is_inside(self.cloth.at[defender], 170)
        on_mm = (
            self.rng.uniform(150, 280) if is_near_a_line and self.chance(0.7) else self.rng.uniform(20, 70)
        )
        return self.play_against(turn, self.player(turn), defender, on_mm)

    def _put_out(self, turn: Turn) -> Turn:
        cloth, figure = self.cloth, self.player(turn)
        across_mm = unit(cloth.ball.imag).real * (TOUCHLINE_MM + self.rng.uniform(25, 45))
        to = complex(cloth.ball.real + self.way[turn.team] * self.rng.uniform(-60, 250), across_mm)
        self.require_onside(turn.team, figure, to)
        runs_off = self.chance(0.25)
        self.kick(figure, to - cloth.ball, self.rng.uniform(10, 40))
        crossing = cloth.roll(to, figure)
        assert crossing
        if runs_off:
            cloth.slide(
                figure, complex(to.real + self.sign() * 70, unit(across_mm).real * (TOUCHLINE_MM + 80))
            )
        cloth.settle("ball out", turn.team)
        after = self.ball_out(turn.team, crossing)
        if runs_off:
            self.fetch(figure)
        return after

    def _shoot(self, turn: Turn) -> Turn:
        require(not turn.indirect)
        return self.shoot(turn.team, self.player(turn))

    def _shoot_at_keeper(self, turn: Turn) -> Turn:
        keeper = self.keepers[turn.team.opponents]
        return self.play_against(turn, self.player(turn), keeper, self.rng.uniform(70, 190))

    def _force_corner(self, turn: Turn) -> Turn:
        defence = turn.team.opponents
        defender = self.one_of((self.keepers[defence], *self.figures[defence]), 2)
        after = self.play_against(turn, self.player(turn), defender, 300)
        require(after.stage is not CallKind.POSSESSION)
        return after

    def _give_away_a_penalty(self, turn: Turn) -> Turn:
        """There is seldom room for a foul in the area, so it is looked for the harder."""
        after = self.cloth.attempt(partial(self._foul, turn))
        require(after.stage is CallKind.PENALTY)
        return after

    def _foul(self, turn: Turn) -> Turn:
        """F34, S5: the attacker clips a defender on his way to the ball."""
        cloth, team, figure = self.cloth, turn.team, self.player(turn)
        victim, start = self.one_of(self.figures[team.opponents]), cloth.at[figure]
        require(not self.offside(team, MARGIN_MM) and abs(start - cloth.at[victim]) < 300)
        require(35 < abs(cloth.at[victim] - cloth.ball) < 200)
        push = self.step_of(1, 1, cloth.at[victim] - start, 1.3)
        spot = cloth.at[victim] - push * BASE_MM / 2
        cloth.strike(figure)
        cloth.meet(figure, victim, push)
        onward = unit(cloth.ball - cloth.at[figure])
        require((onward / push).real < 0.3 and (onward / (cloth.at[figure] - start)).real > 0)
        cloth.slide(victim, cloth.at[victim] + push * self.rng.uniform(8, 20), figure)
        cloth.meet(figure, BALL, onward, victim)
        require(not cloth.roll(cloth.ball + onward * self.rng.uniform(20, 50), figure))
        require(not self.offside(team, MARGIN_MM))
        cloth.settle("foul", team)
        if is_in_area(spot, PENALTY_AREA_MM):
            require(self.depth(team, spot) < 0 and cloth.t < cloth.whistle_t - TO_FINISH_S)
            return self.award(CallKind.PENALTY, team.opponents)
        is_direct = is_over(-self.depth(team, spot), SHOOTING_LINE_MM)
        return replace(self.award(CallKind.FREE_KICK, team.opponents, spot), indirect=not is_direct)
