"""Brushes: touches that set nothing moving. They are soft, or off a keeper, or between two moving pieces."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from referee.events.causes import Causes
from referee.events.contacts import Approach, Contact, Target, collisions, reaches, unmoved
from referee.events.course import Course
from referee.events.flight import fit_flight
from referee.events.moves import Move, PathPoint, Rest, as_complex, as_point
from referee.events.parameters import Parameters
from referee.events.trajectories import Trajectories
from referee.table import BALL, FootballPitch, Measured, Piece, Side, Team, keeper_of
from referee.table.table import Table

_NEGLIGIBLE = 0.004
_REFITTED_S = 0.16
"""How long after a piece is passed its place has been measured again."""
_UNREFITTED_MM = 0.45
"""How far a piece can shift and be reported as it was."""
_SETTLED_EVIDENCE_S = 0.35
"""Sightings this long after a pass say no more about it."""
_OVER_THE_BASES_MM = 20.0
_KEEPERS_REACH_MM = 45.0
"""How far in front of its line a keeper is worked."""
_SAVE_SHARE, _LEAST_SAVE_MM_S = 0.3, 150.0
"""A save changes the ball's velocity by at least that share of it, and that much."""
_SAVE_LOG_ODDS = 5.0
"""That it was the keeper and not a post, well inside the posts."""


@dataclass(frozen=True, slots=True, eq=False)
class Brush:
    """A possible touch that set nothing moving."""

    move: Move
    contact: Contact
    """Its weight is the log-odds of the touch."""
    other_move: Move | None = None
    awaited: bool = False
    """What was passed has not been seen well since."""

    @property
    def probability(self) -> float:
        return float(expit(self.contact.log_weight))


class Brushes:
    """Finds and weighs the brushes of each move."""

    def __init__(self, history: Trajectories, causes: Causes, table: Table, parameters: Parameters) -> None:
        self._history, self._causes, self._table, self._parameters = history, causes, table, parameters
        self._latest: dict[Move, tuple[object, list[Brush]]] = {}
        self._weighed: dict[tuple[Move, Rest | Move], tuple[object, list[Brush]]] = {}

    def keep_only(self, moves: Collection[Move]) -> None:
        self._latest = {}
        self._weighed = {pair: kept for pair, kept in self._weighed.items() if pair[0] in moves}

    def of(self, move: Move) -> list[Brush]:
        """A move's likely brushes. Each explanation asks, so they are kept until the next frame."""
        version = self._history.t, len(self._history.moves), move.version
        if self._latest.get(move, (None,))[0] != version:
            self._latest[move] = version, self._find(move)
        return self._latest[move][1]

    def _find(self, move: Move) -> list[Brush]:
        history, course = self._history, self._causes.course(move)
        if move.piece.keeper:
            return []
        from_t, to_t = float(course.earliest_t[0]), float(course.latest_t[-1])
        points = course.z.tolist()
        xs, ys = [z.real for z in points], [z.imag for z in points]
        low, high = complex(min(xs), min(ys)), complex(max(xs), max(ys))
        middle, span_mm = (
            as_point((low + high) / 2),
            abs(high - low) * 0.75 + 2 * move.path.origin.outline.long_mm,
        )
        brushes: list[Brush] = []
        for piece in history.seen:
            for rest in history.rests_of(piece):
                meanwhile = rest.from_t < to_t and rest.until_t > from_t
                if meanwhile and math.dist(rest.readings[-1][1].at, middle) < span_mm and piece != move.piece:
                    brushes += self._at_rest(course, piece, rest)
        for other in history.moves:
            # Each pair is weighed once: by the ball, by what meets a keeper, or else by the earlier move.
            ours = move.piece == BALL, other.piece.keeper, other.left_t
            if other.piece != move.piece and ours > (other.piece == BALL, False, move.left_t):
                brushes += self._moving(course, other)
        if move.piece == BALL and isinstance(self._table.pitch, FootballPitch):
            brushes += self._unseen_keeper(course, self._table.pitch, brushes)
        return brushes

    def _at_rest(self, course: Course, piece: Piece, rest: Rest) -> list[Brush]:
        move, latest = course.move, rest.readings[-1][1]
        seen_t = min(self._history.last_seen_t(piece), rest.until_t)
        touching_mm = (latest.outline.long_mm + move.path.origin.outline.long_mm) / 2
        within = (np.abs(course.z - as_complex(latest.at)) < 2 * touching_mm).nonzero()[0]
        passed_t = float(course.t[min(within[-1] + 1, len(course.t) - 1) if len(within) else -1])
        steps = int(course.t.searchsorted(passed_t + _SETTLED_EVIDENCE_S))
        version = steps, move.ended, latest, min(seen_t - passed_t, _SETTLED_EVIDENCE_S) // 0.05, rest.until_t
        if self._weighed.get((move, rest), (None,))[0] != version:
            near = reaches(course, as_complex(latest.at), touching_mm)
            brushes = list(self._weigh(course, piece, rest, seen_t)) if near else []
            self._weighed[move, rest] = version, brushes
        return self._weighed[move, rest][1]

    def _weigh(self, course: Course, piece: Piece, rest: Rest, seen_t: float) -> Iterator[Brush]:
        move, parameters = course.move, self._parameters
        before, after = rest.before(float(course.t[0])), rest.readings[-1][1]
        stood = (
            replace(after, sigma_mm=before.sigma_mm / 2) if before.sigma_mm > 2 * after.sigma_mm else before
        )
        friction_mm_s2 = self._causes.friction.mm_s2(piece)
        target = Target(piece, stood, rest.from_t, rest.until_t, friction_mm_s2=friction_mm_s2)
        approach = Approach.of(course, target, parameters)
        contact = approach.blow(target, parameters) if approach else None
        if approach is None or contact is None or contact.log_weight < math.log(_NEGLIGIBLE / 50):
            return
        if contact.t < rest.from_t - parameters.unnoticed_s:
            return  # It was still on its way there, so this is a meeting of two moves.
        if seen_t > contact.t + parameters.unnoticed_s and not piece.keeper:
            shift = as_complex(after.at) - as_complex(before.at)
            sigma_mm = math.hypot(before.sigma_mm, after.sigma_mm, _UNREFITTED_MM * (before is after))
            contact = approach.blow(replace(target, shift=shift, shift_sigma_mm=sigma_mm), parameters)
            if contact is None:
                return
            log_still = math.log(unmoved(abs(shift), sigma_mm) + 1e-6)
            contact = replace(contact, log_weight=contact.log_weight - log_still)
        elif rest.until_t < math.inf and not piece.keeper:
            return  # It set off at about that moment, so this is for its own move to account for.
        awaited = seen_t < contact.t + _REFITTED_S and rest.until_t == math.inf and not piece.keeper
        brush = Brush(move, self._felt(contact), awaited=awaited)
        if brush.probability > _NEGLIGIBLE and not self._flew_over(move, contact):
            yield brush

    def _moving(self, course: Course, other: Move) -> list[Brush]:
        move = course.move
        if other.path.last.t < course.earliest_t[0] or other.path.rested_t > course.latest_t[-1]:
            return []
        version = move.version, other.version
        if self._weighed.get((move, other), (None,))[0] != version:
            contacts = collisions(course, self._causes.course(other), self._parameters)
            found = (Brush(move, self._felt(each), other) for each in contacts)
            self._weighed[move, other] = version, [each for each in found if each.probability > _NEGLIGIBLE]
        return self._weighed[move, other][1]

    def _felt(self, contact: Contact) -> Contact:
        return replace(contact, log_weight=contact.log_weight + math.log(self._parameters.felt_chance))

    def _flew_over(self, move: Move, contact: Contact) -> bool:
        fast = move.piece == BALL and contact.speed_mm_s > 2 * _LEAST_SAVE_MM_S
        flight = fit_flight(move.path, self._table.camera, self._history.t) if fast else None
        return flight is not None and flight.height_mm(contact.t).value > _OVER_THE_BASES_MM

    def _unseen_keeper(self, course: Course, pitch: FootballPitch, known: list[Brush]) -> list[Brush]:
        """The save of a ball that turns in the mouth of a goal, whether or not the keeper was seen."""
        goal = Side.of(float(course.z[np.abs(course.z.real).argmax()].real))
        keeper = keeper_of(Team.HOME if goal is self._history.home_end else Team.AWAY)
        line_mm, mouth_mm = pitch.length_mm / 2, pitch.goal_width_mm / 2
        velocities, ball = np.diff(course.z) / np.diff(course.t), course.move.path.origin
        for n in range(1, len(velocities)):
            start, end, incoming = complex(course.z[n]), complex(course.z[n + 1]), complex(velocities[n - 1])
            stride_s = min(float(course.t[n + 1] - course.t[n]), self._parameters.hold_s)
            onward = start + incoming * stride_s
            arriving = goal * start.real < line_mm and goal * onward.real > line_mm - _KEEPERS_REACH_MM
            in_the_net = abs(end.real) > line_mm and abs(end.imag) < mouth_mm
            turned = abs(velocities[n] - incoming) > max(_SAVE_SHARE * abs(incoming), _LEAST_SAVE_MM_S)
            if not (arriving and turned and goal * incoming.real > 0) or in_the_net:
                continue
            at = start + (onward - start) * min(
                max((goal * (line_mm - ball.outline.long_mm) - start.real) / (onward - start).real, 0), 1
            )
            t = float(course.t[n]) + stride_s * abs(at - start) / abs(onward - start)
            inside_mm = mouth_mm - ball.outline.long_mm / 2 - abs(at.imag)
            if inside_mm < -ball.outline.long_mm or any(
                each.probability > 0.5 and abs(each.contact.t - t) < 2 * stride_s for each in known
            ):
                return []
            step = PathPoint(t, replace(ball, at=as_point(at), sigma_mm=_UNREFITTED_MM * 10), seen=False)
            covered_mm = Measured(float(course.covered_mm[n]) + abs(at - start), abs(onward - start) / 4)
            log_odds = min(max(inside_mm / 2, -1), _SAVE_LOG_ODDS)
            return [Brush(course.move, Contact(BALL, keeper, step, covered_mm, abs(incoming), log_odds))]
        return []
