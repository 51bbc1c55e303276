"""Play that a full disk holds back."""

import errno
from unittest.mock import Mock

import pytest

from referee.app.live import succession
from referee.rules import InputKind
from referee.store.record import Record
from referee.store.repository import MatchRepository
from tests.app.live.rig import Evening

pytestmark = pytest.mark.usefixtures("in_the_dark")


@pytest.fixture
def fill_the_disk(monkeypatch):
    """Gives what makes room again."""

    def fill():
        store = Record._store
        monkeypatch.setattr(Record, "_store", Mock(side_effect=OSError(errno.ENOSPC, "No space left")))
        return lambda: monkeypatch.setattr(Record, "_store", store)

    monkeypatch.setattr(succession, "SYNC_S", 0.0)
    return fill


@pytest.mark.parametrize("is_full_from_the_start", [False, True])
def test_the_next_match_does_not_drop_the_last_ones_unsaved_play(
    tmp_path, fill_the_disk, is_full_from_the_start
):
    evening, library = Evening(tmp_path), MatchRepository(tmp_path / "matches")
    if not is_full_from_the_start:
        evening.start()
    make_room = fill_the_disk()
    if is_full_from_the_start:
        evening.start()
    first = evening.folder
    evening.tell(InputKind.SCORE, points=3)
    evening.start().tell(InputKind.SCORE, points=1)

    def script():
        yield None
        assert "not all saved yet" in evening.warnings[-1] + evening.warnings[-2]
        make_room()
        yield None
        assert (library.history(first).score.home, library.summary(first).in_play) == (3, False)

    evening.play(script())
    assert [each.result.score.home for each in library.summaries()] == [1, 3]


def test_play_that_never_found_room_is_said_to_be_lost(tmp_path, fill_the_disk):
    evening = Evening(tmp_path).start()
    fill_the_disk()
    evening.tell(InputKind.SCORE, points=3)
    assert "could not be saved, and is lost" in evening.play().warnings[-1]
