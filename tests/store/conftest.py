import pytest

from referee.store.repository import MatchRepository


@pytest.fixture
def library(tmp_path):
    return MatchRepository(tmp_path / "matches")
