"""How close a call was, in words and as a gauge."""

import math
from dataclasses import dataclass

from referee.match.history import History
from referee.output.wording import millimetres
from referee.rules import Call, Gap
from referee.store.migration import with_measurement
from referee.table import SURE_SIGMAS, TWO_INCHES_MM, Measured

CLOSE_MM = 5.0
"""A quarter of a base, which the eye cannot judge from beside the table."""
_GAUGE_LEAST_MM = 2 * CLOSE_MM
"""A gauge is never scaled up further, so that a close call looks close."""


@dataclass(frozen=True, slots=True)
class Gauge:
    """A margin and its doubt along a line. Places are percentages of the line's length."""

    limit: float
    measured: float
    doubt: float
    """Either side of what was measured."""
    label: str
    is_clear: bool


@dataclass(frozen=True, slots=True)
class Closeness:
    """How close a call was."""

    words: str
    gauge: Gauge | None = None


def is_close(call: Call) -> bool:
    return not call.sure or (call.margin_mm is not None and call.margin_mm <= CLOSE_MM)


def closeness_of(history: History, call: Call) -> Closeness | None:
    """How close the call was, or None if no distance decided it."""
    call = with_measurement(history, call)
    gap = _gap(call)
    if call.margin_mm is None or not math.isfinite(call.margin_mm):
        return Closeness(gap) if gap else None
    said = f"{gap} The margin was {millimetres(call.margin_mm)}".lstrip()
    if (measurement := call.measurement) is None:
        return Closeness(f"{said}. The record does not give its uncertainty.")
    margin = Measured(call.margin_mm, measurement.length_mm.sigma)
    start, end = measurement.between
    where = "" if gap else f" It was measured from {start.words} to {end.words}."
    doubt = millimetres(max(SURE_SIGMAS * margin.sigma, 0.1))
    return Closeness(f"{said}, give or take {doubt}{_meaning(call, margin)}.{where}", _gauge(margin))


def _meaning(call: Call, margin: Measured) -> str:
    if not margin.sure:
        return ": too fine for the camera to tell"
    return ": wide enough for the camera to tell" if call.sure else ", but something else was in doubt"


def _gap(call: Call) -> str:
    if (gap_mm := call.deciding_gap_mm) is None:
        return ""
    gap = f"The gap was {millimetres(gap_mm)}"
    if not isinstance(mark := call.evidence.mark, Gap):
        return f"{gap}."
    limit = millimetres(mark.limit_mm)
    return f"{gap}, and the limit is {f'two inches ({limit})' if mark.limit_mm == TWO_INCHES_MM else limit}."


def _gauge(margin: Measured) -> Gauge:
    doubt_mm = SURE_SIGMAS * margin.sigma
    reach_mm = max(margin.value + doubt_mm, _GAUGE_LEAST_MM)
    low_mm, high_mm = min(margin.value - doubt_mm, 0.0) - reach_mm / 4, reach_mm * 1.15
    per_mm = 100 / (high_mm - low_mm)
    return Gauge(
        limit=-low_mm * per_mm,
        measured=(margin.value - low_mm) * per_mm,
        doubt=doubt_mm * per_mm,
        label=millimetres(margin.value),
        is_clear=margin.sure,
    )
