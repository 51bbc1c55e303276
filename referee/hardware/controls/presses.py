"""What a player can do with four buttons, and how that is told from the contacts' opening and closing."""

import math
from collections.abc import Set
from dataclasses import dataclass
from enum import StrEnum

from referee.table import Team

SETTLE_S = 0.02
"""Contacts bounce for a few milliseconds, and the quickest finger stays down for longer than this."""
HOLD_S = 0.8
"""Well beyond a slow tap, so that nobody overrules by accident."""
ECHO_S = 1.5
"""Two players who react to the same thing press within this of each other."""


class Button(StrEnum):
    """One of a player's four buttons, or a pair of them."""

    FLICK = "flick"
    KICK = "kick"
    YES = "yes"
    NO = "no"
    # Two neighbours, pressed together.
    FLICK_AND_KICK = "flick+kick"
    YES_AND_NO = "yes+no"


@dataclass(frozen=True, slots=True)
class Press:
    """A player's tap or hold."""

    team: Team
    button: Button
    held: bool = False


SINGLES = (Button.FLICK, Button.KICK, Button.YES, Button.NO)
_MADE_BY = {frozenset(map(Button, button.split("+"))): button for button in Button}
_FOR_BOTH_SIDES = (Button.YES, Button.NO, Button.YES_AND_NO)


class Hand:
    """One player's buttons. A tap counts when it is let go, and a hold as soon as it is long enough."""

    def __init__(self, team: Team, stuck: Set[Button] = frozenset()) -> None:
        self.team = team
        self._read = self._down = frozenset(stuck)
        self._changed_t = dict.fromkeys(SINGLES, -math.inf)
        self._spent = frozenset(stuck)
        """Down, and of no more account until let go. So one jammed button leaves the others working."""
        self._used: frozenset[Button] = frozenset()
        """Every button that has been down in this gesture."""
        self._since_t = 0.0

    @property
    def busy(self) -> bool:
        """Whether time alone could yet make a difference."""
        return bool(self._used) or self._read != self._down

    def feel(self, closed: Set[Button], t: float) -> Press | None:
        """Take in which contacts are closed at `t`. Gives the press that this completes, if any."""
        self._debounce(frozenset(closed), t)
        self._spent &= self._down
        down = self._down - self._spent
        if down - self._used:
            self._used, self._since_t = self._used | down, t
        held = t - self._since_t >= HOLD_S
        if not self._used or (down and not held):
            return None
        used, self._used, self._spent = self._used, frozenset(), self._down
        # A palm or an elbow across other buttons means nothing, and nor does half of a pair kept down.
        if used not in _MADE_BY or (down and down != used):
            return None
        # A reading that comes late must not turn a tap that is already over into a hold.
        if down and not down <= self._read:
            return Press(self.team, _MADE_BY[used])
        return Press(self.team, _MADE_BY[used], held=bool(down))

    def _debounce(self, closed: frozenset[Button], t: float) -> None:
        self._changed_t |= dict.fromkeys(closed ^ self._read, t)
        settled = frozenset(button for button in SINGLES if t - self._changed_t[button] >= SETTLE_S)
        self._read, self._down = closed, (closed & settled) | (self._down - settled)


class Echoes:
    """Drops the second press when both players answer, pause or undo at once. It would undo the first."""

    def __init__(self) -> None:
        self._last: dict[tuple[Button, bool], tuple[Team, float]] = {}

    def is_new(self, press: Press, t: float) -> bool:
        if press.button not in _FOR_BOTH_SIDES:
            return True
        team, last_t = self._last.get((press.button, press.held), (None, -math.inf))
        # One player who holds again is going further back.
        if t - last_t < ECHO_S and not (press.held and team is press.team):
            return False
        self._last[press.button, press.held] = press.team, t
        return True
