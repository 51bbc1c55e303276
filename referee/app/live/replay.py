"""The replay that every screen is showing, and when it stops the clock and gives way to play."""

import math
import secrets
from dataclasses import dataclass, field, replace

from referee.match.ports import Decision
from referee.rules import State
from referee.table import BALL, Piece, Point
from referee.table.sighting import Motion, Sighting

JUDGED_WITHIN_S = 2.0
"""A flick is judged within this of its end. A pause any sooner would void it, and might lose a goal."""
AFTER_PLAY_S = 0.5
"""The last few seconds end this long after the last movement, however long the players took to ask."""
FLICKED_MM = 10.0
"""A figure that slides this far has been flicked, and not just rocked by a pointing finger."""


@dataclass(frozen=True, slots=True)
class InstantReplay:
    """What is being shown again."""

    decision: Decision | None
    """None for the last few seconds."""
    until_t: float
    """When those seconds end."""
    held: int | None = None
    """The picture that the players have stopped on. None while it plays."""
    id: str = field(default_factory=lambda: secrets.token_hex(4))


class Replays:
    """Keeps one match's replay, and watches the table for when to pause and when play has gone on."""

    def __init__(self) -> None:
        self.shown: InstantReplay | None = None
        self.has_paused = False
        """Whether the pause is the replay's own, and so ends with it."""
        self.has_play_gone_on = False
        self._moved_t = self._asked_t = -math.inf
        self._rests: dict[Piece, Point] = {}

    def begin(self, decision: Decision | None, t: float) -> None:
        until_t = min(t, self._moved_t + AFTER_PLAY_S) if math.isfinite(self._moved_t) else t
        self.shown, self._asked_t, self._rests = InstantReplay(decision, until_t), t, {}

    def hold(self, replay_id: str, picture: int | None) -> None:
        if self.shown and self.shown.id == replay_id:
            self.shown = replace(self.shown, held=picture)

    def end(self) -> None:
        self.shown, self.has_paused, self.has_play_gone_on = None, False, False

    def is_due_a_pause(self, state: State, t: float) -> bool:
        return self.shown is not None and state.clock.running and t - self._moved_t >= JUDGED_WITHIN_S

    def watch(self, sighting: Sighting) -> None:
        """It sees a flick before the rules hear of it, so that a forgotten replay loses no play."""
        # A block may follow the flick that the replay was asked for.
        is_watching = self.shown and (self.has_paused or sighting.t - self._asked_t >= JUDGED_WITHIN_S)
        for piece, seen in sighting.pieces.items():
            at = seen.position.at
            if seen.motion is Motion.MOVING:
                self._moved_t = sighting.t
                if piece != BALL and not seen.touched and is_watching:
                    self.has_play_gone_on |= math.dist(self._rests.get(piece, at), at) >= FLICKED_MM
            elif is_watching:
                self._rests[piece] = at
