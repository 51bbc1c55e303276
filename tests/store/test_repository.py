"""Adding, uploading and deleting."""

import shutil
from pathlib import Path
from unittest.mock import Mock

import pytest

from referee.app.matches import add
from referee.errors import InputError
from referee.store import uploads
from referee.store.database import InPlayError
from referee.store.recordings import SourceRecording, save_sources, sources_of
from referee.store.repository import MatchRepository
from referee.video.timing import ReadOptions
from tests.store.stock import aged, files_in, filmed, held_elsewhere, stored


def send(upload, name, content=b"video", size_bytes=None):
    with upload.receiving(name, len(content) if size_bytes is None else size_bytes) as write:
        write(content)


@pytest.mark.parametrize("name", ["", ".", "..", "../outside", "a/", "a/.", "linked", "a\0", "x" * 999, "b"])
def test_a_name_means_a_match_in_the_library_or_nothing(library, tmp_path, name):
    for folder in (tmp_path, tmp_path / "outside", library.path, library.path / "a"):
        stored(folder)
    (library.path / "linked").symlink_to(tmp_path / "outside")
    before = files_in(tmp_path)
    for act in (library.folder, library.delete):
        with pytest.raises(InputError, match="no match called"):
            act(name)
    assert files_in(tmp_path) == before


def test_deleting_touches_nothing_outside_the_folder(library, tmp_path):
    folder, outside = stored(library.path / "a"), filmed(stored(tmp_path / "outside"))
    (folder / "media").symlink_to(outside)
    (folder / "video-1.mkv").symlink_to(outside / "video-1.mkv")
    save_sources([SourceRecording((outside / "video-1.mkv",), ReadOptions(), 0.0)], folder, folder)
    before = files_in(outside)
    library.delete("a")
    library.empty_bin()
    assert (list(library.path.iterdir()), files_in(outside)) == ([], before)


def test_emptying_that_is_cut_short_leaves_no_half_match(library, monkeypatch):
    stored(library.path / "a")
    library.delete("a")
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "rmtree", Mock(side_effect=KeyboardInterrupt))
        with pytest.raises(KeyboardInterrupt):
            library.empty_bin()
    assert library.summaries() == library.bin() == []
    upload = library.new_upload()
    assert list(library.path.iterdir()) == [upload.folder]


def test_a_match_in_play_cannot_be_deleted(library):
    folder = stored(library.path / "a")
    with held_elsewhere(folder), pytest.raises(InPlayError):
        library.delete("a")
    with library.resume(folder), pytest.raises(InPlayError):
        library.delete("a")
    assert library.names() == ["a"]


def test_no_new_folder_is_given_out_twice(library):
    assert len({library._new_folder() for _ in range(3)}) == 3


def test_adding_copies_the_match_and_none_of_the_users_own_files(tmp_path):
    library = MatchRepository(tmp_path / "desk" / "matches")
    folder = filmed(stored(tmp_path / "desk", score=(1, 0)))
    (tmp_path / "letter.txt").write_text("Private")
    (folder / "tracks.csv").symlink_to(tmp_path / "letter.txt")
    for name in ("call-001-goal.jpg", "holiday.jpg"):
        (folder / name).write_bytes(b"picture")
    copy = library.folder(add(library, folder))
    assert {"match.db", "call-001-goal.jpg", "video-1.mkv", "index.html"} <= files_in(copy).keys()
    assert not {"holiday.jpg", "tracks.csv", "matches"} & {path.name for path in copy.iterdir()}
    assert [source.paths for source in sources_of(copy)] == [(copy / "video-1.mkv",)]
    assert library.summaries()[0].result.finished


def test_an_add_that_fails_leaves_nothing(library, tmp_path, monkeypatch):
    folder = filmed(stored(tmp_path / "review"))
    monkeypatch.setattr(shutil, "copyfile", Mock(side_effect=OSError(28, "No space left on device")))
    with pytest.raises(InputError, match="No space left"):
        add(library, folder)
    assert list(library.path.iterdir()) == []


def test_an_uploads_videos_keep_their_order_and_stay_in_its_folder(library):
    upload = library.new_upload()
    for name in ("z.mp4", "../../match.db", "Finale é.MOV", "", "語" * 300 + ".h264"):
        send(upload, name)
    names = ["01-z.mp4", "02-_.._match.db", "03-Finale é.MOV", "04-video", f"05-{'語' * 55}.h264"]
    assert library.upload(upload.id).videos == tuple(upload.folder / "recordings" / name for name in names)
    assert library.summaries() == []


@pytest.mark.parametrize(
    ("size_bytes", "complaint"), [(4, "longer than"), (6, "Only part"), (10**11 + 1, "100 GB at most")]
)
def test_a_video_arrives_whole_or_not_at_all(library, size_bytes, complaint):
    upload = library.new_upload()
    with pytest.raises(InputError, match=complaint):
        send(upload, "a.mp4", b"video", size_bytes)
    assert files_in(upload.folder) == {}


def test_a_second_video_must_wait_for_the_first(library):
    upload = library.new_upload()
    with upload.receiving("a.mp4", 5) as write:
        with pytest.raises(InputError, match="one at a time"):
            send(upload, "b.mp4")
        write(b"first")
    assert files_in(upload.folder) == {str(Path("recordings/01-a.mp4")): b"first"}


def test_an_upload_leaves_room_for_a_live_match(library, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: Mock(free=uploads.RESERVE_BYTES + 4))
    with pytest.raises(InputError, match="to spare"):
        send(library.new_upload(), "a.mp4")


def test_only_what_is_abandoned_is_swept(library):
    old, waiting, arriving = (library.new_upload() for _ in range(3))
    send(waiting, "a.mp4")
    match, failed, killed, unrecorded = (library._new_folder() for _ in range(4))
    stored(match)
    filmed(unrecorded)
    (killed / ".unfinished-review-x").mkdir()
    (library.path / "mine").mkdir()
    aged(library.path)
    send(arriving, "b.mp4")
    under_way = library._new_folder()
    new = library.new_upload()
    kept = {match, unrecorded, library.path / "mine", waiting.folder, arriving.folder, under_way, new.folder}
    assert set(library.path.iterdir()) == kept
    assert not failed.exists()
    with pytest.raises(InputError, match="no longer here"):
        library.upload(old.id)
