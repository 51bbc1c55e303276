"""Why a recording gave no line-up: the refusal from the picture that came nearest to being one."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum, auto

from referee.calibration import refusals
from referee.calibration.roll_call import Roll
from referee.errors import InputError


class _Reached(IntEnum):
    NOTHING = auto()
    SOME_LINES = auto()
    OPENING = auto()
    """Whatever else the opening was refused for, while it is not known how far it got."""
    PITCH_MISFIT = auto()
    PITCH = auto()
    TEAMS = auto()
    LINE_UP = auto()


@dataclass(frozen=True, slots=True)
class _Setback:
    reached: _Reached
    cause: str
    t: float


class Setbacks:
    def __init__(self) -> None:
        self._opening = self._best = _Setback(_Reached.NOTHING, str(refusals.no_pitch()), 0.0)
        self._looked_further = False

    def at_opening(self, refusal: InputError) -> None:
        self._opening = self._best = _Setback(_vague(refusal) or _Reached.OPENING, str(refusal), 0.0)

    def opening_showed(self, roll: Roll) -> None:
        """Once the pitch is known, the opening can be ranked like any other picture."""
        if roll.lined_up:
            self._note(_Reached.LINE_UP, self._opening.cause, 0.0)
        else:
            self.at_roll_call(roll, 0.0)

    def at_pitch(self, refusal: InputError, t: float) -> None:
        self._note(_vague(refusal) or _Reached.PITCH_MISFIT, str(refusal), t)

    def at_roll_call(self, roll: Roll, t: float) -> None:
        if not roll.both_teams:
            cause = (
                f"Found {roll.left} figures in the left half and {roll.right} in the right. "
                "Line both teams up in their own halves, clear of hands."
            )
            self._note(_Reached.PITCH, cause, t)
        else:
            cause = "There is no ball on the centre spot. Put it there, and take hands away for a second."
            self._note(_Reached.TEAMS, cause, t)

    def at_learning(self, refusal: InputError, t: float) -> None:
        self._note(_Reached.LINE_UP, str(refusal), t)

    def most_telling(self, limit_s: float | None) -> InputError:
        """`limit_s` is where the search gave up, if that was before the end."""
        if limit_s is None and not self._looked_further:
            return InputError(self._opening.cause)
        where = "the video" if limit_s is None else f"the first {limit_s / 60:g} minutes"
        nearest = f"The nearest was at {self._best.t:.1f} s: {self._best.cause}"
        return InputError(f"No still line-up was found in {where}. {nearest}")

    def _note(self, reached: _Reached, cause: str, t: float) -> None:
        self._looked_further = True
        if reached > self._best.reached:
            self._best = _Setback(reached, cause, t)


def _vague(refusal: InputError) -> _Reached | None:
    """A hand over the lens gets these as well, so they say the least."""
    return {
        str(refusals.no_pitch()): _Reached.NOTHING,
        str(refusals.no_lines_at_corners()): _Reached.NOTHING,
        str(refusals.hidden_line()): _Reached.SOME_LINES,
        str(refusals.out_of_view()): _Reached.SOME_LINES,
    }.get(str(refusal))
