"""The bin, and the videos that several judgements share."""

import shutil
from pathlib import Path
from unittest.mock import Mock

import pytest

from referee.app.matches import judge_again
from referee.errors import InputError
from referee.rules import Choices, Score
from referee.store.recordings import SourceRecording, save_sources, sources_of
from referee.video.timing import ReadOptions
from tests.store.stock import aged, files_in, filmed, stored
from tests.store.test_repository import send


def videos_of(folder):
    return [path.read_bytes() for source in sources_of(folder) for path in source.paths]


def test_a_deleted_match_comes_back_whole_and_replaces_nothing(library):
    folder = filmed(stored(library.path / "cup", score=(2, 1)))
    library.summaries()
    before = files_in(folder)
    library.delete("cup")
    [binned] = library.bin()
    assert (library.names(), binned.name, binned.result.score) == ([], "cup", Score(2, 1))
    other = files_in(stored(folder, 2))
    assert library.restore(binned.id) == "cup-2"
    assert (files_in(library.path / "cup-2"), files_in(folder), library.bin()) == (before, other, [])
    for gone in (binned.id, "..", ""):
        with pytest.raises(InputError, match="no longer in the bin"):
            library.restore(gone)


def test_the_bin_is_in_the_order_of_deleting_and_is_never_swept(library):
    names = [*"qwertyuiopa"]
    for name in names:
        (library.path / name).mkdir(parents=True)
        (library.path / name / "match.db").write_text("damaged")
        library.delete(name)
    aged(library.path)
    library.new_upload()
    assert [each.name for each in library.bin()] == names[::-1]


def test_a_discarded_upload_can_be_restored_and_an_empty_one_is_not_kept(library):
    upload = library.new_upload()
    send(upload, "cup-final.mp4")
    (empty := library.new_upload()).note(mark="chosen, and never sent", size_bytes=5)
    for each in (upload, empty):
        library.discard(each)
    [binned] = library.bin()
    assert (library.uploads(), binned.name, binned.is_upload) == ([], "cup-final.mp4", True)
    assert library.upload(library.restore(binned.id)).videos[0].read_bytes() == b"video"


@pytest.mark.parametrize("has_links", [True, False])
def test_no_judgement_loses_its_video_when_another_is_destroyed(library, tmp_path, monkeypatch, has_links):
    if not has_links:
        monkeypatch.setattr(Path, "hardlink_to", Mock(side_effect=PermissionError))
    first = filmed(stored(library.path / "first"))
    video, others = videos_of(first), [library.path / "kept", library.path / "binned", tmp_path / "outside"]
    for other in (*others, others[-1]):
        judge_again(library, first, Choices("fistf"), other)
    library.delete("binned")
    library.delete("first")
    library.restore(library.bin()[0].id)
    assert videos_of(first) == video
    library.delete("first")
    library.restore(library.bin()[1].id)
    library.empty_bin()
    assert [videos_of(other) for other in others] == [video] * 3
    assert [len(list(other.rglob("*.mkv"))) for other in others] == [1] * 3


@pytest.mark.parametrize("place", [".", "recordings"])
def test_a_later_judgement_keeps_its_video_when_the_first_is_renamed(library, place):
    first, decoy = stored(library.path / "first"), stored(library.path / "another")
    for folder, content in ((first, b"video"), (decoy, b"another video")):
        (folder / place).mkdir(exist_ok=True)
        (folder / place / "cup.mp4").write_bytes(content)
    save_sources([SourceRecording((first / place / "cup.mp4",), ReadOptions(), 0.0)], first, first)
    judge_again(library, first, Choices("fistf"), later := library.path / "later")
    first.rename(library.path / "final")
    assert videos_of(later) == [b"video"]
    library.delete("final")
    library.empty_bin()
    assert videos_of(later) == [b"video"]


def test_what_could_go_has_video_of_its_own_and_the_oldest_is_first(library, monkeypatch):
    names = [f"2025-03-0{day}-1930" for day in (1, 2, 3)]
    for name in names:
        stored(library.path / name)
    for name in names[::2]:
        judge_again(library, filmed(library.path / name), Choices("fistf"), library.path / f"{name}-again")
    assert library.names_with_video() == names[::2]
    for free, is_short in ((3.9e9, True), (4e9, False)):
        monkeypatch.setattr(shutil, "disk_usage", Mock(return_value=Mock(free=free)))
        assert library.is_short_of_room() is is_short
