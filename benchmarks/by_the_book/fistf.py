"""Where tournament play differs from the boxed game, by the S clauses."""

from benchmarks.by_the_book.cloth import MARGIN_MM, NoRoomError, is_over, require
from benchmarks.by_the_book.football import Footballers
from benchmarks.by_the_book.football_restarts import is_clear_of
from benchmarks.by_the_book.pitches import BALL_MM, BASE_MM, PENALTY_AREA_MM, SHOOTING_LINE_MM, TOUCHLINE_MM
from benchmarks.by_the_book.players import Turn
from referee.events import Crossing
from referee.rules import CallKind
from referee.table import BALL, Axis, Layout, Piece, Team

_WHOLLY_MM = BALL_MM / 2 + MARGIN_MM
"""A centre so far from a line leaves the whole piece plainly on one side."""


class TournamentPlayers(Footballers):
    """Two players of FISTF's game. They say nothing, so they take no ticks and never ask for distance."""

    FREE_KICK_FLICKS = 1

    def offside_line_mm(self, ball_mm: float, deepest_mm: float, doubt_mm: float) -> float:
        """S16: wholly in the shooting area, and ahead of the ball and of every outfield defender."""
        return max(ball_mm, deepest_mm, SHOOTING_LINE_MM + BASE_MM / 2) - doubt_mm

    def require_onside(self, team: Team, figure: Piece, to: complex) -> None:
        stays_out = max(self.depth(team, to), self.depth(team, BALL)) < SHOOTING_LINE_MM
        require(stays_out or not self.offside(team, MARGIN_MM, figure))

    def flick_onside(self, turn: Turn) -> Turn:
        """S17: a tick must be asked for."""
        raise NoRoomError

    def late_block(self, team: Team) -> None:
        """S25: there is no grace."""
        raise NoRoomError

    def play_offside(self, turn: Turn) -> Turn:
        """S16: the ball goes into the shooting area and past the last defender, with a team-mate offside."""
        cloth, team, figure = self.cloth, turn.team, self.player(turn)
        offenders = self.offside(team, -MARGIN_MM, figure)
        require(len(offenders) == 1 and offenders == self.offside(team, MARGIN_MM, figure))
        spot, to = cloth.at[offenders[0]], cloth.ball + self.step_of(100, 300, self.way[team], 0.6)
        deepest_mm = max(SHOOTING_LINE_MM, *(self.depth(team, each) for each in self.figures[team.opponents]))
        require(self.depth(team, BALL) < deepest_mm - 30 and self.depth(team, to) > deepest_mm + 30)
        require(is_clear_of(spot, PENALTY_AREA_MM) and not self.send(figure, to, 20))
        cloth.settle("offside", team)
        return self.award(CallKind.FREE_KICK, team.opponents, spot)

    def may_score(self, team: Team, figure: Piece) -> bool:
        """S30: the shooter may stand anywhere."""
        return is_over(self.depth(team, BALL), SHOOTING_LINE_MM + BALL_MM / 2)

    def is_forced(
        self, team: Team, crossing: Crossing, before: Layout, figure: Piece, defender: Piece
    ) -> bool:
        """S12, S13: only if everything that matters was within one quarter."""
        ball, flicked, deflector = (self._quarter(before[each].at.x) for each in (BALL, figure, defender))
        if crossing.axis is Axis.X:
            return ball == deflector == self._quarter(crossing.ball.at.x)
        return not defender.keeper and ball == flicked == deflector == self._quarter(crossing.ball.at.x)

    def fetch(self, figure: Piece) -> None:
        """S38: it goes to the edge of the cloth."""
        at = self.cloth.at[figure]
        self.cloth.place(figure, complex(at.real, at.imag / abs(at.imag) * (TOUCHLINE_MM + 50)), "fetch")

    def throw(self, team: Team, taker: Piece, to: complex, incident: str) -> Crossing | None:
        """S36: the taker may follow the ball in, and stays where he stops."""
        require(abs(self._quarter(to.real) - self._quarter(self.cloth.ball.real, 0)) <= 1)
        crossing = self.send(taker, to, self.rng.uniform(5, 55))
        self.cloth.settle(incident, team)
        return crossing

    def stand_off(self, team: Team) -> None:
        """S11: defenders are moved only when the taker asks."""

    def after_free_kick(self, turn: Turn, taker: Piece) -> Turn:
        """S9, S34: a team-mate must play next."""
        return Turn(turn.team, figure=taker, barred=frozenset({taker}))

    @staticmethod
    def _quarter(x_mm: float, margin_mm: float = _WHOLLY_MM) -> int:
        return sum(is_over(x_mm, line_mm, margin_mm) for line_mm in (-SHOOTING_LINE_MM, 0, SHOOTING_LINE_MM))
