"""A call's margin together with its sigma."""

from referee.match.history import History
from referee.rules import Call
from referee.store.migration import with_measurement
from referee.table import Measured


def margin_of(history: History, call: Call) -> Measured | None:
    """The size of the margin, with the sigma that the judge had. None if either is not known."""
    measurement = with_measurement(history, call).measurement
    return Measured(call.margin_mm or 0.0, measurement.length_mm.sigma) if measurement else None
