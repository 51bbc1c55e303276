"""What is known of a table before its picture is looked at: the tape's measurements, and the lens."""

from dataclasses import dataclass

from referee.calibration.known_lenses import Lens
from referee.errors import InputError
from referee.table import Game, Outline

# Each range takes in every table-top set, yet is too narrow for the same size in centimetres or inches.
_LENGTH_MM = (400.0, 2500.0)
_WIDTH_MM = (250.0, 1800.0)
_CAMERA_HEIGHT_MM = (350.0, 3400.0)
_BASE_MM = (12.0, 40.0)
_BALL_MM = (8.0, 45.0)
_POSTS_WIDTH_MM = (40.0, 300.0)
_BAR_HEIGHT_MM = (20.0, 150.0)
_MOST_LENGTHS_PER_WIDTH = 2.5
"""A full-size rugby pitch with the deepest in-goal areas comes to 2.1."""


@dataclass(frozen=True, slots=True)
class Measures:
    """The sizes that the player types, checked. Length and width run between the lines' outer edges."""

    game: Game | None
    length_mm: float
    """It alone is needed. Whatever else is None is taken from the picture."""
    width_mm: float | None = None
    camera_height_mm: float | None = None
    """From the lens straight down to the cloth."""
    base_mm: float | None = None
    ball: Outline | None = None
    posts_mm: tuple[float, float] | None = None
    """The clear width between the posts, and the height of the bar's underside."""
    lens: Lens | None = None
    """It is not typed, and counts only if the camera's height is not."""

    def __post_init__(self) -> None:
        _check("pitch length", self.length_mm, _LENGTH_MM)
        if self.width_mm is not None:
            _check("pitch width", self.width_mm, _WIDTH_MM)
            size = f"{self.length_mm:g} mm long and {self.width_mm:g} mm wide"
            if self.length_mm <= self.width_mm:
                raise InputError(f"A pitch cannot be {size}. Are the length and width swapped?")
            if self.length_mm > _MOST_LENGTHS_PER_WIDTH * self.width_mm:
                raise InputError(f"A pitch {size} is too narrow. Measure both again.")
        if self.camera_height_mm is not None:
            _check("camera height", self.camera_height_mm, _CAMERA_HEIGHT_MM)
        if self.base_mm is not None:
            _check("base diameter", self.base_mm, _BASE_MM)
        if self.ball is not None:
            _check("ball size", self.ball.long_mm, _BALL_MM)
            _check("ball size", self.ball.short_mm, _BALL_MM)
            if self.ball.long_mm < self.ball.short_mm:
                raise InputError("The ball's two sizes are swapped. Give the longer one first.")
        if self.posts_mm is not None:
            _check("width between the posts", self.posts_mm[0], _POSTS_WIDTH_MM)
            _check("height of the bar", self.posts_mm[1], _BAR_HEIGHT_MM)


def _check(name: str, value_mm: float, limits_mm: tuple[float, float]) -> None:
    least, most = limits_mm
    if not least <= value_mm <= most:  # NaN fails too
        hint = " A number alone is in millimetres, not centimetres or inches: add cm or in for those."
        raise InputError(
            f"The {name} cannot be {value_mm:g} mm. It must be between {least:g} and {most:g} mm."
            f"{hint if 0 < value_mm < least else ''}"
        )
