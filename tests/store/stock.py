"""Matches to stock a library with."""

import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from referee.app import matches
from referee.match.scoresheet import Heading
from referee.rules import Input, InputKind
from referee.store.record import save_record
from referee.store.repository import MatchRepository
from referee.store.transcript import Transcript
from referee.table.file import table_content
from referee.table.geometry import Point
from referee.table.pieces import Team
from referee.table.table import Portrait
from referee.video.recorder import MatchVideo
from tests.match.script import FOOTBALL, new_umpire, play, stream
from tests.scenery import CLOTH_RGB, Scene, camera_over, moment, plain_table, plan_camera, write_video

LONG_AGO = 1_600_000_000
HOLD = """
import fcntl, sys
lock = open(f"{sys.argv[1]}-lock", "w")
fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
print("held", flush=True)
sys.stdin.read()
"""


def _seeable_table():
    """Its pieces are plain discs, which vision can look for. Calibrating would take seconds."""

    def painted(look):
        picture = np.full((49, 49, 3), CLOTH_RGB, np.uint8)
        picture[np.hypot(*np.ogrid[-24:25, -24:25]) < look.outline.mean_radius_mm] = look.rgb
        return replace(look, portraits=(Portrait(Point(0.0, 0.0), picture),))

    table = plain_table()
    kits = {team: painted(kit) for team, kit in table.kits.items()}
    return replace(table, kits=kits, ball=painted(table.ball))


@cache
def _table_file():
    return table_content(_seeable_table())


def stored(folder, seed=1, names=("red", "blue"), score=None, happenings=8):
    """A match that was played long ago. Given a score, it is played to the end."""
    teams = dict(zip(Team, names, strict=True))
    transcript = Transcript.begin(Heading(_table_file(), FOOTBALL, "kick_off:home", teams))
    umpire = new_umpire(transcript)
    play(umpire, stream(seed), happenings)
    if score:
        t = float(happenings)
        play(umpire, iter([Input(t, InputKind.END_PERIOD)]), 1)
        play(umpire, iter([Input(t + 1, InputKind.CLOCK, clock_s=0.0, period=2)]), 1)
        told = (Input(t + 2, InputKind.SCORE, team, points=n) for team, n in zip(Team, score, strict=True))
        play(umpire, iter([*told, Input(t + 3, InputKind.END_PERIOD)]), 3)
    save_record(transcript, folder / "match.db")
    return aged(folder)


def corrected(folder, said):
    """As another program would correct it."""
    return matches.correct(MatchRepository(folder.parent, pytest.fail), folder, said)


def aged(path, when=LONG_AGO):
    for each in (path, *path.rglob("*")):
        os.utime(each, (when, when))
    return path


def filmed(folder):
    """As a live referee leaves it."""
    frames = [moment(n / 10, {}).frame for n in range(5)]
    with MatchVideo(folder / "video-1.mkv", frames[0]) as film:
        for frame in frames:
            film.add(frame)
    return folder


def record_video(path):
    """A second in which nothing happens. Gives the table that it shows."""
    table = replace(_seeable_table(), camera=camera_over())
    scene = Scene(table.pitch, table.camera)
    for x, look in zip((-150, 150, 0), (*table.kits.values(), table.ball), strict=True):
        scene.disc(Point(x, 100.0), look.outline.long_mm, look.rgb)
    picture = scene.picture()
    write_video(path, [(100 * n, picture) for n in range(10)])
    return replace(table, cloth=Scene(table.pitch, plan_camera(table.pitch)).picture(noise=0))


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@contextmanager
def held_elsewhere(folder):
    """Yields whether another process could lock the record, as a live referee does."""
    command = [sys.executable, "-IS", "-c", HOLD, folder / "match.db"]
    with subprocess.Popen(command, stdin=-1, stdout=-1, stderr=subprocess.DEVNULL, text=True) as holder:
        yield holder.stdout.readline() == "held\n"
