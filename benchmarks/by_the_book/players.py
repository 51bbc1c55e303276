"""What the players of both games share: the order of a match, the commonest flicks, and life off the ball."""

import cmath
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from random import Random

from benchmarks.by_the_book.cloth import (
    APART_MM,
    Cloth,
    NoRoomError,
    TimeUpError,
    glance,
    require,
    unit,
)
from benchmarks.by_the_book.match import HALF_MINUTES, Doing, Match, TrueCall
from benchmarks.by_the_book.pitches import TOUCHLINE_MM
from referee.events import Crossing
from referee.rules import CallKind
from referee.table import BALL, Piece, Pitch, Team

LONGEST_FLICK_MM = 600.0
SPACING_MM = 44.0
"""Between the centres of figures that are set out by hand. It keeps the gaps of F30 and S15."""
TO_FINISH_S = 30.0
"""No try or penalty comes later than this before the whistle, so that its kick is taken in time."""
_TRIES_AT_A_DEED = 5
_MOST_DEAD_ENDS = 40


@dataclass(frozen=True, slots=True)
class Turn:
    """The players' own idea of what comes next."""

    team: Team
    stage: CallKind = CallKind.POSSESSION
    """A restart, a loose ball, or plain possession."""
    spot: complex = 0j
    """Where the restart is to be taken."""
    figure: Piece | None = None
    """Who played the ball last: in rugby, the runner."""
    touches: int = 0
    """How many times running that figure has played it."""
    barred: frozenset[Piece] = frozenset()
    """Those who may not play the ball next."""
    indirect: bool = False
    """Football: another figure must play the ball before a goal counts."""
    onside_flicks: int = 0
    brushes: int = 0
    """Rugby: how often blockers have touched this run."""


Deed = Callable[[Turn], Turn]


class Players(ABC):
    """Two people who play one match. They choose what happens next, and then look for room to do it."""

    def __init__(self, rules: str, pitch: Pitch, rng: Random, side: int) -> None:
        self.rules, self.rng, self.cloth = rules, rng, Cloth(pitch, rng)
        self.figures = {team: [Piece(f"{team[0]}{n + 1}", team) for n in range(side)] for team in Team}
        self.way = {team: -int(team.starting_end) for team in Team}
        """The sign of x at the end that each side attacks."""

    def play(self, seed: int) -> Match:
        """Plays the match. Raises `NoRoomError` if it comes to a position with no plain way on."""
        cloth, halves = self.cloth, []
        first = Team.HOME if self.chance(0.7) else Team.AWAY
        for n, piece in enumerate(self.pieces()):
            cloth.put(piece, complex(30 * n, 1000))
        self.line_up(first)
        cloth.t, cloth.doings = 2.0, []
        for kicking, whistle in (
            (first, TrueCall(CallKind.HALF_TIME, first.opponents)),
            (first.opponents, TrueCall(CallKind.FULL_TIME, None)),
        ):
            self._warm_up()
            cloth.pause(2, 8)
            halves.append(self._half(kicking, whistle))
            self._warm_up()
            if kicking is first:
                cloth.pause(5, 25)
                self.way = {team: -way for team, way in self.way.items()}
                cloth.attempt(partial(self.line_up, first.opponents))
        self._pack_up()
        return Match(self.rules, seed, cloth.pitch, tuple(cloth.doings), tuple(halves))

    @abstractmethod
    def step(self, turn: Turn) -> Turn:
        """Takes the restart, or makes the next play with all that goes with it."""

    @abstractmethod
    def line_up(self, kicking: Team) -> None:
        """Stands the teams for a kick-off, with the ball on the spot."""

    @abstractmethod
    def practise(self, team: Team) -> None:
        """Sets up a shot at goal by hand, and takes it for fun."""

    def pieces(self) -> list[Piece]:
        return [*self.figures[Team.HOME], *self.figures[Team.AWAY], BALL]

    def may_stand(self, at: complex) -> bool:
        """Whether a figure may be left there with nothing more to be done about it."""
        return self.cloth.is_inside(at, 14)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def sign(self) -> int:
        return self.rng.choice((-1, 1))

    def step_of(
        self, least_mm: float, most_mm: float, way: complex = 1, spread_rad: float = math.pi
    ) -> complex:
        """A random step, within an angle of a direction."""
        turn_rad = self.rng.uniform(-spread_rad, spread_rad)
        return unit(way) * cmath.rect(self.rng.uniform(least_mm, most_mm), turn_rad)

    def depth(self, team: Team, what: Piece | complex) -> float:
        """How far up the pitch something is, as that side plays."""
        return self.way[team] * (self.cloth.at[what] if isinstance(what, Piece) else what).real

    def one_of(self, pieces: Iterable[Piece], among: int = 3) -> Piece:
        """One of the few that are nearest the ball, and most often the nearest."""
        near = self.cloth.nearest(pieces)[: among if self.chance(0.8) else 2 * among]
        require(near)
        return near[int(len(near) * self.rng.random() ** 2)]

    def choose(self, turn: Turn, deeds: Sequence[tuple[float, Deed]]) -> Turn:
        """Does one of the deeds, by their weights, passing over those for which there is no room.

        A weight below 1 is the chance of thinking of it at all, so a rare deed stays rare in a tight spot.
        """
        in_mind = [(max(weight, 1), deed) for weight, deed in deeds if self.chance(weight)]
        for _, deed in sorted(in_mind, key=lambda each: self.rng.expovariate(each[0])):
            with suppress(NoRoomError):
                return self.cloth.attempt(partial(deed, turn), _TRIES_AT_A_DEED)
        raise NoRoomError

    def if_room(self, deed: Callable[[], object]) -> bool:
        """Does something that the players can do without, and says whether there was room."""
        with suppress(NoRoomError):
            self.cloth.attempt(deed, _TRIES_AT_A_DEED)
            return True
        return False

    def hand_over(self, to: Team, stage: CallKind = CallKind.POSSESSION) -> Turn:
        """The ball changes sides. They wait, so that the next flick is not a late block (F17)."""
        self.cloth.call(stage, to)
        self.cloth.pause(0.7, 1.2)
        return Turn(to, stage)

    def award(self, kind: CallKind, to: Team, spot: complex = 0j) -> Turn:
        self.cloth.call(kind, to)
        self.cloth.pause(1, 2.5)
        return Turn(to, kind, spot)

    def kick(self, figure: Piece, way: complex, follow_mm: float) -> None:
        """Flicks a figure into the ball, so as to send it that way, and lets the figure run on."""
        cloth, start = self.cloth, self.cloth.at[figure]
        require(abs(start - cloth.ball) < LONGEST_FLICK_MM and ((cloth.ball - start) / way).real > 0)
        cloth.strike(figure)
        cloth.meet(figure, BALL, unit(way))
        touch_t, onward = cloth.t, unit(unit(cloth.at[figure] - start) + 2 * unit(way))
        cloth.slide(figure, cloth.at[figure] + onward * follow_mm, BALL)
        cloth.t = touch_t

    def send(self, figure: Piece, to: complex, follow_mm: float, height_mm: float = 0.0) -> Crossing | None:
        """Plays the ball straight to a place."""
        self.kick(figure, to - self.cloth.ball, follow_mm)
        return self.cloth.roll(to, figure, height_mm=height_mm)

    def send_off(self, figure: Piece, other: Piece, on_mm: float) -> Crossing | None:
        """Plays the ball against another figure, which it nudges. It goes on so far, or else out of play."""
        cloth, start = self.cloth, self.cloth.ball
        push = self.step_of(1, 1, cloth.at[other] - start, 1.25)
        way = cloth.at[other] - push * (APART_MM - 5) - start
        require(15 < abs(way) < 350)
        self.kick(figure, way, self.rng.uniform(0.1, 0.4) * min(abs(way), 150))
        cloth.meet(BALL, other, push, figure)
        to = cloth.ball + glance(unit(cloth.ball - start), push) * on_mm
        if not other.keeper:
            cloth.slide(other, cloth.at[other] + push * self.rng.uniform(3, 6), BALL)
        while not cloth.is_inside(to, -45):
            require(abs(to - cloth.ball) > 10)
            to -= unit(to - cloth.ball) * 10
        return cloth.roll(to, other)

    def move(self, figure: Piece, to: complex, incident: str, player: Team | None = None) -> None:
        """Flicks a figure to a place, touching nothing."""
        require(self.may_stand(to) and 15 < abs(to - self.cloth.at[figure]) < LONGEST_FLICK_MM)
        self.cloth.strike(figure, (0.8, 1.8) if player else (0.4, 1.1))
        self.cloth.slide(figure, to)
        self.cloth.settle(incident, player)

    def miss(self, figure: Piece, team: Team, incident: str = "miss") -> None:
        """Flicks a figure at the ball, and just past it or short of it."""
        way = self.cloth.ball - self.cloth.at[figure]
        beside = self.cloth.ball + unit(way) * 1j * self.sign() * self.rng.uniform(APART_MM + 1, 42)
        to = beside + unit(beside - self.cloth.at[figure]) * self.rng.uniform(-15, 70)
        if abs(way) > 200 and self.chance(0.3):
            to = self.cloth.at[figure] + way * self.rng.uniform(0.65, 0.85)
        self.move(figure, to, incident, team)

    def block(self, team: Team) -> None:
        """Flicks a defender into the ball's way."""
        to = self.cloth.ball + self.step_of(45, 170, -self.way[team], 1.3)
        self.move(self.rng.choice(self.cloth.nearest(self.figures[team], to)[:4]), to, "block")

    def brush(self, team: Team, hit: Piece) -> None:
        """A blocker brushes the ball or an attacker, and both are put back (F19, S26, R29)."""
        cloth, blocker = self.cloth, self.one_of(self.figures[team], 4)
        were = {hit: cloth.at[hit], blocker: cloth.at[blocker]}
        way = unit(were[hit] - were[blocker])
        require(abs(were[hit] - were[blocker]) < 300)
        push = way * cmath.rect(1, self.sign() * self.rng.uniform(0.6, 1.1))
        cloth.strike(blocker, (0.4, 1.1))
        cloth.meet(blocker, hit, push)
        cloth.slide(hit, were[hit] + push * self.rng.uniform(6, 14), blocker)
        cloth.slide(blocker, cloth.at[blocker] + unit(way - (way / push).real * push) * 35, hit)
        require(cloth.is_inside(cloth.ball))
        cloth.settle("brush")
        cloth.call(CallKind.BACK, team.opponents)
        cloth.pause(0.8, 2)
        for piece in (blocker, hit):
            cloth.place(piece, were[piece], "put back")

    def stand_up(self, figure: Piece) -> None:
        """Stands a fallen figure up, a little way from where its base lay."""
        at = self.cloth.at[figure] + self.step_of(4.5, 8)
        require(self.may_stand(at) and self.cloth.is_free(at, figure) and self.cloth.gap_mm(figure) > 25)
        self.cloth.place(figure, at, "stand up")

    def set_out(
        self, figure: Piece, near: complex, incident: str, allowed: Callable[[complex], bool] = lambda _: True
    ) -> None:
        """Sets a figure down by hand, as near to a place as there is room and the rules allow."""
        for radius_mm in range(8, 400, 4):
            at = near + self.step_of(0, radius_mm)
            if self.may_stand(at) and allowed(at) and self.cloth.is_free(at, figure, SPACING_MM):
                return self.cloth.place(figure, at, incident)
        raise NoRoomError

    def set_down(self, piece: Piece, at: complex, incident: str) -> None:
        """Sets a piece on an exact spot, first moving aside any figure that is in the way."""
        for other in self.cloth.nearest(self.cloth.at, at)[:4]:
            if other.team and other is not piece and abs(self.cloth.at[other] - at) < APART_MM - 3:
                require(not other.keeper)
                self.set_out(other, at, "make room", lambda spot: abs(spot - at) > SPACING_MM)
        self.cloth.place(piece, at, incident)

    def set_behind(self, figure: Piece, to: complex, incident: str) -> None:
        """Sets a figure just behind the ball, ready to send it to a place."""
        self.set_down(
            figure, self.cloth.ball - unit(to - self.cloth.ball) * self.rng.uniform(27, 36), incident
        )

    def _half(self, kicking: Team, whistle: TrueCall) -> tuple[float, float]:
        cloth, done = self.cloth, len(self.cloth.doings)
        turn = cloth.attempt(partial(self.step, Turn(kicking, CallKind.KICK_OFF)))
        kick_off = next(doing for doing in cloth.doings[done:] if doing.is_play)
        kick_off.calls.append(TrueCall(CallKind.UNDER_WAY, kicking))
        end_t = cloth.whistle_t = kick_off.start_t + 60 * HALF_MINUTES
        with suppress(TimeUpError):
            self._play_on(turn)
        cloth.doings.append(Doing("time", end_t - 1, end_t + 1, (), None, calls=[whistle]))
        cloth.t, cloth.whistle_t, cloth.to_play = end_t + self.rng.uniform(2, 6), math.inf, None
        return kick_off.start_t, end_t

    def _play_on(self, turn: Turn) -> None:
        """Plays until time is up. From a position with no plain way on, the last few turns are unmade."""
        history: list[tuple[Callable[[], None], Turn]] = []
        for _ in range(_MOST_DEAD_ENDS):
            with suppress(NoRoomError):
                while True:
                    history.append((self.cloth.remember(), turn))
                    turn = self.cloth.attempt(partial(self.step, turn))
            del history[max(len(history) - self.rng.randint(1, 3), 1) :]
            go_back, turn = history.pop()
            go_back()
        raise NoRoomError

    def _warm_up(self) -> None:
        for _ in range(self.rng.choice((0, 0, 1, 2, 3))):
            team = self.rng.choice(list(Team))
            self.if_room(partial(self.practise if self.chance(0.65) else self._knock_about, team))
            self.cloth.pause(0.5, 3)

    def _knock_about(self, team: Team) -> None:
        """An idle touch. None is from the centre spot, where it would be a kick-off."""
        cloth = self.cloth
        if abs(cloth.ball) < 60 or not cloth.is_inside(cloth.ball):
            cloth.place(BALL, self.step_of(120, 350), "warm-up")
        figure = self.one_of(self.figures[team])
        to = cloth.ball + self.step_of(40, 150, cloth.ball - cloth.at[figure], 0.6)
        require(not self.send(figure, to, 10))
        cloth.settle("warm-up touch")

    def _pack_up(self) -> None:
        pieces = self.pieces()
        for n, piece in enumerate(self.rng.sample(pieces, self.rng.randrange(len(pieces)))):
            with suppress(NoRoomError):
                self.cloth.place(piece, complex(25 * n - 400, TOUCHLINE_MM + 60), "pack up")
