"""The recent history of every piece: where it has rested, the moves that it has made, and what hid it."""

import math
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import replace

from referee.events import segmentation
from referee.events.moves import Move, Path, PathPoint, Rest
from referee.events.parameters import Parameters
from referee.events.segmentation import SAME_REST_MM, SLIDES_FOR_S, THEREABOUTS_MM
from referee.table import BALL, Layout, Piece, Position, Team
from referee.table.sighting import Motion, Occlusion, Seen, Sighting

_MEMORY_S = 5.0
_LONGEST_MOVE_S = 5.0
"""Nothing flicked moves for so long. A keeper may, and is cut short to keep its history bounded."""


class Trajectories:
    """Cuts sightings into rests and moves, and keeps the last few seconds of them."""

    def __init__(self, parameters: Parameters) -> None:
        self.t = 0.0
        self.moves: list[Move] = []
        self.seen: Mapping[Piece, Seen] = {}
        self.home_end = Team.HOME.starting_end
        """As vision last reported it. It says whose an unseen keeper is."""
        self.masks: deque[tuple[float, Occlusion]] = deque()
        self._parameters = parameters
        self._latest: dict[Piece, Move] = {}
        """For each piece that has not been seen at rest since it moved."""
        self._rests: dict[Piece, deque[Rest]] = {}
        self._vacated_t: dict[Piece, float] = {}
        self._fallen: set[Piece] = set()
        self._thereabouts: dict[Piece, Seen] = {}
        """Where each piece that was lost on its way has probably stopped."""
        self._ghosts: dict[Piece, Position] = {}
        """Where vision has each piece that it has probably confused with a hand."""

    def add(self, sighting: Sighting) -> None:
        if sighting.occlusion.cells.size:
            self.masks.append((sighting.t, sighting.occlusion))
        while self.masks and sighting.t - self.masks[0][0] > _MEMORY_S:
            self.masks.popleft()
        if sighting.pieces is not self.seen:
            sighting = self._without_hands(sighting)
            for piece, seen in sighting.pieces.items():
                if seen is not (before := self.seen.get(piece)):
                    self._note(piece, before, seen, sighting)
            self._part_at_the_play()
            # One that has left the table comes back by hand, from where it was last seen.
            gone = (piece for piece in self.seen.keys() - sighting.pieces.keys() if self.seen[piece].vacated)
            self._thereabouts = {piece: self.seen[piece] for piece in gone} | self._thereabouts
        self.t, self.seen, self.home_end = sighting.t, sighting.pieces, sighting.home_end
        for move in list(self._latest.values()):
            self._end_if_over(move)
        if self.moves and self.moves[0].ended and self.t - self.moves[0].path.last.t > _MEMORY_S:
            del self.moves[0]

    def restart(self, sighting: Sighting) -> None:
        """Take the table as it is, with no story of how it came to be so."""
        self.moves, self._latest, self._rests = [], {}, {}
        self._vacated_t, self._fallen, self._thereabouts = {}, set(), {}
        self.seen = {}
        self.add(sighting)

    def end_all(self) -> None:
        for move in list(self._latest.values()):
            self._end(move, lost=True)

    def suppose(self, piece: Piece, step: PathPoint) -> Move:
        """A move as far as that step, for a hidden piece that must have made one."""
        seen = self.last_known(piece)
        move = self._begin(piece, seen, min(seen.since_t, step.t - 1e-3), step.t)
        move.path.steps.append(step)
        self._lose(move)
        return move

    def last_known(self, piece: Piece) -> Seen:
        return self._thereabouts.get(piece) or self.seen[piece]

    def let_go(self, carry: Move, stretch: Path) -> None:
        """Ends a carry of the ball, and makes a move of `stretch`, its way since it was let go."""
        steps = carry.path.steps
        steps[1:] = [step for step in steps[1:] if step.t <= stretch.start_t]
        free = Move(BALL, stretch, stretch.steps[1].t, let_go=True)
        free.ended, free.lost, free.found_t = carry.ended, carry.lost, carry.found_t
        self.moves.append(free)
        if self._latest.get(BALL) is carry:
            self._latest[BALL] = free
        carry.ended = carry.lost = True

    def part(self, move: Move, pause: PathPoint, until_t: float) -> None:
        """Cuts a figure's move in two. It waited out of sight, at about that step, until then."""
        place = sum(step.t < pause.t for step in move.path.steps)
        move.path.steps.insert(place, pause)
        after = self._part_at(move, place)
        move.left_t, move.lost = min(move.left_t, pause.t), True
        after.path.begin_at(until_t)
        after.path.rested_t = after.path.start_t

    def position(self, piece: Piece, t: float) -> Position:
        move = next((move for move in self.moves_of(piece) if not move.ended or move.path.last.t >= t), None)
        if move is None:
            return self.seen[piece].position
        # One that left at some time under a hand did not drift away through all of that time.
        undated = move.path.start_t == move.path.rested_t and t < move.left_t - SLIDES_FOR_S
        return move.path.origin if undated else move.path.at(t)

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

    def was_astray(self, piece: Piece, t: float) -> bool:
        """Whether it had left its place by then, and has yet to be seen anywhere."""
        move = self._latest.get(piece)
        lost = piece in self._thereabouts or (move is not None and move.left_t < t)
        return self.hidden(piece) and (lost or self._vacated_t.get(piece, math.inf) < t)

    def last_seen_t(self, piece: Piece) -> float:
        seen = self.seen.get(piece)
        return -math.inf if seen is None else seen.since_t if seen.motion is Motion.HIDDEN else self.t

    def masks_between(self, from_t: float, to_t: float) -> list[tuple[float, Occlusion]]:
        return [(t, mask) for t, mask in self.masks if from_t <= t <= to_t]

    def _without_hands(self, sighting: Sighting) -> Sighting:
        """The sighting with each piece that is probably part of a hand left where it was hidden."""
        mistaken = {}
        for piece, seen in sighting.pieces.items():
            before, ghost = self.seen.get(piece), self._ghosts.pop(piece, None)
            if before is None or seen is before:
                continue
            if self._is_a_hand(piece, seen, ghost, sighting.occlusion):
                hidden = before if self.hidden(piece) else Seen(before.position, Motion.HIDDEN, self.t)
                self._ghosts[piece], mistaken[piece] = seen.position, hidden
        return replace(sighting, pieces={**sighting.pieces, **mistaken}) if mistaken else sighting

    def _is_a_hand(self, piece: Piece, seen: Seen, ghost: Position | None, mask: Occlusion) -> bool:
        before, parameters = self.seen[piece], self._parameters
        if seen.motion is Motion.HIDDEN:
            return seen.position == ghost
        # Figures are carried and flicked under hands all the time, and a ghost of one stops no play.
        resting_ball = piece == BALL and piece not in self._latest
        if ghost and resting_ball:
            return segmentation.is_still_a_hand(seen, ghost, before.position, mask, parameters)
        return segmentation.is_a_hand(seen, before, mask, parameters, at_rest=resting_ball)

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
        move = move or self._tumbling_on(piece, seen)
        if seen.motion is Motion.MOVING:
            if move is None:
                move = self._rolling_on(piece, steps[0])
            elif segmentation.is_off_again(move, steps[0], self._parameters):
                move = self._resumed(move, steps[0])
        if move is None:
            refitted = math.dist(before.position.at, seen.position.at) < SAME_REST_MM
            if seen.motion is not Motion.MOVING and refitted:
                return
            rested_t = before.since_t if before.motion in (Motion.HIDDEN, Motion.MOVING) else self.t
            if seen.motion is not Motion.MOVING:
                steps[-1] = replace(steps[-1], t=max(steps[-1].t, rested_t + 1e-3))
            move = self._begin(piece, before, min(rested_t, steps[0].t - 1e-3), steps[0].t)
        move.ended = move.lost = False
        if segmentation.was_mistaken(move, steps[0], self.seen):
            del move.path.steps[1]
        if seen.motion is Motion.MOVING:
            move.path.steps += steps
            return
        # The last few sightings were of a piece already at rest.
        last = replace(steps[-1], t=max(steps[-1].t, move.path.rested_t + 1e-3))
        move.path.steps[1:] = [*(step for step in move.path.steps[1:] if step.t < last.t), last]
        move.found_t = last.t
        self._end(move)

    def _step(self, seen: Seen, sighting: Sighting) -> PathPoint:
        at_hand = sighting.occlusion.distance_mm(seen.position.at) < self._parameters.at_hand_mm
        return PathPoint(seen.since_t, seen.position, seen.touched or at_hand)

    def _begin(self, piece: Piece, origin: Seen, rested_t: float, by_t: float) -> Move:
        left_t = max(min(self._vacated_t.get(piece, by_t), by_t), rested_t + 1e-3)
        rests = self._rests.get(piece)
        if rests and rests[-1].until_t == math.inf:
            rests[-1].until_t = rested_t
        fallen, guessed = piece in self._fallen, origin.position.sigma_mm >= THEREABOUTS_MM
        move = self._latest[piece] = Move(
            piece, Path(origin.position, rested_t), left_t, fallen, guessed=guessed
        )
        self.moves.append(move)
        return move

    def _end_if_over(self, move: Move) -> None:
        """End a move that no rest has ended, if no more will be seen of it."""
        given_up = self.t - move.path.last.t > self._parameters.patience_s
        if self.hidden(move.piece) and segmentation.was_left_rocking(move, self.t):
            move.found_t = move.path.last.t
            self._end(move)
        elif self._is_covered(move.piece) and (
            stop := segmentation.died_away(move, self.t, self._parameters)
        ):
            move.path.steps.append(stop)
            move.found_t, self._thereabouts[BALL] = stop.t, Seen(stop.position, Motion.HIDDEN, stop.t)
            self._end(move)
        elif given_up or segmentation.is_overtaken(move, self._latest.get(BALL)):
            self._lose(move)
        elif self.t - move.left_t > _LONGEST_MOVE_S:
            self._end(move, lost=True)

    def _is_covered(self, piece: Piece) -> bool:
        """Whether it is hidden, and may be where it was last seen."""
        return self.hidden(piece) and piece not in self._vacated_t

    def _end(self, move: Move, *, lost: bool = False) -> None:
        move.ended, move.lost = True, lost
        del self._latest[move.piece]

    def _unmade(self, piece: Piece, seen: Seen) -> bool:
        """Forget the moves of a piece that proves to have stood where it was all along."""
        mistaken = [move for move in self.moves_of(piece) if seen.since_t < move.path.rested_t]
        if not mistaken or math.dist(mistaken[0].path.origin.at, seen.position.at) > SAME_REST_MM:
            return False
        self.moves = [move for move in self.moves if move not in mistaken]
        if move := self._latest.get(piece):
            self._end(move, lost=True)
        rests = self._rests.get(piece, deque())
        while rests and rests[-1].from_t > seen.since_t:
            rests.pop()
        if rests:
            rests[-1].until_t = math.inf
        return True

    def _lose(self, move: Move) -> None:
        self._end(move, lost=True)
        self._thereabouts[move.piece] = segmentation.thereabouts(move)
        self._vacated_t.pop(move.piece, None)

    def _last_move(self, piece: Piece) -> Move | None:
        return next((move for move in reversed(self.moves) if move.piece == piece), None)

    def _rolling_on(self, piece: Piece, step: PathPoint) -> Move | None:
        """Open again a move that only seemed to be over."""
        move = self._last_move(piece)
        if move is None or not segmentation.rolls_on(move, step):
            return None
        if (rests := self._rests.get(piece)) and rests[-1].until_t == math.inf:
            rests.pop()
        self._latest[piece], move.found_t = move, math.inf
        return move

    def _tumbling_on(self, piece: Piece, seen: Seen) -> Move | None:
        """Open again the move of a figure that has fallen, but is still rolling or has righted itself."""
        move = self._last_move(piece) if piece in self._fallen else None
        if move is None or not segmentation.tumbles_on(move, seen):
            return None
        self._latest[piece], move.found_t = move, math.inf
        return move

    def _resumed(self, move: Move, step: PathPoint) -> Move:
        """End that move where it was last seen to be part of it, and begin the next from there."""
        steps, unmoved = move.path.steps, move.path.displacement_mm < SAME_REST_MM
        unseen = not unmoved and segmentation.came_out_afresh(move)
        onward = [steps.pop()] if unseen else []
        self._end(move, lost=unseen)
        if unmoved and steps[-1].position.sigma_mm > 2 * move.path.origin.sigma_mm:
            steps[-1] = replace(steps[-1], position=move.path.origin)
        path = Path(steps[-1].position, min(steps[-1].t, step.t - 1e-3))
        path.steps += onward
        after = self._latest[move.piece] = Move(move.piece, path, (onward or [step])[0].t)
        self.moves.append(after)
        return after

    def _part_at_the_play(self) -> None:
        ball = self._last_move(BALL)
        if ball is None or ball.found_t < self.t - self._parameters.patience_s:
            return
        for move in list(self.moves):
            if aiming := segmentation.taking_aim(move, ball, self._parameters):
                move.path.steps.insert(1, aiming)
                move.set_down, move.left_t = True, min(move.left_t, aiming.t)
            if (place := 1 if aiming else segmentation.pause_before_play(move, ball)) is not None:
                self._part_at(move, place)

    def _part_at(self, move: Move, place: int) -> Move:
        self.moves.append(after := move.parted_at(place))
        if self._latest.get(move.piece) is move:
            self._latest[move.piece] = after
        return after
