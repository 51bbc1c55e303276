import os

import pytest

from referee.errors import InputError
from referee.files import write_whole


def test_a_write_that_fails_leaves_the_earlier_file_and_no_litter(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    write_whole(tmp_path / "table", b"earlier")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(InputError, match="No space left"):
        write_whole(tmp_path / "table", b"later")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"earlier"]


def test_a_folder_is_not_replaced_by_a_file(tmp_path):
    with pytest.raises(InputError, match="it is a folder"):
        write_whole(tmp_path, b"table")


def test_a_name_that_is_too_long_is_refused_in_words(tmp_path):
    with pytest.raises(InputError, match="too long"):
        write_whole(tmp_path / ("a" * 300), b"table")
