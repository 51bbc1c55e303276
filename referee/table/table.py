"""Everything that calibration learns about one table."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from referee.table.camera import Camera
from referee.table.geometry import Point
from referee.table.markings import FootballPitch, Game, RugbyPitch
from referee.table.pieces import Outline, Team

Picture = NDArray[np.uint8]
"""RGB, shaped (rows, columns, 3)."""


@dataclass(frozen=True, slots=True, eq=False)
class Portrait:
    """One piece in the set-up picture: a square of the plan view, a millimetre a pixel, centred on it."""

    at: Point
    """The point of the cloth behind the middle pixel."""
    picture: Picture
    heading_rad: float = 0.0


@dataclass(frozen=True, slots=True, eq=False)
class Look:
    """How a team's bases, or the ball, look on this table."""

    colour_name: str
    """What the players would call it, such as "blue". The two teams' names differ."""
    rgb: tuple[int, int, int]
    outline: Outline
    portraits: tuple[Portrait, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    """A calibrated table: its markings, its camera, and how its cloth and pieces look."""

    pitch: FootballPitch | RugbyPitch
    camera: Camera
    residual_mm: float
    """How far the lines in the set-up picture lie from the fitted ones, as a root mean square."""
    cloth: Picture
    """The empty table from above, a millimetre a pixel, with the centre spot in the middle and +y up."""
    kits: Mapping[Team, Look]
    ball: Look
    doubt_mm: float = 0.0
    """The standard deviation that calibration's own doubt adds to a position. 0 if it is not known."""

    @property
    def game(self) -> Game:
        return Game.FOOTBALL if isinstance(self.pitch, FootballPitch) else Game.RUGBY
