"""The figures that the tests hold the referee to. `python -m benchmarks.accuracy.baseline` rewrites them."""

from referee.cli import keep_to_one_thread

keep_to_one_thread()

import json
import math
import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from benchmarks.accuracy.clips import Clip
from benchmarks.accuracy.examining import examine
from benchmarks.accuracy.figures import Figures, figures_of, table_of
from benchmarks.accuracy.subject import Subject
from benchmarks.accuracy.takes import FedTake

_HERE = Path(__file__).parent
LIMITS = _HERE / "baseline.json"
SUBJECTS: Mapping[str, Callable[[Path], Subject]] = {
    "filmed football": partial(Clip, _HERE.parents[1] / "sample_footage" / "football-club" / "passage.mp4"),
    "unfilmed rugby": partial(FedTake, _HERE / "baseline_rugby.take", words=["camera=phone"]),
}
"""Each is made from a cache folder."""

_COUNTED = "wrong", "whistles", "questions", "missed", "invented"
_SLACK = {"ball": 0.15, "base": 0.15, "lost": 0.5}
"""Millimetres, and a share in hundredths. Positions shift a little from one build of OpenCV to another."""


def measure(name: str, cache: Path) -> Figures:
    return figures_of(examine(SUBJECTS[name](cache)).marks)


def limits_from(figures: Figures) -> Figures:
    """Limits made of those figures, rounded outwards so that the figures meet them."""
    ceilings = {name: figures[name] + _SLACK.get(name, 0) for name in (*_COUNTED, *_SLACK)}
    rounded = {name: math.ceil(100 * value) / 100 for name, value in ceilings.items() if math.isfinite(value)}
    return {"right": math.floor(100 * figures["right"]) / 100, **rounded}


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        figures = {name: measure(name, Path(cache)) for name in SUBJECTS}
    LIMITS.write_text(
        json.dumps({name: limits_from(each) for name, each in figures.items()}, indent=2) + "\n"
    )
    print(table_of(figures))


if __name__ == "__main__":
    main()
