"""The camera, its frame rate and what it sees."""

import time
from collections.abc import Iterator
from contextlib import closing

from referee.app.doctor import Diagnosis, Health
from referee.app.live.advice import Stills, Topic, advise
from referee.hardware.camera.supervised import OPENING_S
from referee.hardware.camera.webcam import LEAST_FPS
from referee.table.table import Table
from referee.video.feed import CLOSING_S, Feed, FeedState
from referee.video.frame import Frame

WATCH_S = 3.0
"""Long enough for a webcam's exposure to settle, and its frame rate with it."""
LIMIT_S = OPENING_S + WATCH_S + 2 * CLOSING_S
GOOD_FPS = 45
"""Slower, a hard shot can move more than 100 mm between frames, and more calls are asked."""
MOST_DROPPED = 0.02
"""A share of the frames. More, and most flicks would lose one."""
_POLL_S = 0.05


def check_camera(feed: Feed, table: Table | None) -> Iterator[Diagnosis]:
    with closing(feed):
        stills, count, span_s = _watch(feed)
        status = feed.status
    if status.state is FeedState.STALLED or count < 2:
        cause = status.complaint if status.state is FeedState.STALLED else "No moving picture came."
        yield Diagnosis("camera", Health.FAULT, f"{cause} To choose another, give --source.")
        for topic in ("frame rate", *Topic):
            yield Diagnosis(topic, Health.UNCHECKED, "It needs a picture.")
        return
    yield Diagnosis("camera", Health.OK, "It gives {} by {} pixels.".format(*stills[-1].size_px))
    yield frame_rate((count - 1) / span_s, status.dropped / (count + status.dropped))
    for advice in advise(stills, table):
        yield Diagnosis(advice.topic, Health.OK if advice.ok else Health.FAULT, advice.words)


def frame_rate(fps: float, dropped_share: float) -> Diagnosis:
    rate = f"{fps:.0f} frames a second"
    if dropped_share > MOST_DROPPED:
        health = Health.FAULT if round(fps) < LEAST_FPS else Health.WARNING
        words = f"{rate}, with {dropped_share:.0%} lost. Close other programs, and check the camera's lead."
    elif round(fps) < LEAST_FPS:
        health = Health.FAULT
        words = f"Only {rate}, and {LEAST_FPS} are needed. Add light, since a webcam slows in the dark."
    elif fps < GOOD_FPS:
        health, words = Health.OK, f"{rate}. That will do; 50 would follow hard shots better."
    else:
        health, words = Health.OK, f"{rate}."
    return Diagnosis("frame rate", health, words)


def _watch(feed: Feed) -> tuple[list[Frame], int, float]:
    """The last few stills, how many frames came, and over how long by their own timestamps."""
    stills = Stills()
    times: list[float] = []
    until_s = time.monotonic() + OPENING_S + WATCH_S
    feed.start()
    while time.monotonic() < until_s and not (times and times[-1] - times[0] >= WATCH_S):
        if (frame := feed.next(_POLL_S)) is not None:
            times.append(frame.t)
            stills.offer(frame)
        elif feed.status.state in (FeedState.STALLED, FeedState.ENDED):
            break
    return list(stills), len(times), times[-1] - times[0] if times else 0.0
