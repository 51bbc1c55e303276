import json
from unittest.mock import Mock

from benchmarks.accuracy import clips, stages
from benchmarks.accuracy.cache import Cache, source
from benchmarks.accuracy.clips import Clip
from benchmarks.accuracy.examining import examine
from referee.table.pieces import BALL
from tests.samples import FOOTAGE


def test_a_clip_is_refereed_as_in_a_review_and_then_only_by_the_stages_that_changed(
    review_of, tmp_path, monkeypatch
):
    folder, _ = review_of("rugby-webcam/gathered")
    clip = Clip(FOOTAGE / "rugby-webcam" / "gathered.mp4", tmp_path / "cache")
    first = examine(clip)
    lines = (folder / "calls.jsonl").read_text().splitlines()
    assert first.calls == [json.loads(line) | {"words": ""} for line in lines]
    assert stages.tracks_of(clip) == (folder / "tracks.csv").read_text()
    assert first.marks.verdicts == ["right"]

    detector = Mock(wraps=stages.EventDetector)
    monkeypatch.setattr(stages, "EventDetector", detector)
    monkeypatch.setattr(clips, "Tracker", Mock(side_effect=AssertionError("It was tracked again.")))
    assert (examine(clip), detector.call_count) == (first, 0)
    monkeypatch.setattr(
        stages, "source", lambda *modules: source(*modules) + "x" * ("referee.events" in modules)
    )
    assert (examine(clip), detector.call_count) == (first, 1)


def test_a_packages_key_changes_with_any_file_in_it(tmp_path, monkeypatch):
    (tmp_path / "stage" / "inner").mkdir(parents=True)
    (tmp_path / "stage" / "__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    keys = set()
    for text in ("LIMIT = 1", "LIMIT = 2"):
        (tmp_path / "stage" / "inner" / "part.py").write_text(text)
        source.cache_clear()
        keys.add(source("stage"))
    assert len(keys) == 2


def test_only_a_stages_latest_output_is_kept_and_the_ball_is_still_the_ball(tmp_path):
    cache = Cache(tmp_path)
    cache.output("events", "old", list)
    cache.output("events", "new", lambda: [BALL])
    assert cache.output("events", "new", list)[0] is BALL
    assert len(list(tmp_path.iterdir())) == 1
