"""The sample footage, and the commands on it that many tests need, each run once for them all."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

ROOT = Path(__file__).parents[1]
FOOTAGE = ROOT / "sample_footage"
SHARED = "REFEREE_TESTS_SHARED"
"""The environment variable that names a folder which lasts for one run, and which all its workers use."""

ILLUSTRATED = {
    "football-pi/just_offside",
    "football-pi/knocked_camera",
    "football-pi/lamp_off",
    "football-webcam/corner",
    "rugby-pi/conversion",
    "rugby-pi/knock_on",
    "rugby-webcam/scrum",
}
"""The clips that get a report, which doubles a review's cost. Between them they have every kind of mark."""


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def once(name, run):
    """A shared folder, and the `Ran` of the `run(folder)` that filled it. Only the first to ask runs it."""
    folder = Path(os.environ[SHARED], name)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")), folder.with_suffix(".json").open("a+") as kept:
        if not kept.seek(0, os.SEEK_END):
            json.dump(run(folder), kept)
        kept.seek(0)
        return folder, Ran(*json.load(kept))


def measure_flags(rig):
    measures = json.loads((FOOTAGE / rig / "measures.json").read_text())
    return [f"--{name}={value}" for name, value in measures.items()]


def calibration(rig):
    """The table file that `referee calibrate` makes for a folder of footage, and what the command said."""

    def calibrate(folder):
        words = [
            "calibrate",
            FOOTAGE / rig / "setup.mp4",
            *measure_flags(rig),
            "--out",
            folder / "club.table",
        ]
        command = [sys.executable, "-c", "from referee.cli import main; main()", *words]
        ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        return Ran(ran.returncode, ran.stdout, ran.stderr)

    folder, ran = once(f"tables/{rig}", calibrate)
    return folder / "club.table", ran


def table_file(rig):
    """The table file for a folder of footage. It is shared, so it is only to be read."""
    path, ran = calibration(rig)
    assert ran.status == 0, ran.err
    return path


def truth_of(clip):
    """The renderer's labels for a clip such as "rugby-pi/knock_on"."""
    return json.loads((FOOTAGE / f"{clip}.truth.json").read_text())


def review_flags(clip):
    truth, inputs = truth_of(clip), FOOTAGE / f"{clip}.inputs.jsonl"
    flags = [f"--table={table_file(Path(clip).parent.name)}", f"--rules={truth['rules']}"]
    flags += [f"--start={truth['start']}", *(f"--with={option}" for option in truth["with"])]
    flags += [f"--inputs={inputs}"] if inputs.exists() else []
    return flags if clip in ILLUSTRATED else [*flags, "--no-report"]
