"""What could have set a piece moving, and how well each of those fits what was seen.

Every weight is the logarithm of a density over where the piece went, so causes of any kind can be compared.
"""

import cmath
import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import StrEnum

from referee.events.contacts import Contact, Target, blow, closest_pass, reaches, unmoved
from referee.events.course import Course
from referee.events.kinematics import Friction, set_off_by_t, timing
from referee.events.moves import Move, PathPoint, as_complex, as_point, dot, unit
from referee.events.parameters import Parameters, Spread
from referee.events.trajectories import Trajectories
from referee.table import BALL, Measured, Piece, Pitch

_TOO_SOON = -8.0
"""Log-odds of a flick that the same figure's next move follows at once."""
_HANDLED = 4.0
"""Log-odds of a carry, for a figure that lay fallen or turns up behind the ball."""
_FALSE_START_MM = 25.0
_SURE_BLOW = -8.0
_SWERVED = 0.05
"""The chance that a flicked figure goes round something that is in his straight way."""
_SLID_ON = 0.5
"""The chance that a piece lost from sight on its way had some distance still to go."""
_MISLAID_S = 8.0
"""No hand hides a piece for so long. It was mislaid, and moved at some time before it was found."""
_FROM_THE_ARM = 1.0
"""How strongly a flick goes away from the arm that makes it, as the concentration of a von Mises."""
_STRIKES_FROM_MM = 90.0
"""How far a figure usually comes to play the ball."""
SLIDES_AT_MOST_S = 1.0
"""No figure slides for longer: it would have left the table."""
_SLIGHT_MM = 6.0
"""A shorter move says nothing of how it unfolded."""


class CauseKind(StrEnum):
    """The ways in which a piece comes to move."""

    NOTHING = "nothing"
    """It only seemed to move, or was jogged by a finger."""
    FLICKED = "flicked"
    """Or, of the ball, sent off by no figure."""
    CARRIED = "carried"
    KNOCKED = "knocked"


@dataclass(frozen=True, slots=True, eq=False)
class Cause:
    """One hypothesis of what set a move going, and its weight."""

    kind: CauseKind
    log_weight: float
    contact: Contact | None = None
    by: Move | None = None
    """What knocked it. None, with a contact, if that figure is still hidden."""

    @property
    def unseen(self) -> bool:
        return self.contact is not None and (self.by is None or not self.contact.covered_mm.sigma)


class Causes:
    """Weighs the possible causes of each move. Each fit is kept until there is more to go on."""

    def __init__(self, history: Trajectories, pitch: Pitch, parameters: Parameters) -> None:
        self._history, self._pitch, self._parameters = history, pitch, parameters
        self.friction = Friction(parameters)
        self.setting_out = False
        """The ball has gone out, or a piece has been carried, since a figure last played it."""
        self._courses: dict[Move, tuple[object, Course]] = {}
        self._blows: dict[tuple[Move, Move], tuple[object, Contact | None]] = {}
        self._hands: dict[Move, tuple[float, complex]] = {}

    def keep_only(self, moves: Collection[Move]) -> None:
        self._courses = {move: kept for move, kept in self._courses.items() if move in moves}
        self._hands = {move: kept for move, kept in self._hands.items() if move in moves}
        self._blows = {
            pair: kept for pair, kept in self._blows.items() if all(each in moves for each in pair)
        }

    def course(self, move: Move) -> Course:
        if move not in self._courses or self._courses[move][0] != move.version:
            friction = self.friction.mm_s2(move.piece)
            fitted = timing(move, self._history, friction, self._parameters)
            self._courses[move] = move.version, Course.of(move, fitted, friction)
        return self._courses[move][1]

    def of(self, move: Move) -> list[Cause]:
        """The possible causes of a move, likeliest first."""
        if move.piece.keeper:
            return [Cause(CauseKind.NOTHING, 0.0)]  # He is on a rod, and never still.
        causes = self._by_hand(move) + ([] if move.lay_fallen else self._by_pieces(move))
        return sorted(causes, key=lambda cause: -cause.log_weight)

    def _by_hand(self, move: Move) -> list[Cause]:
        parameters, fitted, target = self._parameters, self.course(move).timing, self._target(move)
        length_mm = max(move.path.displacement_mm, 0.1)
        at_hand, arm = self._hand(move)
        carried = at_hand + _sent(parameters.carry_chance, parameters.carry_mm, length_mm) + fitted.carried
        carried += math.log(parameters.setting_out_factor) * (
            self.setting_out or self._pitch.beyond_mm(move.path.origin.at) > 0
        )
        jogged = math.exp(at_hand + _sent(parameters.jog_chance, parameters.jog_mm, length_mm))
        slid_on = math.exp(_sent(_SLID_ON, parameters.flick_mm, length_mm)) * move.guessed
        nothing = math.log(unmoved(move.path.outline_shift_mm, target.shift_sigma_mm) + jogged + slid_on)
        if move.piece == BALL:
            flicked = _sent(1.0 if move.let_go else parameters.unaided_chance, parameters.ball_mm, length_mm)
            # It counts twice, since with nothing seen to hit the ball it is all the evidence there is.
            flicked += fitted.sent
        else:
            flicked = at_hand + _sent(parameters.flick_chance, parameters.flick_mm, length_mm)
            flicked -= _FROM_THE_ARM * dot(unit(move.path.leaving()), arm)
            flicked += math.log(_SWERVED) * self._went_through_the_ball(move)
            if self._was_false_start(move):
                nothing = max(nothing, flicked) if length_mm < _FALSE_START_MM else nothing
                flicked += _TOO_SOON
            if move.left_t - move.path.rested_t > _MISLAID_S:
                flicked += _TOO_SOON / 2
        if move.lay_fallen or move.set_down:
            carried, flicked = carried + _HANDLED, flicked - _HANDLED
        return [
            Cause(CauseKind.NOTHING, nothing),
            Cause(CauseKind.FLICKED, flicked + fitted.sent),
            Cause(CauseKind.CARRIED, carried),
        ]

    def _by_pieces(self, move: Move) -> list[Cause]:
        history, target = self._history, self._target(move)
        sent = self.course(move).timing.sent if move.path.displacement_mm > _SLIGHT_MM else 0.0
        causes = []
        for other in history.moves:
            pushes = move.piece == BALL or not other.piece.keeper
            if other.piece != move.piece and pushes and (contact := self._blow(other, move, target)):
                log_weight = contact.log_weight + sent + self._coincidence(other, move)
                causes.append(Cause(CauseKind.KNOCKED, log_weight, contact, other))
        if move.piece == BALL and not move.let_go:
            by_t = target.until_t + self._parameters.hold_s
            figures = (piece for piece in history.seen if piece != BALL)
            hidden = (each for each in figures if history.hidden(each) and history.last_seen_t(each) < by_t)
            causes += [
                replace(cause, log_weight=cause.log_weight + sent)
                for piece in hidden
                if (cause := self._unseen_striker(move, piece))
            ]
        return causes

    def may_have_been_hit(self, move: Move) -> bool:
        """Whether a figure that seems to have set off alone could have been hit by something still hidden."""
        history, parameters, origin = self._history, self._parameters, move.path.origin
        away, length_mm = unit(move.path.leaving()), max(move.path.displacement_mm, 0.1)
        knocked = _sent(parameters.flick_chance, parameters.knocked_mm, length_mm)
        for piece in history.seen:
            if piece != move.piece and history.last_seen_t(piece) < move.left_t + parameters.unnoticed_s:
                way = as_complex(origin.at) - as_complex(history.last_known(piece).position.at)
                weight = knocked + math.log(max(dot(unit(way), away), 1e-9)) - abs(way) / _STRIKES_FROM_MM
                if weight > self.of(move)[0].log_weight + math.log(1 - parameters.firm):
                    return True
        return False

    def _coincidence(self, by: Move, move: Move) -> float:
        """The log-odds against a hand's having moved it at the very moment when something else reached it."""
        known_s = move.left_t - move.path.rested_t + 2 * self.course(by).timing.start.sigma
        return max(math.log(self._parameters.lingers_s / (known_s + self._parameters.unnoticed_s)), 0.0)

    def _blow(self, by: Move, move: Move, target: Target) -> Contact | None:
        too_late = by.path.rested_t > target.until_t + self._parameters.hold_s
        if too_late or by.path.last.t < move.path.rested_t - 1:
            return None
        if by.piece != BALL and not by.piece.keeper and move.path.rested_t > by.left_t + SLIDES_AT_MOST_S:
            return None
        # Only the start of the move bears on the contact, until its end says how hard that was.
        version = by.version, move.ended, min(move.version[0], 8)
        if (by, move) not in self._blows or self._blows[by, move][0] != version:
            course = self.course(by)
            touching_mm = (by.path.origin.outline.long_mm + target.position.outline.long_mm) / 2
            near = reaches(course, as_complex(target.position.at), touching_mm)
            self._blows[by, move] = version, blow(course, target, self._parameters) if near else None
        return self._blows[by, move][1]

    def _unseen_striker(self, ball: Move, piece: Piece) -> Cause | None:
        """The cause that a figure, unseen since the ball set off, was behind it."""
        parameters, origin, away = self._parameters, ball.path.origin, unit(ball.path.leaving())
        seen, under_way = self._history.last_known(piece), self._history.unfinished(piece)
        radii_mm = origin.outline.mean_radius_mm + seen.position.outline.mean_radius_mm
        touching = as_complex(origin.at) - away * radii_mm
        way = touching - as_complex(seen.position.at)
        aim = dot(unit(way + away * (_SLIGHT_MM + 2 * seen.position.sigma_mm)), away)
        aim += parameters.oval_throw_rad * origin.outline.oval
        if aim <= 0:
            return None
        chance = 1.0 if under_way or seen.vacated else parameters.flick_chance
        weight = _sent(chance * math.pi * aim, parameters.ball_mm, max(ball.path.displacement_mm, 0.1))
        position = replace(seen.position, at=as_point(touching), sigma_mm=_SLIGHT_MM)
        step = PathPoint(self.course(ball).timing.start.value, position, seen=False)
        speed = math.sqrt(2 * self.friction.mm_s2(piece) * (abs(way) + _SLIGHT_MM))
        covered_mm = abs(way) + (float(self.course(under_way).covered_mm[-1]) if under_way else 0)
        contact = Contact(piece, BALL, step, Measured(covered_mm), speed, weight)
        return Cause(CauseKind.KNOCKED, weight - abs(way) / _STRIKES_FROM_MM, contact, under_way)

    def _target(self, move: Move) -> Target:
        path, course = move.path, self.course(move)
        leaving = path.leaving()
        first = next((step for step in path.steps[1:] if step.z - path.steps[0].z == leaving), path.last)
        sigma_mm = math.hypot(path.origin.sigma_mm, first.position.sigma_mm)
        return Target(
            move.piece,
            path.origin,
            path.rested_t,
            set_off_by_t(move, course.friction_mm_s2),
            leaving,
            sigma_mm,
            path.displacement_mm,
            course.timing.start,
            course.friction_mm_s2,
        )

    def _hand(self, move: Move) -> tuple[float, complex]:
        """The log of the chance that a hand was at the piece as it left, and the side of its arm."""
        if move not in self._hands:
            parameters, at = self._parameters, move.path.origin.at
            masks = self._history.masks_between(move.path.rested_t - parameters.hold_s, move.left_t)
            latest = masks[:: -max(len(masks) // 8, 1)]
            near = next((mask for _, mask in latest if mask.distance_mm(at) < parameters.at_hand_mm), None)
            shown = bool(masks) and self._pitch.beyond_mm(at) < 0
            unseen = math.log(parameters.hand_unseen_chance) * shown
            self._hands[move] = (0.0, near.arm_side(at)) if near else (unseen, 0j)
        return self._hands[move]

    def _went_through_the_ball(self, move: Move) -> bool:
        """Whether the ball lay in a figure's way, and lies there still. A hand lifts him over it."""
        history, path = self._history, move.path
        if history.last_seen_t(BALL) < move.found_t:
            return False
        rests = history.rests_of(BALL)
        lay = next(
            (rest for rest in rests if rest.from_t < path.rested_t and rest.until_t > move.found_t), None
        )
        if lay is None:
            return False
        ball = lay.before(move.found_t)
        way = closest_pass([step.z for step in path.steps], as_complex(ball.at)) - as_complex(ball.at)
        overlap_mm = ball.reach_mm(cmath.phase(way)) + path.origin.outline.mean_radius_mm - abs(way)
        return overlap_mm > 2 * math.hypot(self._parameters.outline_mm, ball.sigma_mm, path.origin.sigma_mm)

    def _was_false_start(self, move: Move) -> bool:
        after = self._history.following(move)
        if after is None or after.path.displacement_mm < _SLIGHT_MM or after.guessed:
            return False
        if not move.path.sightings:
            return False  # It is only known by what it did to the ball.
        stayed = bool(self._history.masks) and self._hand_stayed(move, after)
        soon = after.left_t - move.path.last.t < self._parameters.next_flick_s
        return (stayed or soon) and (
            move.path.displacement_mm < _FALSE_START_MM or (stayed and not self._hit_something(move))
        )

    def _hit_something(self, move: Move) -> bool:
        return any(
            by is move and contact and contact.log_weight > _SURE_BLOW
            for (by, _), (_, contact) in self._blows.items()
        )

    def _hand_stayed(self, move: Move, after: Move) -> bool:
        masks = self._history.masks_between(move.path.last.t, after.path.rested_t)
        at = move.path.last.position.at
        return all(
            mask.distance_mm(at) < self._parameters.at_hand_mm for _, mask in masks[:: len(masks) // 8 + 1]
        )


def _sent(chance: float, lengths_mm: Spread, length_mm: float) -> float:
    """The log-density of a move that long, in any one direction."""
    return math.log(chance / (math.tau * length_mm)) + lengths_mm.log_density(length_mm)
