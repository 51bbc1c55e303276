"""A recording in real time through the live referee, with its recorder, voice, lights and three open pages.

    python benchmarks/live.py VIDEO TABLE [--start STATE:TEAM] [--replay-every SECONDS] [--fit]

Only the edges are stand-ins: a speaker that takes samples at the real rate, mock pins and an SPI port. The
times are by the wall clock, so run it on a quiet machine. The match is kept in a temporary folder: point
TMPDIR at the disk that is to be measured. A replay stops the clock, which review does not, so with replays
the calls are not compared. With --fit, the computer is timed and the rates are chosen as for a camera.
"""

from referee.cli import keep_to_one_thread

keep_to_one_thread()

import argparse
import json
import multiprocessing
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from unittest.mock import patch

import httpx
from gpiozero.pins.mock import MockFactory
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from referee.app.doctor.speed import timing_report
from referee.app.library import Library
from referee.app.live.board import Board
from referee.app.live.fit.budget import AS_IT_COMES, PictureFit, timed
from referee.app.live.session import Session
from referee.app.live.signals import Signals, Warnings
from referee.errors import InputError
from referee.files import read_start
from referee.hardware.lights import Lights
from referee.hardware.voice import RATE_HZ, Fill, Voice
from referee.hardware.voice.speaker import BLOCK, LATENCY_S
from referee.match.ports import Decision
from referee.match.scoresheet import Worded
from referee.output.speech.utterance import TeamName
from referee.rules import Happening, State
from referee.rules.engine.state import USUAL_START
from referee.store.layout import RECORD
from referee.store.record import Record, read_record
from referee.store.settings import Home
from referee.table.file import LARGEST_BYTES, parse_table
from referee.table.pieces import Team
from referee.video.feed import Feed
from referee.video.frame import Frame
from referee.video.recording import Recording
from referee.video.sources import Playback
from referee.web.guard import COOKIE
from referee.web.server import serving

PAGES = 3
STRIP_LEDS = 30
LINGER_S = 2.0
"""After the last frame, for its call to be heard and its picture fetched."""
PATIENCE_S = 60.0

now = time.monotonic
warn = partial(print, "warning:", file=sys.stderr)


class PacedSpeaker:
    def __init__(self) -> None:
        self.blocks: list[tuple[float, float, bool]] = []
        """When each was asked for and handed over, and whether it had any sound in it."""
        self._closed = threading.Event()

    def open(self, fill: Fill) -> None:
        threading.Thread(target=self._pull, args=(fill,), daemon=True).start()

    def is_playing(self) -> bool:
        return True

    def close(self) -> None:
        self._closed.set()

    def _pull(self, fill: Fill) -> None:
        due_s = now()
        while not self._closed.wait(max(due_s - now(), 0.0)):
            asked_s, block = now(), fill(BLOCK)
            self.blocks.append((asked_s, now(), bool(block.any())))
            due_s += BLOCK / RATE_HZ


class WatchedSpi:
    mode = max_speed_hz = 0

    def __init__(self) -> None:
        self.changes_s: list[float] = []
        """The strip is written after the plain LEDs, so these times cover both."""
        self._last = b""

    def open(self, bus: int, device: int, /) -> None:
        pass

    def writebytes2(self, values: bytes, /) -> None:
        if values != self._last:
            self._last = values
            self.changes_s.append(now())

    def close(self) -> None:
        pass


class WatchedFeed(Feed):
    taken = 0
    longest_queue_s = 0.0

    def next(self, timeout_s: float) -> Frame | None:
        frame, newest = super().next(timeout_s), self.latest
        if frame and newest:
            self.taken += 1
            self.longest_queue_s = max(self.longest_queue_s, newest.t - frame.t)
        return frame


class NoTerminal:
    def call(self, worded: Worded) -> None:
        pass

    def note(self, words: str) -> None:
        warn(words)


@dataclass
class Ruled:
    """The calls of one frame, which are announced together."""

    decided_s: float
    lit_before: object
    storing_s: float = 0.0
    given_s: float | None = None
    changes_lights: bool | None = None
    calls: list[Decision] = field(default_factory=list)


class TimedSignals(Signals):
    def __init__(self, voice: Voice, lights: Lights) -> None:
        super().__init__(voice, lights, Warnings(warn), NoTerminal())
        self.ruled: list[Ruled] = []

    @contextmanager
    def timing_the_record(self) -> Iterator[None]:
        """A call is decided as it is handed to the record."""
        write = Record.write

        def timed_write(
            record: Record, happening: Happening, heard_t: float, decisions: Sequence[Decision], is_over: bool
        ) -> None:
            began_s = now()
            if decisions and (not self.ruled or self.ruled[-1].given_s is not None):
                self.ruled.append(Ruled(began_s, self._lights.frame(began_s)[1]))
            write(record, happening, heard_t, decisions, is_over)
            if decisions:
                self.ruled[-1].storing_s += now() - began_s
                self.ruled[-1].calls += decisions

        with patch.object(Record, "write", timed_write):
            yield

    def call(self, worded: Worded, state: State, teams: Mapping[Team, TeamName]) -> None:
        self.ruled[-1].given_s = self.ruled[-1].given_s or now()
        super().call(worded, state, teams)

    def show(self, board: Board, misfit: str | None = None) -> None:
        super().show(board, misfit)
        if self.ruled and (last := self.ruled[-1]).given_s and last.changes_lights is None:
            last.changes_lights = self._lights.frame(last.decided_s)[1] != last.lit_before


def watch_replay(phone: httpx.Client, replay_id: str) -> tuple[float | None, int]:
    """When its first picture came, and how many came before it was over."""
    first_s, cut = None, phone.get(f"/api/replay/{replay_id}")
    for index in range(count := cut.json()["count"] if cut.is_success else 0):
        if not phone.get(f"/api/replay/{replay_id}/{index}.jpg").is_success:
            return first_s, index
        first_s = first_s or now()
    return first_s, count


def open_pages(port: int, key: str, replay_every_s: float | None, pipe: Connection) -> None:
    """Says when all are connected, and as the server stops, how many boards and pictures each has had."""
    connected = threading.Barrier(PAGES, partial(pipe.send, None), PATIENCE_S)

    asked_s: dict[str, float] = {}
    watched: list[tuple[str, Future[tuple[float | None, int]]]] = []

    def follow(page: int) -> tuple[int, int, int]:
        boards, fetches, replays, last_s = 0, {}, set(), now()
        with ExitStack() as held:
            phone = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE_S, trust_env=False)
            held.enter_context(phone).post("/api/pair", json={"key": key}).raise_for_status()
            fetching = held.enter_context(ThreadPoolExecutor(2))
            headers = {"Cookie": f"{COOKIE}={phone.cookies[COOKIE]}"}
            socket = held.enter_context(
                connect(f"ws://127.0.0.1:{port}/api/board", additional_headers=headers)
            )
            connected.wait()
            with suppress(ConnectionClosed):
                for text in socket:
                    boards += 1
                    match = json.loads(text)["match"]
                    if page == 0 and replay_every_s and now() - last_s > replay_every_s:
                        last_s, pictured = now(), [call for call in match["calls"] if call["has_picture"]]
                        what = {"call": pictured[-1]["number"]} if pictured and len(asked_s) % 2 else {}
                        with suppress(httpx.HTTPError):
                            asked = phone.post("/api/replay", json=what or {"recent": True})
                            asked_s[asked.raise_for_status().json()["id"]] = last_s
                    if match["replay"] and (replay_id := match["replay"]["id"]) not in replays:
                        replays.add(replay_id)
                        watched.append((replay_id, fetching.submit(watch_replay, phone, replay_id)))
                    for call in match["calls"]:
                        if call["has_picture"] and (number := call["number"]) not in fetches:
                            fetches[number] = fetching.submit(phone.get, f"/api/calls/{number}.jpg")
        fetched = sum(not each.exception() and each.result().is_success for each in fetches.values())
        return boards, fetched, len(fetches)

    with ThreadPoolExecutor(PAGES) as pages:
        pipe.send(list(pages.map(follow, range(PAGES))))
    shown = [
        (asked_s[each], *job.result()) for each, job in watched if each in asked_s and not job.exception()
    ]
    pipe.send([(first_s - from_s, count) for from_s, first_s, count in shown if first_s])


def play(
    video: Path, table_path: Path, start: str, home: Home, replay_every_s: float | None, fits: bool
) -> list[Worded]:
    file = read_start(table_path, LARGEST_BYTES)
    table, fit = parse_table(file, table_path), AS_IT_COMES
    if fits:
        budget = timed(table.camera.size_px)
        fit = PictureFit(most_fps=budget.fps, budget=budget)
        print(*timing_report([budget]), sep="\n")
    speaker, spi, feed = PacedSpeaker(), WatchedSpi(), WatchedFeed(partial(Playback, video))
    ours, theirs = multiprocessing.Pipe()
    with ExitStack() as held:
        voice = held.enter_context(closing(Voice(warn, output=speaker)))
        lights = held.enter_context(closing(Lights(warn, STRIP_LEDS, pin_factory=MockFactory(), spi=spi)))
        signals = TimedSignals(voice, lights)
        session = Session(home, feed, signals, fit=fit)
        library = held.enter_context(closing(Library(home, warn, session)))
        held.callback(session.close)
        session.wait_for(session.use_table(table, file=file))
        session.wait_for(session.start_match(start=start))
        served = held.enter_context(serving(library, "127.0.0.1", 0))
        pages = multiprocessing.get_context("spawn").Process(
            target=open_pages,
            args=(served.port, served.invitation().key, replay_every_s, theirs),
            daemon=True,
        )
        pages.start()
        theirs.close()
        ours.recv()
        voice.wait(PATIENCE_S)
        began_s, cpu_s = now(), time.process_time()
        with signals.timing_the_record():
            session.run(until_feed_ends=True)
        cores = (time.process_time() - cpu_s) / (now() - began_s)
        time.sleep(LINGER_S)
    report_delays(signals.ruled, speaker, spi)
    print(f"frames   {feed.taken} refereed, {feed.status.dropped} dropped", end="; ")
    print(f"{session.board.video.dropped} more lost from the video or the replays")
    print(f"queue    {feed.longest_queue_s:.2f} s at the longest")
    print(f"CPU      {cores:.2f} cores, with decoding and encoding")
    for boards, fetched, offered in ours.recv():
        print(f"page     {boards} boards, {fetched} of {offered} pictures")
    if replays := ours.recv():
        waits_s, counts = zip(*replays, strict=True)
        print(f"replay   first picture in median {statistics.median(waits_s):.2f} s", end=", ")
        print(f"worst {max(waits_s):.2f} s, of {len(replays)} showings; {sum(counts)} pictures")
    pages.join()
    [folder] = home.matches.iterdir()
    return calls_in(folder)


def report_delays(ruled: Sequence[Ruled], speaker: PacedSpeaker, spi: WatchedSpi) -> None:
    """A call may have no sound, or leave the strip as it was, and then has no time to give."""
    delays_s: dict[str, list[float]] = {"storing": [], "sound": [], "light": []}
    print(f"{'t':>7}{'storing':>9}{'sound':>9}{'light':>9}   ms from the decision")
    for place, each in enumerate(ruled):
        from_s = each.given_s or each.decided_s
        until_s = ruled[place + 1].decided_s if place + 1 < len(ruled) else now()
        sounds = (handed for asked, handed, loud in speaker.blocks if loud and from_s <= asked < until_s)
        lights = (at_s for at_s in spi.changes_s if each.changes_lights and at_s >= from_s)
        ends_s = each.decided_s + each.storing_s, next(sounds, None), next(lights, None)
        row = f"{each.calls[0].decided_t:7.2f}"
        for delays, end_s in zip(delays_s.values(), ends_s, strict=True):
            row += f"{'-':>9}" if end_s is None else f"{1000 * (end_s - each.decided_s):9.1f}"
            delays += [] if end_s is None else [end_s - each.decided_s]
        was_sounding = [loud for asked, _, loud in speaker.blocks if asked < from_s][-1]
        kinds = ", ".join(decision.call.kind for decision in each.calls)
        print(f"{row}   {kinds}{' (over an earlier sound)' * was_sounding}")
    for name, delays in delays_s.items():
        if delays:
            middle_ms, worst_ms = 1000 * statistics.median(delays), 1000 * max(delays)
            print(f"{name:<9}median {middle_ms:.1f} ms, worst {worst_ms:.1f} ms, of {len(delays)}")
    print(f"         Sound and light include storing. A sound card adds about {1000 * LATENCY_S:.0f} ms.")


def review(video: Path, table_path: Path, start: str, out: Path) -> list[Worded]:
    command = [sys.executable, "-c", "from referee.cli import main; main()", "review", str(video)]
    flags = ["--table", str(table_path), "--start", start, "--out", str(out)]
    if (ran := subprocess.run([*command, *flags], capture_output=True, text=True, check=False)).returncode:
        raise InputError(ran.stderr.strip())
    return calls_in(out)


def calls_in(folder: Path) -> list[Worded]:
    return read_record(folder / RECORD, warn).stored


def compare(live: Sequence[Worded], reviewed: Sequence[Worded]) -> None:
    if live == reviewed:
        print(f"calls    {len(live)}, the same as review's in every field")
        return
    print(f"calls    {len(live)}, NOT the same as review's {len(reviewed)}")
    for name, calls in (("live", live), ("review", reviewed)):
        for decision, words in calls:
            print(f"  {name:<7}{decision.call.t:7.2f}  {words}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("video", type=Path)
    parser.add_argument("table", type=Path, help="the file that `referee calibrate` wrote")
    parser.add_argument("--start", default=USUAL_START, metavar="STATE:TEAM", help="as for `referee review`")
    parser.add_argument("--replay-every", type=float, metavar="SECONDS", help="have a page ask for replays")
    parser.add_argument("--fit", action="store_true", help="choose the rates by timing this computer")
    given = parser.parse_args()
    try:
        # A feed would try a missing file again for ever.
        with Recording(given.video), tempfile.TemporaryDirectory(prefix="referee-live-") as scratch:
            live = play(
                given.video,
                given.table,
                given.start,
                Home(Path(scratch, "home")),
                given.replay_every,
                given.fit,
            )
            if given.replay_every is None:
                compare(live, review(given.video, given.table, given.start, Path(scratch, "review")))
    except InputError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
