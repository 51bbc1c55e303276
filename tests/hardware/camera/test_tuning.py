import json
import os
import sys
from pathlib import Path

import pytest

from referee.hardware.camera import tuning
from referee.hardware.camera.pi import PiCamera
from referee.hardware.camera.tuning import SEARCH_PATH, steady_tuning
from tests.hardware.camera import fake_picamera2 as fake

NAME = "rpi/pisp/imx708_wide.json"


def tuned(contrast=1, iterations=100, strength=0.65):
    algorithms = [
        {"rpi.black_level": {"black_level": 4096}},
        {"rpi.alsc": {"n_iter": iterations, "luminance_strength": strength}},
        {"rpi.contrast": {"ce_enable": contrast, "gamma_curve": [0, 0, 65535, 65535]}},
    ]
    return {"version": 2.0, "algorithms": algorithms}


def put(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def found(name=NAME):
    """The file that libcamera would read."""
    folders = [*filter(None, os.environ[SEARCH_PATH].split(os.pathsep)), *tuning.STOCK]
    return next(file for folder in folders if (file := Path(folder, name)).is_file())


@pytest.fixture(autouse=True)
def stock(tmp_path, monkeypatch):
    monkeypatch.setattr(tuning, "STOCK", (tmp_path / "absent", tmp_path / "stock"))
    monkeypatch.setenv(SEARCH_PATH, "")
    put(tmp_path / "stock" / NAME, json.dumps(tuned()))
    return tmp_path / "stock"


def test_the_tuning_is_steady_when_the_cameras_are_first_listed(monkeypatch, stock):
    monkeypatch.setitem(sys.modules, "picamera2", fake)
    monkeypatch.setitem(sys.modules, "libcamera", fake)
    monkeypatch.setattr(fake.Picamera2, "rig", fake.Rig(), raising=False)
    read, listed = [], fake.Picamera2.global_camera_info()

    def start_the_manager():
        read.append((found(), json.loads(found().read_text())))
        return listed

    monkeypatch.setattr(fake.Picamera2, "global_camera_info", start_the_manager)
    PiCamera().close()
    copy, given = read[0]
    assert given == tuned(contrast=0, iterations=0)
    assert not copy.exists()
    assert json.loads((stock / NAME).read_text()) == tuned()


def test_a_users_own_tuning_comes_before_the_stock_one(tmp_path, monkeypatch):
    put(tmp_path / "own" / NAME, json.dumps(tuned(strength=1.0)))
    monkeypatch.setenv(SEARCH_PATH, str(tmp_path / "own"))
    with steady_tuning():
        assert json.loads(found().read_text()) == tuned(0, 0, strength=1.0)
    assert os.environ[SEARCH_PATH] == str(tmp_path / "own")


def test_an_old_format_is_steadied_and_a_file_that_is_not_json_is_left_to_libcamera(stock):
    put(stock / "rpi/vc4/old.json", '{"rpi.contrast": {}}')
    put(stock / "rpi/vc4/loose.json", '{"algorithms": [],}')
    with steady_tuning():
        assert json.loads(found("rpi/vc4/old.json").read_text()) == {"rpi.contrast": {"ce_enable": 0}}
        assert found("rpi/vc4/loose.json") == stock / "rpi/vc4/loose.json"
