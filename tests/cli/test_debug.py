"""`referee debug` draws and tells one moment, and harms no file."""

import re

import numpy as np
import pytest
from PIL import Image

from referee.app.debug.picture import DETECTION, MASK, PATH, TABLE_PX
from referee.table.file import save_table
from tests.scenery import write_video
from tests.staging.studio import FOOTBALL_STUDIO as STUDIO

FLICKED_T = 0.8


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A flick that plays the ball, and a moment of darkness."""
    folder = tmp_path_factory.mktemp("debug")
    script = STUDIO.script(ball=(0, 0), h1=(-70, 0), a1=(200, 200))
    script.wait(FLICKED_T - script.t).flick("h1", (10, 0)).rest()
    pictures = ((round(1000 * frame.t), frame.rgb()) for frame in STUDIO.film(script, fps=25))
    write_video(folder / "flick.mp4", pictures)
    dark = np.zeros((*STUDIO.camera.size_px[::-1], 3), np.uint8)
    write_video(folder / "dark.mp4", [(40 * n, dark) for n in range(3)])
    save_table(STUDIO.table, folder / "club.table")
    Image.new("RGB", (8, 8)).save(folder / "holiday.png")
    (folder / "link.png").symlink_to("flick.mp4")
    return folder


def pixels_of(colour, path):
    """Between the heading and the key."""
    return np.count_nonzero((np.asarray(Image.open(path))[50 : TABLE_PX[1]] == colour).all(-1))


def test_a_flick_under_way_is_followed_to_its_end_and_drawn(referee, folder, tmp_path):
    out = tmp_path / "new" / "moment.png"
    ran = referee("debug", folder / "flick.mp4", "0:00.88", "--table", folder / "club.table", "--out", out)
    assert (ran.status, ran.err) == (0, "")
    assert "At 0:00.9 (0.88 s)." in ran.out
    assert re.search(r"\d+%  home-1 was flicked: home-1 hits ball", ran.out)
    assert re.findall(r"flick 1: (.*)", ran.out) == ["home-1 struck", "home-1 touches ball", "settled"]
    assert all(pixels_of(colour, out) > 20 for colour in (MASK, DETECTION, PATH))


def test_a_moment_with_no_view_says_why_and_replaces_an_earlier_picture(referee, folder, tmp_path):
    out = tmp_path / "moment.png"
    for time in ("0", "0.08"):
        ran = referee("debug", folder / "dark.mp4", time, "--table", folder / "club.table", "--out", out)
        assert ran.status == 0
    assert "No view: dark. Tracks: none." in ran.out
    assert "nothing was weighed" in ran.out
    assert not any(pixels_of(colour, out) for colour in (MASK, DETECTION, PATH))


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("dark.mp4 1:13 --table club.table --out new.png", "1:13.0 is past the end of the video"),
        ("dark.mp4 soon --table club.table --out new.png", "TIME must be a time"),
        ("dark.mp4 0 --out new.png", "Give --table, or else"),
        ("dark.mp4 0 --table club.table --length 1200 --out new.png", "not both"),
        ("dark.mp4 0 --table club.table --out dark.mp4", "ends in .png"),
        ("dark.mp4 0 --table club.table --out holiday.png", "would replace"),
        ("flick.mp4 0 --table club.table --out link.png", "would replace"),
    ],
)
def test_bad_input_gets_one_line_and_changes_no_file(referee, folder, monkeypatch, words, complaint):
    monkeypatch.chdir(folder)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    ran = referee("debug", *words.split())
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert complaint in ran.err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
