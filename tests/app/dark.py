import pytest

from referee.match import pipeline
from referee.table.blindness import Blindness
from referee.table.sighting import Sighting


class _InTheDark:
    def __init__(self, table, home_end):
        self.camera = table.camera

    def see(self, frame):
        return Sighting(frame.t, {}, Blindness.DARK)


@pytest.fixture
def in_the_dark(monkeypatch):
    """For tests in which nothing is played, and which need not wait for vision to learn the table."""
    monkeypatch.setattr(pipeline, "Tracker", _InTheDark)
