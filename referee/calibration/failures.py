"""Why a picture or a recording gave no table, and what the player can do about it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum, auto

from referee.calibration.line_up_check import LineUpCount
from referee.calibration.measures import Measures
from referee.errors import InputError
from referee.table import FootballPitch, Game, RugbyPitch
from referee.table.camera import Camera
from referee.video.frame import Frame


@dataclass(frozen=True, slots=True)
class Findings:
    """A refused picture, and the pitch if calibration got so far. `overlay.draw_findings` shows it."""

    frame: Frame
    pitch: tuple[FootballPitch | RugbyPitch, Camera] | None = None


class CalibrationError(InputError):
    """A set-up picture that gave no table."""

    def __init__(self, words: str, findings: Findings | None = None) -> None:
        super().__init__(words)
        self.findings = findings


class NoPitchError(CalibrationError):
    """Nothing like a pitch shows in the picture."""


class PartOfPitchError(CalibrationError):
    """Some of the pitch's lines show, but not all that are needed."""


class TooObliqueError(CalibrationError):
    """The camera is too far to one side."""


class HeightNeededError(CalibrationError):
    """All is well, but that the camera's height must be typed."""


@contextmanager
def showing(findings: Findings) -> Iterator[None]:
    """Gives any refusal from within those findings, unless it has its own."""
    try:
        yield
    except CalibrationError as refusal:
        refusal.findings = refusal.findings or findings
        raise
    except InputError as refusal:
        raise CalibrationError(str(refusal), findings) from refusal


def no_pitch() -> InputError:
    return NoPitchError(
        "No pitch was found in the picture. Point the camera down at the whole table, in focus and evenly "
        "lit, or give the pixels of the pitch's four corners with --corners."
    )


def hidden_line() -> InputError:
    return PartOfPitchError(
        "No whole pitch was found: some lines show, but a boundary line or the halfway line is hidden or too "
        "faint. Put the camera above the table, where no fence or stand is in front of a line, "
        "or give the pixels of the four corners with --corners."
    )


def fisheye() -> InputError:
    return InputError(
        "The lens bends the lines too much for the pitch to be found. Turn off the camera's wide or fisheye "
        "mode, or give the pixels of the four corners with --corners."
    )


def bad_corners() -> InputError:
    return InputError("--corners needs four different X,Y pixels, one at each corner of the pitch.")


def no_lines_at_corners() -> InputError:
    return NoPitchError(
        "No pitch was found between those corners: a boundary line is hidden, too faint or elsewhere. "
        "Give --corners the four pixels where the outermost lines meet, counted from the picture's top left."
    )


def out_of_view() -> InputError:
    return PartOfPitchError(
        "Part of the pitch is out of view. Raise or turn the camera until all four corners show, "
        "with some cloth beyond every line."
    )


def too_oblique(tilt_degrees: float) -> InputError:
    return TooObliqueError(
        f"The camera sees the pitch from too far to one side ({tilt_degrees:.0f} degrees from overhead), "
        "so figures would hide the ball. Move it above the table."
    )


def wrong_size(measures: Measures, width_mm: float) -> InputError:
    return InputError(
        f"The size given, {measures.length_mm:g} by {measures.width_mm:g} mm, does not fit the picture: "
        f"at that length the pitch looks {width_mm:.0f} mm wide. Measure both again between the outer "
        f"edges of the outermost lines{', and check the height' if measures.camera_height_mm else ''}."
    )


def wrong_height(measures: Measures) -> InputError:
    size = " by ".join(f"{side_mm:g}" for side_mm in (measures.length_mm, measures.width_mm) if side_mm)
    return InputError(
        f"The size given, {size} mm, does not fit the picture from a camera height of "
        f"{measures.camera_height_mm:g} mm. Measure them again, the height from the lens straight down to "
        "the cloth, and do not crop the picture."
    )


def wrong_scale(measures: Measures, what: str, seen_mm: float, typed_mm: float) -> InputError:
    return InputError(
        f"The sizes given do not fit one another. On a pitch {measures.length_mm:g} mm long, the {what} "
        f"would be {seen_mm:.1f} mm across, not {typed_mm:g}. If {typed_mm:g} is right, the pitch is about "
        f"{round(measures.length_mm * typed_mm / seen_mm, -1):.0f} mm long. Measure both again: the pitch "
        "between the outer edges of its outermost lines, and not the whole cloth."
    )


def unseen_size(what: str, cure: str) -> InputError:
    return InputError(
        f"The size of the {what} cannot be seen in this picture, or the pitch's length is wrong. {cure}"
    )


def height_needed(error_mm: float, width_too: bool) -> InputError:
    return HeightNeededError(
        f"The picture does not show the camera's height well enough: positions could be {error_mm:.1f} mm "
        "out. Measure from the lens straight down to the cloth, and give that with --camera-height."
        + " From so far to one side, give the pitch's width too, with --width."
        * width_too
    )


def no_ball() -> InputError:
    return InputError(
        "There is no ball on the centre spot, nor one near it that can be told from the figures. "
        "Put it on the spot, clear of hands."
    )


def wrong_game(typed: Game | None, seen: Game | None) -> InputError:
    if seen is not None:
        return InputError(f"The markings are those of a {seen} pitch, not {typed}. Use --game {seen}.")
    needed = {Game.FOOTBALL: "centre circle or penalty area", Game.RUGBY: "goal lines inside the end lines"}
    if typed is None:
        return InputError(
            f"The markings do not fit either game: no {', and no '.join(needed.values())} can be seen. "
            "Check that the inner lines are uncovered and well lit."
        )
    return InputError(
        f"The markings do not fit {typed}: no {needed[typed]} can be seen. "
        "Check --game, and that the inner lines are uncovered and well lit."
    )


class FailureRanking:
    """Keeps the failure that got furthest in the search for a line-up, to tell the player of that one."""

    def __init__(self) -> None:
        self._opening = self._best = _Failure(_Reached.NOTHING, no_pitch(), 0.0)
        self._looked_further = False

    def at_opening(self, refusal: InputError) -> None:
        self._opening = self._best = _Failure(_reached(refusal, _Reached.OPENING), refusal, 0.0)

    def opening_showed(self, count: LineUpCount, findings: Findings) -> None:
        """Ranks the opening like any other picture, which can be done once the pitch is known."""
        if count.lined_up:
            self._note(_Reached.LINE_UP, self._opening.refusal, 0.0)
        else:
            self.at_line_up_check(count, findings, 0.0)

    def at_pitch(self, refusal: InputError, t: float) -> None:
        self._note(_reached(refusal, _Reached.PITCH_MISFIT), refusal, t)

    def at_line_up_check(self, count: LineUpCount, findings: Findings, t: float) -> None:
        if not count.both_teams:
            cause = (
                f"Found {count.left} figures in the left half and {count.right} in the right. "
                "Line both teams up in their own halves, clear of hands."
            )
            self._note(_Reached.PITCH, CalibrationError(cause, findings), t)
        else:
            self._note(_Reached.TEAMS, CalibrationError(str(no_ball()), findings), t)

    def at_learning(self, refusal: InputError, t: float) -> None:
        self._note(_Reached.LINE_UP, refusal, t)

    def most_telling(self, limit_s: float | None) -> InputError:
        """The error to raise. `limit_s` is where the search gave up, if that was before the end."""
        if limit_s is None and not self._looked_further:
            return self._opening.refusal
        where = "the video" if limit_s is None else f"the first {limit_s / 60:g} minutes"
        refusal = self._best.refusal
        return CalibrationError(
            f"No still line-up was found in {where}. The nearest was at {self._best.t:.1f} s: {refusal}",
            refusal.findings if isinstance(refusal, CalibrationError) else None,
        )

    def _note(self, reached: _Reached, refusal: InputError, t: float) -> None:
        self._looked_further = True
        if reached > self._best.reached:
            self._best = _Failure(reached, refusal, t)


class _Reached(IntEnum):
    """How far calibration got with a picture. Later is further."""

    NOTHING = auto()
    SOME_LINES = auto()
    OPENING = auto()
    """Whatever else the opening was refused for, while it is not known how far it got."""
    PITCH_MISFIT = auto()
    PITCH = auto()
    TEAMS = auto()
    LINE_UP = auto()


@dataclass(frozen=True, slots=True)
class _Failure:
    reached: _Reached
    refusal: InputError
    t: float


def _reached(refusal: InputError, otherwise: _Reached) -> _Reached:
    """How far a refused picture got. A hand over the lens gives these two errors, so they say the least."""
    if isinstance(refusal, NoPitchError):
        return _Reached.NOTHING
    return _Reached.SOME_LINES if isinstance(refusal, PartOfPitchError) else otherwise
