"""The statistics, the heat maps and the bar over the match's time, laid out for drawing."""

import math
from collections import defaultdict
from dataclasses import dataclass

from referee.output.report.diagram import number
from referee.output.stats import HeatMap, Unit
from referee.output.wording import minutes

SHADES = 8
_AXIS_STEPS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200)
_MOST_AXIS_STEPS = 5
"""As many labels as fit across a phone."""


@dataclass(frozen=True, slots=True)
class Bar:
    """The bar over the match's time. Places and lengths on it are CSS percentages."""

    from_t: float
    to_t: float

    def place(self, t: float) -> str:
        return f"{100 * min(max(self._share(t - self.from_t), 0.0), 1.0):.2f}%"

    def length(self, length_s: float) -> str:
        """Never too thin to see."""
        return f"{max(100 * self._share(length_s), 0.6):.2f}%"

    @property
    def axis(self) -> range:
        """The round times to label."""
        length_s = self.to_t - self.from_t
        step_s = next((s for s in _AXIS_STEPS_S if length_s <= s * _MOST_AXIS_STEPS), _AXIS_STEPS_S[-1])
        return range(round(self.from_t / step_s + 0.45) * step_s, math.floor(self.to_t) + 1, step_s)

    def _share(self, length_s: float) -> float:
        return length_s / (self.to_t - self.from_t) if self.to_t > self.from_t else 0.0


def in_units(value: float, unit: Unit) -> str:
    return minutes(round(value)) if unit is Unit.SECONDS else f"{value:.0f}{'%' * (unit is Unit.PERCENT)}"


def shades_of(heat: HeatMap) -> dict[float, str]:
    """A path of cells for each opacity. The scale is a square root, or one long wait would hide the rest."""
    most_s = max(map(max, heat.seconds))
    across_mm, down_mm = heat.length_mm / len(heat.seconds[0]), heat.width_mm / len(heat.seconds)
    cell = f"h{number(across_mm)}v{number(down_mm)}h{number(-across_mm)}z"
    paths: defaultdict[float, str] = defaultdict(str)
    for row, cells in enumerate(reversed(heat.seconds)):
        for column, seconds in enumerate(cells):
            if seconds and (shade := round(SHADES * math.sqrt(seconds / most_s))):
                x, y = column * across_mm - heat.length_mm / 2, row * down_mm - heat.width_mm / 2
                paths[shade / SHADES] += f"M{x:.0f} {y:.0f}{cell}"
    return dict(paths)


def thirds_of(heat: HeatMap) -> list[int]:
    """The percentage of the time in each third of the pitch, from the left. Empty if there was none."""
    columns = [sum(column) for column in zip(*heat.seconds, strict=True)]
    thirds = [0.0] * 3
    for place, seconds in enumerate(columns):
        thirds[int(3 * (place + 0.5) / len(columns))] += seconds
    return [round(100 * seconds / sum(thirds)) for seconds in thirds] if any(thirds) else []
