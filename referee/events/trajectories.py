"""The recent history of every piece: where it has rested, the moves that it has made, and what hid it."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from referee.events.parameters import Parameters
from referee.events.path import Path, Step, as_point, dot, velocity
from referee.table.occlusion import Occlusion
from referee.table.pieces import BALL, Layout, Piece, Position
from referee.table.sighting import Motion, Seen, Sighting

_MEMORY_S = 5.0
_LONGEST_MOVE_S = 5.0
"""Nothing flicked moves for so long. A keeper may, and is cut short to keep its history bounded."""
_SLIDES_FOR_S = 0.35
"""A figure that is on the move after being hidden for longer has been moved afresh."""
_STALLS_FOR_S = 0.3
_ONWARD_S, _THEREABOUTS_MM = 0.1, 15.0
"""A piece that is lost on its way stops about that much further on, give or take as much again and this."""
_SAME_REST_MM = 4.0
"""A piece that is said to be at rest further than this from where it was has moved, and was not refitted."""
_STRIDE_S, _LONGEST_STEP_S = 0.03, 0.1
_STOPPING_MM_S, _LAUNCH_MM_S = 120.0, 300.0
"""A piece that goes from under the first speed to over the second has been hit again."""


@dataclass(slots=True, eq=False)
class Move:
    """One piece's way from one resting place to the next."""

    piece: Piece
    path: Path
    left_t: float
    """By when it had gone: it was seen elsewhere, or its place was seen bare."""
    lay_fallen: bool = False
    ended: bool = False
    lost: bool = False
    """It was last seen on its way, so where it stopped is not known."""
    found_t: float = math.inf
    """When it was first seen at rest, at the end."""
    guessed: bool = False
    """It begins where the piece was only supposed to have stopped, so it may be the rest of that move."""
    let_go: bool = False
    """It is a ball that ran free from a hand, without first coming to rest."""
    unaided: bool = False
    """It seems to have set off with nothing to hit it, as a ball does from the rugby kicker."""

    @property
    def version(self) -> tuple[int, bool, bool]:
        """Changes whenever there is more to go on."""
        return len(self.path.sightings), self.ended, self.lost


@dataclass(slots=True, eq=False)
class Rest:
    """A spell in one place, with each measurement that was made of it."""

    from_t: float
    readings: list[tuple[float, Position]] = field(default_factory=list)
    until_t: float = math.inf
    """The last time that it was seen there, once it has left."""

    def before(self, t: float) -> Position:
        return next((at for when, at in reversed(self.readings) if when < t), self.readings[0][1])


class Trajectories:
    def __init__(self, parameters: Parameters) -> None:
        self.t = 0.0
        self.moves: list[Move] = []
        self.seen: Mapping[Piece, Seen] = {}
        self.masks: deque[tuple[float, Occlusion]] = deque()
        self._parameters = parameters
        self._latest: dict[Piece, Move] = {}
        """For each piece that has not been seen at rest since it moved."""
        self._rests: dict[Piece, deque[Rest]] = {}
        self._vacated_t: dict[Piece, float] = {}
        self._fallen: set[Piece] = set()
        self._thereabouts: dict[Piece, Seen] = {}
        """Where each piece that was lost on its way has probably stopped."""

    def add(self, sighting: Sighting) -> None:
        if sighting.occlusion.cells.size:
            self.masks.append((sighting.t, sighting.occlusion))
        while self.masks and sighting.t - self.masks[0][0] > _MEMORY_S:
            self.masks.popleft()
        if sighting.pieces is not self.seen:
            for piece, seen in sighting.pieces.items():
                if seen is not (before := self.seen.get(piece)):
                    self._note(piece, before, seen, sighting)
            self._part_at_the_play()
        self.t, self.seen = sighting.t, sighting.pieces
        for move in list(self._latest.values()):
            if self.t - move.path.last.t > self._parameters.patience_s or self._overtaken(move):
                self._lose(move)
            elif self.t - move.left_t > _LONGEST_MOVE_S:
                self._end(move, lost=True)
        if self.moves and self.moves[0].ended and self.t - self.moves[0].path.last.t > _MEMORY_S:
            del self.moves[0]

    def restart(self, sighting: Sighting) -> None:
        """Take the table as it is, with no story of how it came to be so."""
        for known in (
            self.moves,
            self._latest,
            self._rests,
            self._vacated_t,
            self._fallen,
            self._thereabouts,
        ):
            known.clear()
        self.seen = {}
        self.add(sighting)

    def end_all(self) -> None:
        for move in list(self._latest.values()):
            self._end(move, lost=True)

    def suppose(self, piece: Piece, step: Step) -> Move:
        """A move as far as that step, for a hidden piece that must have made one."""
        seen = self.last_known(piece)
        move = self._begin(piece, seen, min(seen.since_t, step.t - 1e-3), step.t)
        move.path.steps.append(step)
        self._lose(move)
        return move

    def last_known(self, piece: Piece) -> Seen:
        return self._thereabouts.get(piece) or self.seen[piece]

    def let_go(self, carry: Move, stretch: Path) -> None:
        """The ball has been let go, and `stretch` is its way since."""
        steps = carry.path.steps
        steps[1:] = [step for step in steps[1:] if step.t <= stretch.start_t]
        free = Move(BALL, stretch, stretch.steps[1].t, ended=carry.ended, found_t=carry.found_t, let_go=True)
        self.moves.append(free)
        if self._latest.get(BALL) is carry:
            self._latest[BALL] = free
        carry.ended = carry.lost = True

    def position(self, piece: Piece, t: float) -> Position:
        move = next((move for move in self.moves_of(piece) if not move.ended or move.path.last.t >= t), None)
        return move.path.at(t) if move else self.seen[piece].position

    def layout(self, t: float) -> Layout:
        return {piece: self.position(piece, t) for piece in self.seen}

    def moves_of(self, piece: Piece) -> Iterator[Move]:
        return (move for move in self.moves if move.piece == piece)

    def unfinished(self, piece: Piece) -> Move | None:
        return self._latest.get(piece)

    def following(self, move: Move) -> Move | None:
        """The same piece's next move."""
        return next((other for other in self.moves_of(move.piece) if other.left_t > move.left_t), None)

    def rests_of(self, piece: Piece) -> Iterator[Rest]:
        return iter(self._rests.get(piece, ()))

    def hidden(self, piece: Piece) -> bool:
        return piece not in self.seen or self.seen[piece].motion is Motion.HIDDEN

    def last_seen_t(self, piece: Piece) -> float:
        seen = self.seen.get(piece)
        return -math.inf if seen is None else seen.since_t if seen.motion is Motion.HIDDEN else self.t

    def masks_between(self, from_t: float, to_t: float) -> list[tuple[float, Occlusion]]:
        return [(t, mask) for t, mask in self.masks if from_t <= t <= to_t]

    def _note(self, piece: Piece, before: Seen | None, seen: Seen, sighting: Sighting) -> None:
        if seen.motion is Motion.HIDDEN:
            if seen.vacated:
                self._vacated_t.setdefault(piece, sighting.t)
            return
        if before := self._thereabouts.pop(piece, before):
            self._follow(piece, before, seen, sighting)
        self._vacated_t.pop(piece, None)
        (self._fallen.add if seen.motion is Motion.FALLEN else self._fallen.discard)(piece)
        if seen.motion is Motion.STILL:
            rests = self._rests.setdefault(piece, deque(maxlen=3))
            if not rests or rests[-1].until_t < math.inf:
                rests.append(Rest(seen.since_t))
            readings = rests[-1].readings
            readings[:] = [*readings[:1], *readings[1:][-8:], (sighting.t, seen.position)]

    def _follow(self, piece: Piece, before: Seen, seen: Seen, sighting: Sighting) -> None:
        move, steps = self._latest.get(piece), [self._step(each, sighting) for each in (*seen.glimpses, seen)]
        if seen.motion is Motion.STILL and self._unmade(piece, seen):
            return
        if move and seen.motion is Motion.MOVING and self._moved_afresh(move, steps[0]):
            move = self._resumed(move, steps[0])
        if move is None and seen.motion is Motion.MOVING:
            move = self._rolling_on(piece, steps[0])
        if move is None:
            refitted = math.dist(before.position.at, seen.position.at) < _SAME_REST_MM
            if seen.motion is not Motion.MOVING and refitted:
                return
            rested_t = before.since_t if before.motion in (Motion.HIDDEN, Motion.MOVING) else self.t
            if seen.motion is not Motion.MOVING:
                steps[-1] = replace(steps[-1], t=max(steps[-1].t, rested_t + 1e-3))
            move = self._begin(piece, before, min(rested_t, steps[0].t - 1e-3), steps[0].t)
        move.ended = move.lost = False
        if len(move.path.steps) == 2 and self._was_mistaken(move, steps[0]):
            del move.path.steps[1]
        if seen.motion is Motion.MOVING:
            move.path.steps += steps
            return
        # The last few sightings were of a piece already at rest.
        last = replace(steps[-1], t=max(steps[-1].t, move.path.rested_t + 1e-3))
        move.path.steps[1:] = [*(step for step in move.path.steps[1:] if step.t < last.t), last]
        move.found_t = last.t
        self._end(move)

    def _was_mistaken(self, move: Move, step: Step) -> bool:
        """Whether its one sighting so far was of something else: it has doubled back, with nothing to hit."""
        origin, first = move.path.steps
        out, back = first.z - origin.z, step.z - first.z
        if min(abs(out), abs(back)) < 2 * _SAME_REST_MM or dot(out, back) > 0:
            return False
        others = (
            seen
            for piece, seen in self.seen.items()
            if piece != move.piece and seen.motion is not Motion.HIDDEN
        )
        return all(seen.position.gap(first.position).value > abs(out) for seen in others)

    def _step(self, seen: Seen, sighting: Sighting) -> Step:
        at_hand = sighting.occlusion.distance_mm(seen.position.at) < self._parameters.at_hand_mm
        return Step(seen.since_t, seen.position, seen.touched or at_hand)

    def _begin(self, piece: Piece, origin: Seen, rested_t: float, by_t: float) -> Move:
        left_t = max(min(self._vacated_t.get(piece, by_t), by_t), rested_t + 1e-3)
        rests = self._rests.get(piece)
        if rests and rests[-1].until_t == math.inf:
            rests[-1].until_t = rested_t
        fallen, guessed = piece in self._fallen, origin.position.sigma_mm >= _THEREABOUTS_MM
        move = self._latest[piece] = Move(
            piece, Path(origin.position, rested_t), left_t, fallen, guessed=guessed
        )
        self.moves.append(move)
        return move

    def _lose(self, move: Move) -> None:
        self._end(move, lost=True)
        *_, before, last = move.path.steps
        onward = velocity(before, last) * _ONWARD_S * (last.seen and last.t - before.t < _LONGEST_STEP_S)
        sigma_mm = _THEREABOUTS_MM + abs(onward)
        place = replace(last.position, at=as_point(last.z + onward), sigma_mm=sigma_mm)
        self._thereabouts[move.piece] = Seen(place, Motion.HIDDEN, last.t + _ONWARD_S)
        self._vacated_t.pop(move.piece, None)

    def _part_at_the_play(self) -> None:
        """A figure that was glimpsed, and hidden again until the ball was played, had stopped in between."""
        ball = next(reversed(list(self.moves_of(BALL))), None)
        if (
            ball is None
            or ball.found_t < self.t - _SLIDES_FOR_S
            or ball.path.displacement_mm < _SAME_REST_MM / 2
        ):
            return
        for move in [
            move for move in self.moves if move.piece != BALL and move.path.last.t > ball.path.rested_t
        ]:
            steps = move.path.steps
            for n in range(1, len(steps) - 1):
                glimpse, later = steps[n : n + 2]
                hidden_s = later.t - glimpse.t
                unplayed = glimpse.t + _SLIDES_FOR_S / 2 < ball.path.rested_t < later.t + _LONGEST_STEP_S
                during = unplayed or (
                    hidden_s > 3 * _SLIDES_FOR_S and ball.path.rested_t < later.t and glimpse.t < ball.left_t
                )
                if (
                    glimpse.seen
                    and later.seen
                    and hidden_s > _SLIDES_FOR_S
                    and during
                    and abs(later.z - glimpse.z) > _SAME_REST_MM
                    and not move.piece.keeper
                ):
                    self._part(move, n)
                    break

    def _part(self, move: Move, place: int) -> None:
        steps = move.path.steps
        path = Path(steps[place].position, steps[place].t)
        path.steps += steps[place + 1 :]
        after = Move(
            move.piece, path, path.steps[1].t, ended=move.ended, lost=move.lost, found_t=move.found_t
        )
        del steps[place + 1 :]
        move.ended, move.lost, move.found_t = True, False, steps[-1].t
        self.moves.append(after)
        if self._latest.get(move.piece) is move:
            self._latest[move.piece] = after

    def _overtaken(self, move: Move) -> bool:
        """A figure that went out of sight before the ball was next played has stopped, and may have played it."""
        ball = self._latest.get(BALL)
        played = ball is not None and ball is not move and ball.path.displacement_mm > 2 * _SAME_REST_MM
        return ball is not None and played and ball.path.rested_t > move.path.last.t + 2 * _SLIDES_FOR_S

    def _rolling_on(self, piece: Piece, step: Step) -> Move | None:
        """The move that only seemed to be over: an oval ball stalls, and then topples."""
        move = next(reversed(list(self.moves_of(piece))), None)
        if move is None or move.lost or step.t - move.found_t > _STALLS_FOR_S or step.touched:
            return None
        if not step.position.outline.oval or move.path.displacement_mm < _SAME_REST_MM:
            return None
        if abs(step.z - move.path.last.z) - 2 * step.position.sigma_mm > _STOPPING_MM_S * _STRIDE_S:
            return None
        if (rests := self._rests.get(piece)) and rests[-1].until_t == math.inf:
            rests.pop()
        self._latest[piece], move.found_t = move, math.inf
        return move

    def _end(self, move: Move, *, lost: bool = False) -> None:
        move.ended, move.lost = True, lost
        del self._latest[move.piece]

    def _unmade(self, piece: Piece, seen: Seen) -> bool:
        """Forget the moves of a piece that proves to have stood where it was all along."""
        mistaken = [move for move in self.moves_of(piece) if seen.since_t < move.path.rested_t]
        if not mistaken or math.dist(mistaken[0].path.origin.at, seen.position.at) > _SAME_REST_MM:
            return False
        self.moves = [move for move in self.moves if move not in mistaken]
        self._latest.pop(piece, None)
        rests = self._rests.get(piece, deque())
        while rests and rests[-1].from_t > seen.since_t:
            rests.pop()
        if rests:
            rests[-1].until_t = math.inf
        return True

    def _moved_afresh(self, move: Move, step: Step) -> bool:
        """Whether it had stopped, in sight or out of it, and is off again."""
        *earlier, last = move.path.steps
        stride_mm = abs(step.z - last.z) - 2 * (last.position.sigma_mm + step.position.sigma_mm)
        before = next((other for other in reversed(earlier) if last.t - other.t >= _STRIDE_S), earlier[0])
        watched = last.t - before.t <= _LONGEST_STEP_S
        speed = abs(velocity(before, last))
        if all(abs(each.z - earlier[0].z) < _SAME_REST_MM for each in move.path.steps):
            # It has hardly left its place, and a finger over its edge can make it seem to do that.
            return step.t - move.left_t > _LONGEST_STEP_S and abs(step.z - earlier[0].z) > _SAME_REST_MM
        if step.t - last.t > _LONGEST_STEP_S:
            # It may be lying at the end of its way. But a ball cannot have rolled further than its speed allows.
            rolls_mm = speed**2 / self._parameters.rolling_mm_s2 + _THEREABOUTS_MM / 2
            return move.piece == BALL and watched and before.seen and stride_mm > rolls_mm
        onward = stride_mm / max(step.t - last.t, 1e-3)
        if watched:
            return (
                onward > (_LAUNCH_MM_S if speed < _STOPPING_MM_S else math.inf)
                or onward > _STOPPING_MM_S > 4 * speed
            )
        slides = move.piece != BALL and len(earlier) > 1 and last.t - earlier[-1].t > _SLIDES_FOR_S
        return slides and onward > _STOPPING_MM_S / 2

    def _resumed(self, move: Move, step: Step) -> Move:
        """End that move where it was last seen to be part of it, and begin the next from there."""
        steps = move.path.steps
        unseen = move.piece != BALL and len(steps) > 2 and steps[-1].t - steps[-2].t > _SLIDES_FOR_S
        unseen = unseen and move.path.displacement_mm > _SAME_REST_MM
        onward = [steps.pop()] if unseen else []
        self._end(move, lost=unseen)
        last, unmoved = move.path.last, move.path.displacement_mm < _SAME_REST_MM
        if unmoved and last.position.sigma_mm > 2 * move.path.origin.sigma_mm:
            steps[-1] = last = replace(last, position=move.path.origin)
        path = Path(last.position, min(last.t, step.t - 1e-3))
        path.steps += onward
        after = self._latest[move.piece] = Move(move.piece, path, (onward or [step])[0].t)
        self.moves.append(after)
        return after
