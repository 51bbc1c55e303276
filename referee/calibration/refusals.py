"""Why a picture does not give a pitch, and what the player can do about it."""

from referee.calibration.measures import Measures
from referee.errors import InputError
from referee.table.markings import Game


def no_pitch() -> InputError:
    return InputError(
        "No pitch was found in the picture. Point the camera down at the whole table, in focus and evenly "
        "lit, or give the pixels of the pitch's four corners with --corners."
    )


def hidden_line() -> InputError:
    return InputError(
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
    return InputError(
        "No pitch was found between those corners: a boundary line is hidden, too faint or elsewhere. "
        "Give --corners the four pixels where the outermost lines meet, counted from the picture's top left."
    )


def out_of_view() -> InputError:
    return InputError(
        "Part of the pitch is out of view. Raise or turn the camera until all four corners show, "
        "with some cloth beyond every line."
    )


def too_oblique(tilt_degrees: float) -> InputError:
    return InputError(
        f"The camera sees the pitch from too far to one side ({tilt_degrees:.0f} degrees from overhead), "
        "so figures would hide the ball. Move it above the table."
    )


def wrong_size(measures: Measures, width_mm: float) -> InputError:
    return InputError(
        f"The size given, {measures.length_mm:g} by {measures.width_mm:g} mm, does not fit the picture: "
        f"at that length the pitch looks {width_mm:.0f} mm wide. Measure both again between the outer "
        "edges of the outermost lines, and check the camera's height."
    )


def wrong_height(measures: Measures) -> InputError:
    return InputError(
        f"The size given, {measures.length_mm:g} by {measures.width_mm:g} mm, does not fit the picture from "
        f"a camera height of {measures.camera_height_mm:g} mm. Measure all three again, the height from the "
        "lens straight down to the cloth, and do not crop the picture."
    )


def wrong_game(typed: Game, seen: Game | None) -> InputError:
    if seen is not None:
        return InputError(f"The markings are those of a {seen} pitch, not {typed}. Use --game {seen}.")
    needed = "centre circle or penalty area" if typed is Game.FOOTBALL else "goal lines inside the end lines"
    return InputError(
        f"The markings do not fit {typed}: no {needed} can be seen. "
        "Check --game, and that the inner lines are uncovered and well lit."
    )
