"""How much CPU the referee spends on each frame of a recording, beside a textbook pipeline.

    python benchmarks/speed.py VIDEO TABLE [--minutes N]

Decoding is left out of both, since a camera delivers raw frames. The times are one thread's, so other work on
the machine, and the decoder's own threads, disturb them only through shared caches.
"""

from referee.cli import keep_to_one_thread

keep_to_one_thread()

import argparse
import io
import resource
import sys
import time
from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import ArrayLike

from referee.errors import InputError
from referee.match.pipeline import run_match
from referee.match.ports import Moment
from referee.match.umpire import Umpire
from referee.output.logs import TrackLog
from referee.rules import begin, default_rules, rule_set
from referee.table.file import load_table
from referee.table.table import Table
from referee.video.frame import Frame
from referee.video.recording import Recording

PI_SLOWDOWN = 4
"""A Raspberry Pi 5 against one fast desktop core, by published single-core scores."""
SURROUND_MM = 100
"""The textbook pipeline looks this far beyond the lines, about as far as the referee does."""
HUE_TOLERANCE, LEVEL_TOLERANCE = 10, 70
"""In OpenCV's 8-bit HSV. They hardly affect the cost."""


class Textbook:
    """Warp the whole frame to a millimetre a pixel, threshold three colours, and find the blobs' centres."""

    def __init__(self, table: Table) -> None:
        length, width = (
            round(side) + 2 * SURROUND_MM for side in (table.pitch.length_mm, table.pitch.width_mm)
        )
        self._size = (length, width)
        plan = np.array([(0, 0), (length, 0), (length, width), (0, width)], np.float32)
        seen = table.camera.project((plan - (length / 2, width / 2)) * (1, -1))
        self._warp = cv2.getPerspectiveTransform(seen.astype(np.float32), plan)
        colours = np.array([[look.rgb for look in (*table.kits.values(), table.ball)]], np.uint8)
        reach = np.array([HUE_TOLERANCE, LEVEL_TOLERANCE, LEVEL_TOLERANCE], float)
        self._ranges = [(hsv - reach, hsv + reach) for hsv in cv2.cvtColor(colours, cv2.COLOR_RGB2HSV)[0]]
        self._speck = cv2.getStructuringElement(cv2.MORPH_RECT, (3, 3))

    def cost_s(self, frame: Frame) -> float:
        # A camera would hand over one buffer, so packing the planes is not counted.
        packed = np.concatenate([frame.y, frame.u, frame.v], axis=None).reshape(-1, frame.y.shape[1])
        started = time.thread_time()
        plan = cv2.warpPerspective(cv2.cvtColor(packed, cv2.COLOR_YUV2RGB_I420), self._warp, self._size)
        hsv = cv2.cvtColor(plan, cv2.COLOR_RGB2HSV)
        for low, high in self._ranges:
            blobs = cv2.morphologyEx(cv2.inRange(hsv, low, high), cv2.MORPH_OPEN, self._speck)
            contours, _ = cv2.findContours(blobs, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
            for contour in contours:
                cv2.moments(contour)
        return time.thread_time() - started


class _Tracks:
    """Formats the rows of tracks.csv as a review does, and throws them away."""

    def __init__(self) -> None:
        self._rows = io.StringIO()
        self._log = TrackLog(self._rows)

    def watch(self, moment: Moment) -> None:
        self._log.record(moment.sighting)
        self._rows.seek(0)


def time_referee(frames: Iterable[Frame], table: Table, note: Callable[[float, float], None]) -> None:
    """Tells `note` each frame's time, and the CPU spent between its delivery and the request for the next."""

    def timed() -> Iterator[Frame]:
        for frame in frames:
            started = time.thread_time()
            yield frame
            note(frame.t, time.thread_time() - started)

    umpire = Umpire(begin(rule_set(default_rules(table.game), ()), table.pitch, "kick_off:home"))
    run_match(timed(), table, umpire, [], [_Tracks()])


def played(video: Path, seconds: float = 0.0) -> Iterator[Frame]:
    """The recording once, or round and round for that long with its clock still advancing."""
    offset_s = 0.0
    while True:
        count, t = 0, 0.0
        with Recording(video) as recording:
            for frame in recording:
                count, t = count + 1, frame.t
                if 0 < seconds <= offset_s + t:
                    return
                yield replace(frame, t=offset_s + t)
        if not seconds or count < 2:
            return
        offset_s += t + t / (count - 1)


def longest_wait_s(arrivals_s: Iterable[float], costs_s: Iterable[float]) -> float:
    """The longest that any frame waits for the ones before it to be finished."""
    free_t = longest = 0.0
    for t, cost in zip(arrivals_s, costs_s, strict=True):
        longest = max(longest, free_t - t)
        free_t = max(free_t, t) + cost
    return longest


def peak_memory_mb() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def summary(costs_s: ArrayLike) -> str:
    ms = 1000 * np.asarray(costs_s)
    return f"mean {ms.mean():6.2f} ms, 99th percentile {np.percentile(ms, 99):6.2f}, worst {ms.max():7.2f}"


def compare(video: Path, table: Table) -> None:
    times, ours = array("d"), array("d")

    def note(t: float, cost_s: float) -> None:
        times.append(t)
        ours.append(cost_s)

    # One after the other: taking turns on each frame would let each empty the other's caches.
    time_referee(played(video), table, note)
    memory_mb = peak_memory_mb()
    theirs = [*map(Textbook(table).cost_s, played(video))]
    wait_s = longest_wait_s(times, [PI_SLOWDOWN * cost for cost in ours])
    print(f"{len(times)} frames, {times[-1]:.1f} s")
    print(f"referee   {summary(ours)}")
    print(f"textbook  {summary(theirs)}")
    print(f"ratio     {sum(theirs) / sum(ours):.1f} times cheaper")
    print(f"memory    {memory_mb:.0f} MB at the peak")
    print(f"queue     {wait_s:.2f} s at the longest, if every frame took {PI_SLOWDOWN} times as long")


def endure(video: Path, table: Table, minutes: float) -> None:
    costs, tenth_s, reported = array("d"), 60 * minutes / 10, 0

    def report() -> None:
        nonlocal reported
        reported += 1
        print(
            f"to {reported * tenth_s / 60:6.1f} min  {summary(costs)}, peak {peak_memory_mb():.0f} MB",
            flush=True,
        )
        del costs[:]

    def note(t: float, cost_s: float) -> None:
        if costs and t >= (reported + 1) * tenth_s:
            report()
        costs.append(cost_s)

    time_referee(played(video, 60 * minutes), table, note)
    report()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("video", type=Path)
    parser.add_argument("table", type=Path, help="the file that `referee calibrate` wrote")
    parser.add_argument(
        "--minutes", type=float, default=0, help="loop for this long, and report on each tenth"
    )
    given = parser.parse_args()
    try:
        table = load_table(given.table)
        if given.minutes > 0:
            endure(given.video, table, given.minutes)
        else:
            compare(given.video, table)
    except InputError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
