"""Why vision may fail. It stands apart from sightings so that the rules can load without NumPy."""

from enum import StrEnum


class Blindness(StrEnum):
    """Why the table cannot be followed."""

    DARK = "dark"
    COVERED = "covered"
    CAMERA_MOVED = "camera_moved"
    FRAMES_LOST = "frames_lost"
