"""Puts stories together from an explanation: who began each, what it touched, and the lines crossed."""

from collections.abc import Collection, Mapping, Sequence

from referee.events.brushes import Brush, Brushes
from referee.events.causes import Cause, CauseKind, Causes
from referee.events.explanations import root_of
from referee.events.linesman import Linesman
from referee.events.moves import PLAYED_MM, Move
from referee.events.parameters import Parameters
from referee.events.segmentation import ROCKS_AFTER_S, arrived_t
from referee.events.stories import INSTANT_S, Progress, Story
from referee.events.trajectories import Trajectories
from referee.table import BALL
from referee.table.table import Table


class Assembler:
    """Makes stories of a choice of causes, adding their brushes and their crossings."""

    def __init__(
        self, history: Trajectories, causes: Causes, progress: Progress, table: Table, parameters: Parameters
    ) -> None:
        self._history, self._causes, self._progress = history, causes, progress
        self._table, self._hold_s = table, parameters.hold_s
        self._brushes = Brushes(history, causes, table, parameters)
        self._linesmen: dict[Move, Linesman] = {}

    def keep_only(self, moves: Collection[Move]) -> None:
        self._linesmen = {move: linesman for move, linesman in self._linesmen.items() if move in moves}
        self._brushes.keep_only(moves)

    def stories(self, causes: Mapping[Move, Cause], flipped: Sequence[Brush] = ()) -> list[Story]:
        """The stories still to be told, given those causes, with `flipped` brushes the less likely way."""
        stories = self._chains(causes)
        flicks = [story for story in stories if story.kind is CauseKind.FLICKED]
        for story, brushes in [(story, self.brushes(story)) for story in flicks]:
            for brush in brushes:
                if (brush.probability > 0.5) != any(brush.contact == each.contact for each in flipped):
                    _add_brush(story, brush, flicks)
        for story in flicks:
            story.put_in_order(causes, self._causes.friction.mm_s2(story.piece))
            stops_t = (self._stopped_t(move) for move in story.moves)
            story.stopped_t = min(max(stops_t), story.cut_t)
            self._add_lines(story)
        return stories

    def brushes(self, story: Story) -> list[Brush]:
        if story.kind is not CauseKind.FLICKED:
            return []
        every = (brush for move in story.moves for brush in self._brushes.of(move))
        since_t = story.start_t - self._hold_s
        return [brush for brush in every if brush.contact.t > since_t and not self._is_past(story, brush)]

    def keep_watch(self) -> None:
        """Let the linesmen see every frame, though stories are weighed less often."""
        for ball, linesman in self._linesmen.items():
            if not ball.ended:
                linesman.watch(self._history.t)

    def watch_lines(self, story: Story) -> None:
        """Has a linesman watch the story's ball. It is only for the best, since he says each thing once."""
        for ball in (move for move in story.moves if move.piece == BALL and story.kind is CauseKind.FLICKED):
            if ball not in self._linesmen:
                self._linesmen[ball] = Linesman(ball, self._history, self._table.pitch, self._table.camera)
            ball.unaided = story.piece == BALL
            ball.path.begin_at(self._causes.course(ball).timing.start.value)
            self._linesmen[ball].watch(self._history.t)
            self._add_lines(story)

    def _stopped_t(self, move: Move) -> float:
        t = float(self._causes.course(move).t[-1])
        return t if move.piece == BALL else min(t, arrived_t(move) + ROCKS_AFTER_S)

    def _is_past(self, story: Story, brush: Brush) -> bool:
        """Whether it was with a later flick, which has settled and so has told it."""
        told, other = self._progress, brush.other_move
        if other is None or other not in told.causes or other.piece.keeper or other.left_t < story.start_t:
            return False
        return root_of(other, told.causes) not in told.flicks and other not in story.moves

    def _chains(self, causes: Mapping[Move, Cause]) -> list[Story]:
        """Each move that nothing knocked, with all that it went on to knock."""
        told, stories = self._progress, dict[Move, Story]()
        for move in sorted(causes, key=lambda move: causes[move].by is not None):
            root, cause = root_of(move, causes), causes[move]
            if root is move and (move in told.flicks or move not in told.causes):
                stories[move] = self._begun(move, cause)
            elif root is not None and root in stories:
                stories[root].moves.append(move)
                stories[root].contacts += [cause.contact] if cause.contact else []
                if root.piece.keeper:  # He is always moving, and that is a flick only if he plays the ball.
                    stories[root].kind = CauseKind.FLICKED
            elif move not in told.causes:
                # What knocked it has been told, so there is nothing to add, unless the ball has far to go.
                played = move.piece == BALL and move.path.displacement_mm > PLAYED_MM
                stories[move] = self._begun(
                    move, Cause(CauseKind.FLICKED if played else CauseKind.NOTHING, 0.0)
                )
        return list(stories.values())

    def _begun(self, move: Move, cause: Cause) -> Story:
        if contact := cause.contact:
            start_t = contact.t - contact.covered_mm.value / contact.speed_mm_s
            return Story(move, CauseKind.FLICKED, contact.mover, start_t, [move], [contact])
        return Story(move, cause.kind, move.piece, float(self._causes.course(move).t[0]), [move])

    def _add_lines(self, story: Story) -> None:
        watched = (self._linesmen[move] for move in story.moves if move in self._linesmen)
        story.lines = [
            each for linesman in watched for each in linesman.events if story.start_t < each.t < story.cut_t
        ]


def _add_brush(story: Story, brush: Brush, flicks: Sequence[Story]) -> None:
    """Adds a brush to its flick. Between two flicks it goes to the later, which takes over any ball in it."""
    other = next((each for each in flicks if brush.other_move in each.moves), story)
    earlier, later = sorted((story, other), key=lambda each: each.start_t)
    later.contacts.append(brush.contact)
    if later is not story and brush.move.piece == BALL and brush.move not in later.moves:
        later.moves.append(brush.move)
        earlier.cut_t, earlier.taken_by = brush.contact.t - INSTANT_S, (later.root, brush.contact)
