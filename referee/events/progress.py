"""How far the telling has got. What has been told is settled, and is never explained again."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field

from referee.events import AtPosts, Crossing
from referee.events.causes import Cause
from referee.events.contacts import Contact
from referee.events.explanations import root_of
from referee.events.moves import Move
from referee.events.stories import Story

_SAME_TOUCH_S = 0.03


@dataclass(slots=True)
class OpenFlick:
    """One that has been struck, and has not yet settled."""

    number: int
    t: float
    """Of its latest event."""
    touches: list[Contact] = field(default_factory=list)
    lines: int = 0


@dataclass(slots=True)
class Progress:
    causes: dict[Move, Cause] = field(default_factory=dict)
    flicks: dict[Move, OpenFlick] = field(default_factory=dict)
    """By the move that began each."""

    def keep_only(self, moves: Collection[Move]) -> None:
        """And the moves of open flicks, however old."""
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
        """Its time shifts as more is seen, so it is known by who touched, and how often they had before."""
        flick = self.flicks.get(story.root)
        told = sum(each.pair == contact.pair for each in flick.touches) if flick else 0
        return told > sum(
            each.pair == contact.pair and each.t < contact.t - _SAME_TOUCH_S for each in story.contacts
        )
