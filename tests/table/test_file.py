import base64
import dataclasses
import io
import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from referee.errors import InputError
from referee.table.file import CameraRecord, load_table, parse_table, save_table, table_content
from referee.table.geometry import Side
from referee.table.markings import Game
from referee.table.pieces import Team
from tests.scenery import plain_table


@pytest.fixture
def saved(tmp_path):
    save_table(plain_table(), tmp_path / "club.table")
    return tmp_path / "club.table"


def edit(path, change):
    document = json.loads(path.read_text())
    change(document)
    path.write_text(json.dumps(document))


@pytest.mark.parametrize("game", Game)
def test_a_table_comes_back_as_it_was_saved(game, tmp_path):
    table = plain_table(game)
    save_table(table, tmp_path / "new folder" / "café.table")
    loaded = load_table(tmp_path / "new folder" / "café.table")

    assert (loaded.pitch, loaded.camera, loaded.residual_mm) == (table.pitch, table.camera, table.residual_mm)
    assert np.abs(loaded.cloth.astype(int) - table.cloth).max() <= 2
    for was, now in [(table.ball, loaded.ball), *((table.kits[team], loaded.kits[team]) for team in Team)]:
        np.testing.assert_equal(dataclasses.asdict(now), dataclasses.asdict(was))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_table_resaved_by_notepad_opens_and_a_slip_in_it_is_found_by_its_line(saved, encoding):
    text = saved.read_text().replace("\n", "\r\n")
    saved.write_bytes(text.encode(encoding))
    assert load_table(saved).pitch == plain_table().pitch
    saved.write_bytes(text.replace('"format"', "“format”").encode(encoding))
    with pytest.raises(InputError, match=r"damaged: .* Line 3 cannot be read\. It has curly"):
        load_table(saved)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda table: table.update(format=2), "newer referee"),
        (lambda table: table.pop("format"), "damaged: it has no format"),
        (lambda table: table.pop("camera"), "damaged: camera is missing"),
        (lambda table: table["camera"].update(focal_px=float("nan")), "damaged: camera.focal_px"),
        (lambda table: table["home"].update(long_mm=-1), "damaged: home.long_mm"),
        (lambda table: table.update(cloth_jpeg="AAAA"), "damaged: a picture"),
        (lambda table: table.update(cloth_jpeg=""), "damaged: a picture"),
        (lambda table: table.update(cloth_jpeg="?"), "damaged: a picture"),
        (lambda table: table.update(cloth_jpeg=blank(1301, 901)), "cloth is blank"),
        (lambda table: table.update(kind="recipe"), "not a table file"),
    ],
)
def test_an_altered_table_is_refused_with_the_cause(saved, change, complaint):
    edit(saved, change)
    with pytest.raises(InputError, match=complaint):
        load_table(saved)


def numbers_in(part, path=()):
    if isinstance(part, dict | list):
        for key, value in part.items() if isinstance(part, dict) else enumerate(part):
            yield from numbers_in(value, (*path, key))
    elif isinstance(part, int | float) and path != ("format",):
        yield path


@pytest.mark.parametrize("game", Game)
@pytest.mark.parametrize("absurd", [10**6, -(10**6), 1e300])
def test_every_number_has_a_bound(game, absurd):
    content = table_content(plain_table(game))
    for *path, last in numbers_in(json.loads(content)):
        part = document = json.loads(content)
        for key in path:
            part = part[key]
        part[last] = absurd
        with pytest.raises(InputError, match="is damaged"):
            parse_table(json.dumps(document).encode(), Path("club.table"))


def blank(width, height):
    Image.new("1", (width, height)).save(content := io.BytesIO(), "PNG")
    return base64.b64encode(content.getvalue()).decode()


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda table: table.update(cloth_jpeg=blank(12000, 12000)), "far larger than any table"),
        (lambda table: table.update(cloth_jpeg=blank(3000, 3000)), "not the size of its pitch"),
        (lambda table: table.update(cloth_jpeg=blank(1, 1)), "not the size of its pitch"),
        (lambda table: table["home"]["portraits"][0].update(png=blank(999, 999)), "not the size of a piece"),
        (lambda table: table["home"].update(portraits=table["home"]["portraits"] * 201), "home.portraits"),
        (lambda table: table["camera"].update(focal_px=1e-9), "focal_px is not that of any lens"),
        (lambda table: table["camera"].update(rotation_rad=[0, 0, 0]), "cannot see its pitch"),
        (lambda table: table["pitch"]["halfway"].update(span_mm=[0, 0]), "does not lie on its pitch"),
        (lambda table: table["pitch"]["touchlines"]["plus"].update(middle_mm=0), "not at the edges"),
        (lambda table: table["home"].update(long_mm=8, short_mm=8), "too small for a figure"),
        (lambda table: table["ball"].update(long_mm=8), "more than its long_mm"),
        (lambda table: table.update(padding=[[]] * 30_000), "far more than any table"),
    ],
)
def test_an_absurd_table_is_refused_before_anything_is_unpacked(saved, change, complaint, monkeypatch):
    edit(saved, change)
    monkeypatch.delattr(cv2, "imdecode")
    with pytest.raises(InputError, match=complaint):
        load_table(saved)


def test_a_camera_stored_without_a_table_has_the_same_bounds():
    with pytest.raises(ValueError, match="any lens"):
        CameraRecord.of(dataclasses.replace(plain_table().camera, focal_px=1e-9))


def test_a_table_cut_short_is_called_damaged(saved):
    saved.write_bytes(saved.read_bytes()[:3000])
    with pytest.raises(InputError, match="damaged: it is cut short"):
        load_table(saved)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [(b"", "is empty"), (b"\x00\x00\x00 ftypisom\xff\xfe", "not a table file"), (b"[1]", "not a table file")],
)
def test_some_other_file_is_refused(tmp_path, content, complaint):
    (tmp_path / "other").write_bytes(content)
    with pytest.raises(InputError, match=complaint):
        load_table(tmp_path / "other")


def test_a_missing_table_and_a_folder_are_named(tmp_path):
    with pytest.raises(InputError, match="Cannot find"):
        load_table(tmp_path / "missing")
    with pytest.raises(InputError, match="it is a folder"):
        load_table(tmp_path)


@pytest.mark.parametrize("game", Game)
def test_a_table_saved_in_format_1_always_opens(game):
    """Users hold files like these. Never save them afresh to make this test pass."""
    table = load_table(Path(__file__).with_name(f"format-1-{game}.json"))
    assert table.game is game
    assert table.pitch.halfway.waver_mm == (0.0, 0.75, -0.5)
    assert table.pitch.touchlines[Side.MINUS].middle_mm == -398.5
    assert table.camera.position_mm == (0.0, 0.0, 1200.0)
    assert table.kits[Team.AWAY].colour_name == "blue"
    assert table.ball.outline.oval is (game is Game.RUGBY)
    assert table.ball.portraits[0].at == (-10.5, 20.25)
    assert table.cloth[450, 650] == pytest.approx((40, 120, 60), abs=2)
