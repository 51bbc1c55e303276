"""A story is one flick or carry as one explanation has it. What has been told is never explained again."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from referee.events import AtPosts, Crossing
from referee.events.causes import Cause, CauseKind
from referee.events.contacts import Contact
from referee.events.explanations import root_of
from referee.events.moves import Move
from referee.table import BALL, Piece

INSTANT_S = 1e-3
"""Keeps a cause strictly before its effect."""
_SLOWEST, _SLACK_S = 1.5, 0.05
"""A figure only slows, so it took little longer to reach its first contact than at the speed it had there."""

_SAME_TOUCH_S = 0.03


@dataclass(slots=True, eq=False)
class Story:
    """One hypothesis of a flick or carry: who began it, what it moved, and its touches and crossings."""

    root: Move
    kind: CauseKind
    piece: Piece
    """What was flicked or carried. It is not the root's own piece if a hidden figure played the ball."""
    start_t: float
    moves: list[Move]
    contacts: list[Contact] = field(default_factory=list)
    """In order of time."""
    lines: list[Crossing | AtPosts] = field(default_factory=list)
    cut_t: float = math.inf
    """When a later flick took the ball over."""
    taken_by: tuple[Move, Contact] | None = None
    """The move that began that flick, and its touch."""
    stopped_t: float = 0.0

    @property
    def under_way(self) -> bool:
        return any(
            not move.ended and not (move.piece == BALL and self.cut_t < math.inf) for move in self.moves
        )

    @property
    def last_seen_t(self) -> float:
        """When anything in it was last seen to move."""
        return max(move.path.last.t for move in self.moves)

    def upshot(self) -> tuple[object, ...]:
        """What most calls turn on: whose flick, what it met first, and who touched the ball last."""
        if self.kind is not CauseKind.FLICKED:
            return (self.kind,)
        ball = [each.other if each.mover == BALL else each.mover for each in self.contacts if each.with_ball]
        met = (each.other for each in self.contacts if each.mover == self.piece and each.between_sides)
        first = next(met, None)
        return self.piece.team, first and (first == BALL), self.piece in ball, ball[-1].team if ball else None

    def gist(self) -> tuple[object, ...]:
        """All that could matter to any call."""
        pairs = (each.pair for each in self.contacts if each.between_sides)
        return self.upshot(), self.piece, frozenset(pairs)

    def put_in_order(self, causes: Mapping[Move, Cause], friction_mm_s2: float) -> None:
        """Make the times agree with the order of contacts along each path, which is far better known.

        However gently what was flicked met something, it got there no later than if it had stopped there.
        """
        ordered: list[Contact] = []
        pending = [(self.piece, self.start_t, True)]
        sent = {cause.contact: move.piece for move in self.moves if (cause := causes[move]).contact}
        contacts = list(self.contacts)
        while pending:
            mover, after_t, first = pending.pop(0)
            own = sorted(
                (each for each in contacts if each.mover == mover), key=lambda each: each.covered_mm.value
            )
            contacts, covered_mm = [each for each in contacts if each.mover != mover], 0.0
            for contact in own:
                least_s = max((contact.covered_mm.value - covered_mm) / contact.speed_mm_s / 2, INSTANT_S)
                if first and contact is own[0]:
                    if mover == self.root.piece:  # It cannot have set off before it was last seen at rest.
                        least_s = min(least_s, max(contact.t - self.root.path.rested_t, INSTANT_S))
                    slide_s = max(math.sqrt(2 * contact.covered_mm.value / friction_mm_s2), INSTANT_S)
                    least_s = min(least_s, slide_s)
                    most_s = _SLOWEST * min(contact.covered_mm.value / contact.speed_mm_s, slide_s) + _SLACK_S
                    self.start_t = after_t = min(max(after_t, contact.t - most_s), contact.t - least_s)
                after_t, covered_mm = max(contact.t, after_t + least_s), contact.covered_mm.value
                ordered.append(replace(contact, step=replace(contact.step, t=after_t)))
                if contact in sent:
                    pending.append((sent[contact], after_t, False))
        self.contacts = list(_without_repeats(sorted([*ordered, *contacts], key=lambda each: each.t)))


@dataclass(slots=True)
class OpenFlick:
    """A flick that has been struck, and has not yet settled."""

    number: int
    t: float
    """Of its latest event."""
    touches: list[Contact] = field(default_factory=list)
    lines: int = 0


@dataclass(slots=True)
class Progress:
    """What has been reported so far, and is therefore fixed."""

    causes: dict[Move, Cause] = field(default_factory=dict)
    flicks: dict[Move, OpenFlick] = field(default_factory=dict)
    """By the move that began each."""

    def keep_only(self, moves: Collection[Move]) -> None:
        """Forgets all but those moves, and the moves of open flicks, however old."""
        self.causes = {
            move: cause
            for move, cause in self.causes.items()
            if move in moves or root_of(move, self.causes) in self.flicks
        }

    def untold(self, story: Story) -> list[Contact | Crossing | AtPosts]:
        flick = self.flicks.get(story.root)
        contacts = (each for each in story.contacts if not self.is_told(story, each))
        return sorted([*contacts, *story.lines[flick.lines if flick else 0 :]], key=lambda each: each.t)

    def is_told(self, story: Story, contact: Contact) -> bool:
        """Whether a contact was reported. Its time shifts, so it is known by who touched, and how often."""
        flick = self.flicks.get(story.root)
        told = sum(each.pair == contact.pair for each in flick.touches) if flick else 0
        return told > sum(
            each.pair == contact.pair and each.t < contact.t - _SAME_TOUCH_S for each in story.contacts
        )


def _without_repeats(contacts: Iterable[Contact]) -> Iterable[Contact]:
    """The contacts, less any that repeats the last of both its pieces and so changes nothing."""
    partners: dict[Piece, Piece] = {}
    for contact in contacts:
        mover, other = contact.mover, contact.other
        leading = BALL if contact.with_ball else mover
        if partners.get(leading) != (other if leading == mover else mover):
            yield contact
        if leading == BALL:
            partners[BALL] = other if mover == BALL else mover
        else:
            partners |= {mover: other, other: mover}
