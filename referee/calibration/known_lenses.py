"""What is known of a lens beforehand: from a Pi camera's model and mode, or from a file's tags."""

from dataclasses import dataclass
from pathlib import Path

from referee.video.feed import SensorView
from referee.video.photo import is_photo, tagged_focal_mm


@dataclass(frozen=True, slots=True)
class Lens:
    """A focal length, in lengths of the picture's longer side, and the share by which it may be out."""

    focal_sides: float
    sigma: float


ANY_LENS = Lens(0.72, 0.3)
"""A phone's main camera. Two deviations take in its zoom at one end, and a wide webcam at the other."""

_PI_CAMERAS_MM = {
    "ov5647": (3.6, 0.0014),
    "imx219": (3.04, 0.00112),
    "imx708": (4.74, 0.0014),
    "imx708_wide": (2.75, 0.0014),
}
"""The focal length and the size of a pixel. The HQ and global shutter cameras take any lens."""
_PI_SIGMA = 0.04
"""The makers' focal lengths and angles of view disagree by about this much."""
_FILM_MM = 35.0
"""The longer side that an equivalent focal length is for: 36 mm at 3:2, and 34.6 mm at 4:3."""
_PHOTO_SIGMA, _VIDEO_SIGMA = 0.04, 0.1
"""The tag is a whole number. A phone also trims its video, to steady it, and may not say so."""


def pi_lens(view: SensorView | None) -> Lens | None:
    if view is None or (sizes := _PI_CAMERAS_MM.get(view.model.removesuffix("_noir"))) is None:
        return None
    focal_mm, pixel_mm = sizes
    return Lens(focal_mm / (pixel_mm * view.width_px), _PI_SIGMA)


def tagged_lens(path: Path) -> Lens | None:
    focal_mm = tagged_focal_mm(path)
    if focal_mm is None:
        return None
    return Lens(focal_mm / _FILM_MM, _PHOTO_SIGMA if is_photo(path) else _VIDEO_SIGMA)
