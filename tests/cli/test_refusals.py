"""Input that cannot be used gets one plain line and exit status 2, and nothing is written."""

import shlex
import subprocess
import sys

import cv2
import numpy as np
import pytest

from referee import __version__
from referee.store.record import save_record
from referee.table.file import save_table
from tests.match.script import new_transcript
from tests.scenery import plain_table, write_video

SIZES = "--game football --length 1200 --width 800 --camera-height 1200"
REVIEW = "review grey.mp4 --out out --table good.table"
RESUME = "review grey.mp4 --out out --resume match.db"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("refusals")
    save_table(plain_table(), folder / "good.table")
    (folder / "cut.table").write_bytes((folder / "good.table").read_bytes()[:2000])
    write_video(folder / "grey.mp4", [(40 * n, np.full((480, 640, 3), 128, np.uint8)) for n in range(3)])
    (folder / "cut.mp4").write_bytes((folder / "grey.mp4").read_bytes()[:500])
    (folder / "bare.mjpeg").write_bytes(cv2.imencode(".jpg", np.zeros((48, 64), np.uint8))[1].tobytes() * 5)
    (folder / "empty.mp4").touch()
    (folder / "notes.txt").write_text("Red kicked off.\n")
    save_record(new_transcript(), folder / "match.db")
    return folder


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("review [bold]gone[/]:smile:.mp4 --table good.table --out out", "find [bold]gone[/]:smile:.mp4"),
        ("review empty.mp4 --table good.table --out out", "empty.mp4 is empty"),
        ("review cut.mp4 --table good.table --out out", "too damaged"),
        ("review notes.txt --table good.table --out out", "not a video"),
        ("review bare.mjpeg --table good.table --out out", "filmed at with --fps"),
        ("debug bare.mjpeg 0 --table good.table --out out.png", "filmed at with --fps"),
        ("review . --table good.table --out out", "it is a folder"),
        ("review grey.mp4 --table gone.table --out out", "Cannot find gone.table"),
        ("review grey.mp4 --table cut.table --out out", "cut.table is damaged"),
        ("review good.table --table grey.mp4 --out out", "grey.mp4 is not a table file"),
        ("review grey.mp4 --table good.table --out notes.txt", "it is a file"),
        ("review grey.mp4 --out out --game football", "Give --table, or else"),
        (f"{REVIEW} --length 1200", "not both"),
        (f"{REVIEW} --rules cricket", "cricket"),
        (f"{REVIEW} --rules rugby-union", "football table"),
        (f"{REVIEW} --with sin-bin", "sin-bin"),
        (f"{REVIEW} --start loose:home", "loose:home"),
        (f"{REVIEW} --level harsh", "no level called 'harsh'"),
        (f"{REVIEW} --rules gone.toml", "gone.toml"),
        (f"{REVIEW} --record match.db", "match.db exists already"),
        (f"{REVIEW} --record notes.txt/new.db", "Cannot write notes.txt/new.db"),
        (f"review grey.mp4 {SIZES} --out out --record match.db", "match.db exists already"),
        (f"{REVIEW} --record out/calls.jsonl", "would replace out/calls.jsonl"),
        (f"{RESUME} --record new.db", "either --record or --resume"),
        (f"{RESUME} --rules fistf", "--rules fistf contradicts"),
        (f"{RESUME} --with strict-offside", "--with strict-offside contradicts"),
        (f"{RESUME} --level strict", "--level strict contradicts"),
        (f"{RESUME} --start play:away", "--start play:away contradicts"),
        (f"{RESUME} --table cut.table", "--table cut.table is not the table"),
        (f"{RESUME} --length 1200 --ball 22", "Leave out --length, --ball"),
        ("review gone.mp4 --out out --resume match.db", "Cannot find gone.mp4"),
        ("review grey.mp4 --out out --resume gone.db", "Cannot find gone.db"),
        ("replay good.table --out out", "good.table is not a match record"),
        ("replay match.db --out notes.txt", "Cannot write"),
        (f"{REVIEW} --inputs notes.txt", "notes.txt, line 1"),
        (f"{REVIEW} --inputs gone.jsonl", "Cannot find gone.jsonl"),
        (f"calibrate gone.jpg {SIZES} --out out", "Cannot find gone.jpg"),
        (f"calibrate empty.mp4 {SIZES} --out out", "is empty"),
        (f"calibrate notes.txt {SIZES} --out out", "not a video"),
        (f"calibrate grey.mp4 {SIZES} --out out", "No pitch"),
        (f"calibrate grey.mp4 {SIZES} --out grey.mp4", "would replace the set-up picture"),
        (f"calibrate grey.mp4 {SIZES} --out .", "it is a folder"),
        (f"calibrate grey.mp4 {SIZES} --out out --length 120", "millimetres"),
        (f"calibrate grey.mp4 {SIZES} --out out --width wide", "--width must be a length such as"),
        ("matches correct match.db twelve yes", "CALL must be a call's number"),
        (f"calibrate grey.mp4 {SIZES} --out out --ball big", "--ball"),
        (f"calibrate grey.mp4 {SIZES} --out out --corners 1,2", "--corners"),
        ("kits grey.mp4 --table cut.table", "damaged"),
        ("kits grey.mp4 --table good.table --base 2", "base diameter"),
        ("check gone.jpg --table good.table", "Cannot find gone.jpg"),
    ],
)
def test_unusable_input_is_refused(referee, folder, monkeypatch, command, complaint):
    monkeypatch.chdir(folder)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    ran = referee(*shlex.split(command))
    assert ran.status == 2
    assert complaint in ran.err
    assert len(ran.err.splitlines()) == 1
    for picture in folder.glob("*.refused.jpg"):
        assert picture.name in ran.err
        picture.unlink()
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_name_that_is_not_even_text_can_be_quoted(referee, folder):
    ran = referee("review", "caf\udce9.mp4", "--table", folder / "good.table", "--out", folder / "out")
    assert (ran.status, ran.err) == (2, "Cannot find caf?.mp4.\n")


def test_the_version_is_shown_without_loading_the_numerical_libraries():
    script = "import sys; sys.modules['numpy'] = None; from referee.cli import main; main()"
    ran = subprocess.run(
        [sys.executable, "-c", script, "--version"], capture_output=True, text=True, check=True
    )
    assert ran.stdout == f"referee {__version__}\n"
