"""The benchmark of a long review."""

from benchmarks import review
from referee.table.file import table_content
from tests.store.stock import record_video, stored


def test_it_replaces_the_review_that_an_earlier_run_kept(tmp_path, capsys):
    table = tmp_path / "table"
    table.write_bytes(table_content(record_video(video := tmp_path / "second.mp4")))
    stored(tmp_path / "review")
    review.measure(video, table, 0.001, tmp_path)
    assert "times decoding alone" in capsys.readouterr().out
