import pytest

from referee.library import Library


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "matches")
