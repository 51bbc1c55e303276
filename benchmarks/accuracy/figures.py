"""Marks summed up as named figures, which can be printed as a table or held to limits."""

import math
from collections.abc import Mapping, Sequence

from benchmarks.accuracy.marking import Marks, Verdict

Figures = Mapping[str, float]

_FLOORS = {"right", "n", "minutes", "scores"}
"""More is better. Every other figure's limit is a ceiling."""
_COLUMNS = {
    "minutes": ("min", ".1f"),
    "n": ("calls", ".0f"),
    "right": ("right%", ".1f"),
    "asked": ("asked%", ".1f"),
    "wrong": ("wrong%", ".1f"),
    "whistles": ("false whistles/10min", ".1f"),
    "questions": ("questions/2min", ".1f"),
    "scores": ("scores", ".0f"),
    "missed": ("missed", ".0f"),
    "invented": ("invented", ".0f"),
    "ball": ("ball", ".2f"),
    "base": ("base", ".2f"),
    "gap": ("gap", ".2f"),
    "delay": ("delay", ".2f"),
    "lost": ("lost%", ".2f"),
    "ghosts": ("ghosts", ".0f"),
}
"""Each figure's heading and format."""
_KEY = "Ball, base and gap are errors in mm, and delay is in seconds, each at the 95th percentile."


def figures_of(marks: Marks) -> Figures:
    """The figures that sum up those marks. One with nothing to go on is not a number."""
    count, minutes = len(marks.verdicts), marks.seconds / 60
    return {
        "minutes": minutes,
        "n": count,
        **{verdict.value: _ratio(100 * marks.verdicts.count(verdict), count) for verdict in Verdict},
        "whistles": _ratio(10 * marks.false_whistles, minutes),
        "questions": _ratio(2 * marks.questions, minutes),
        "scores": marks.scores,
        "missed": marks.scores_missed,
        "invented": marks.scores_invented,
        "ball": _p95(marks.ball_errors_mm),
        "base": _p95(marks.base_errors_mm),
        "gap": _p95(marks.gap_errors_mm),
        "delay": _p95(marks.delays_s),
        "lost": 100 * marks.lost_share,
        "ghosts": marks.ghosts,
    }


def table_of(rows: Mapping[str, Figures]) -> str:
    lines = [["", *(heading for heading, _ in _COLUMNS.values())]]
    for name, figures in rows.items():
        cells = (format(figures[key], form).replace("nan", "-") for key, (_, form) in _COLUMNS.items())
        lines.append([name, *cells])
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    aligned = ("  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in lines)
    return "\n".join([*aligned, _KEY])


def parse_limits(text: str) -> Figures:
    """The limits in a text such as `right=95,wrong=1`."""
    limits = {name: float(value) for name, value in (pair.split("=") for pair in text.split(",") if pair)}
    if unknown := limits.keys() - _COLUMNS.keys():
        raise ValueError(f"no figure is called {', '.join(unknown)}")
    return limits


def shortfalls(figures: Figures, limits: Figures) -> list[str]:
    """The limits that are not met. A figure that could not be measured meets none."""
    return [
        f"{name} is {figures[name]:.2f}, and must be at {'least' if name in _FLOORS else 'most'} {limit:g}"
        for name, limit in limits.items()
        if not (figures[name] >= limit if name in _FLOORS else figures[name] <= limit)
    ]


def _ratio(amount: float, per: float) -> float:
    return amount / per if per else math.nan


def _p95(values: Sequence[float]) -> float:
    return sorted(values)[math.ceil(0.95 * len(values)) - 1] if values else math.nan
