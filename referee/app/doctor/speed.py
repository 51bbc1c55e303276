"""Whether the computer is fast enough, and its timings in a form for a bug report."""

import os
import platform
from collections.abc import Iterable, Iterator
from contextlib import suppress

import av
import cv2
import numpy as np

from referee import __version__
from referee.app.doctor import Diagnosis, Health
from referee.app.live.fit.budget import MOST_JUDGING, RATES_FPS, TimeBudget
from referee.hardware import gpio
from referee.hardware.camera.webcam import LEAST_FPS

LIMIT_S = 180.0
"""Both sizes take about 4 s on a laptop, and a Pi 4 is some twelve times slower."""


def speed(budget: TimeBudget, asked_fps: float | None) -> Diagnosis:
    words = f"It will referee {budget.in_words(asked_fps or budget.fps)}."
    room = f"It has time for only {budget.room_fps:.0f}"
    if budget.room_fps < RATES_FPS[-1] * MOST_JUDGING:
        return Diagnosis("speed", Health.FAULT, f"{room} frames a second. Film the match, and review it.")
    if budget.fps < LEAST_FPS:
        return Diagnosis("speed", Health.WARNING, f"{words} {room}, so it may miss brisk play.")
    if asked_fps and asked_fps > budget.room_fps:
        return Diagnosis("speed", Health.WARNING, f"{words} {room}, so lower --fps or leave it out.")
    return Diagnosis("speed", Health.OK, words)


def timing_report(budgets: Iterable[TimeBudget]) -> Iterator[str]:
    """Lines of Markdown. They name no person, folder or address."""
    yield "```"
    yield f"referee {__version__} on {_model()}, {os.cpu_count()} cores, {platform.platform()}"
    libraries = f"numpy {np.__version__}, OpenCV {cv2.__version__}, PyAV {av.__version__}"
    yield f"Python {platform.python_version()}, {libraries}"
    yield f"{'':10}{'CPU milliseconds a frame':^45}{'Frames a second':^27}".rstrip()
    yield _row(
        "Picture", "capture", "judge@30", "judge@15", "replay", "video", "room for", "judged", "filmed"
    )
    for budget in budgets:
        costs, fps = budget.costs, budget.fps
        spent_s = costs.capture_s, costs.judging_s, costs.halved_s, costs.replay_s, costs.video_s
        rates = round(budget.room_fps), fps, min(budget.video_fps(fps), fps)
        yield _row("{}x{}".format(*budget.size_px), *(f"{1000 * each:.1f}" for each in spent_s), *rates)
    yield "```"


def _row(heading: str, *cells: object) -> str:
    return f"{heading:10}" + "".join(f"{cell:>9}" for cell in cells)


def _model() -> str:
    with suppress(OSError):
        return gpio.MODEL.read_text(errors="replace").rstrip("\0")
    return platform.machine()
