"""What the page is told, as plain data ready for JSON."""

import math
from collections.abc import Iterable
from typing import Any

View = dict[str, Any]


def mm(length_mm: float | None) -> float | None:
    """A length to a tenth. None for the infinite margin of a call that nothing could have changed."""
    return round(float(length_mm), 1) + 0.0 if length_mm is not None and math.isfinite(length_mm) else None


def point(at: Iterable[float] | None) -> list[float | None] | None:
    return None if at is None else [mm(each) for each in at]
