"""Times a live referee's work, on two seconds of busy play from the bundled footage.

The times are each thread's own CPU time, so whatever else is starting up has little effect on them.
"""

import io
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from referee.app.live.film import FilmEncoder
from referee.app.live.match import at_size
from referee.files import sample_footage
from referee.match.pipeline import Pipeline
from referee.match.ports import Moment
from referee.match.scoresheet import Heading, team_names
from referee.output.media.film import Pacing
from referee.rulebook.choosing import RuleFlags, chosen_rules
from referee.rules.engine.state import ANY_START
from referee.store.settings import Calibrated
from referee.store.transcript import Transcript
from referee.video.recorder import MatchVideo
from referee.video.recording import Recording
from referee.video.thinning import shrunk, within

CLIP = "football-club/passage.mp4"
CLIP_FPS = 30
TABLE = Path(__file__).with_name("trial.table")
"""The `football.table` that `referee demo` writes. Calibrating would take twice as long as the trial."""
FROM_T = 11.0
"""Reading begins at the key frame before this, which is at 10 s."""
WARMING_UP = 15
"""Frames that are not timed, in which the pieces are first found."""
TIMED = 50
"""Frames. They cost about as much as a whole passage of play does on average."""
FILMED = 12
"""The first few. One frame costs the video's encoder much the same as another."""


@dataclass(frozen=True, slots=True)
class Costs:
    """The CPU time that a frame takes on each thread."""

    capture_s: float
    """Decoding stands in for this. A webcam's frames need it, and a Pi camera's are copied three times."""
    judging_s: float
    halved_s: float
    """Judging, at half the clip's rate. Some work goes by the clock or the flick, and not by the frame."""
    replay_s: float
    video_s: float


class _Stopwatch:
    def __init__(self) -> None:
        self.spent_s = 0.0

    @contextmanager
    def running(self, counts: bool = True) -> Iterator[None]:
        from_s = time.thread_time()
        yield
        self.spent_s += (time.thread_time() - from_s) * counts


class _Paced(list[Moment]):
    """The moments that are waiting to go into the replays' film."""

    def __init__(self) -> None:
        self._pacing = Pacing()

    def watch(self, moment: Moment) -> None:
        self.extend(self._pacing.take(moment))


def time_trial(pixels: int) -> Costs:
    """A picture that is larger than the clip's is judged at the clip's size, and filmed in proportion."""
    table, file = Calibrated.read(TABLE)
    clip_pixels, table = math.prod(table.camera.size_px), at_size(table, within(table.camera.size_px, pixels))
    heading = Heading(file, chosen_rules(RuleFlags(), table.game).choices, ANY_START, team_names({}, table))
    paced, film = _Paced(), FilmEncoder(table.pitch)
    pipeline = Pipeline(table, Transcript.begin(heading).umpire, [paced])
    at_half_rate = Pipeline(table, Transcript.begin(heading).umpire)
    capture, judging, halved, replay, filming = (_Stopwatch() for _ in range(5))
    with Recording(sample_footage() / CLIP) as recording:
        frames = recording.since(FROM_T)
        with MatchVideo(io.BytesIO(), first := shrunk(next(frames), pixels)) as video:
            video.add(first)
            for n in range(-WARMING_UP, TIMED):
                with capture.running(n >= 0):
                    frame = next(frames).copy()
                frame = shrunk(frame, pixels)
                with judging.running(n >= 0):
                    pipeline.see(frame)
                if n % 2:
                    with halved.running(n >= 0):
                        at_half_rate.see(frame)
                with replay.running(n >= 0):
                    while paced:
                        film.encode(paced.pop(0))
                if n < FILMED - WARMING_UP:
                    with filming.running():
                        video.add(frame)
    return Costs(
        capture.spent_s / TIMED * pixels / clip_pixels,
        judging.spent_s / TIMED,
        halved.spent_s / (TIMED // 2),
        replay.spent_s / TIMED,
        filming.spent_s / FILMED * max(pixels / clip_pixels, 1),
    )
