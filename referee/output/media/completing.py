"""Completing the reel of a match that has already been judged."""

from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from queue import SimpleQueue

from referee.calibration.footage import fitted
from referee.match.history import History
from referee.match.ports import Moment
from referee.output.media.clips import ClipFrames, ClipSpan, ClipSpans, save_clip
from referee.output.media.maker import making_reel, save_close_up
from referee.output.media.mp4 import DamagedFilmError, Projector
from referee.output.pictures.exhibit import RecentMoments, shows_something
from referee.progress import Progress, unwatched
from referee.rules import NOTICES, Call
from referee.store.migration import with_measurement
from referee.store.reel import Clip, PictureKey, Reel, add_to_reel, read_reel
from referee.table.table import Table
from referee.video.footage import Footage
from referee.vision.tracker import Tracker

CUTTERS = 2
"""Threads. Decoding, warping and encoding all let go of the interpreter."""
LEAD_IN_S = 1.0
"""Filmed before the first event. Setting up is left out."""


def reel_from(
    footage: Footage, offset_s: float, folder: Path, history: History, progress: Progress = unwatched
) -> None:
    """Make a film and close-ups. Tracking is done again, to know when pieces move and where the camera is."""
    table = fitted(history.table, footage)
    tracker, recent = Tracker(table), RecentMoments()
    shown = (each for each in history.calls if each.decided_t >= offset_s and shows_something(each.call))
    due = deque(sorted(shown, key=lambda each: each.decided_t))
    from_s = max(history.start_t - offset_s - LEAD_IN_S, 0.0)
    length_s = footage.duration_s or history.end_t - offset_s
    with footage, making_reel(folder, table) as maker:
        for frame in footage.between(from_s, float("inf")):
            timed = replace(frame, t=frame.t + offset_s)
            moment = Moment(timed, tracker.see(timed), tracker.camera)
            recent.add(moment)
            maker.watch(moment)
            while due and due[0].decided_t <= timed.t:
                maker.show(due.popleft().call, recent)
            progress(frame.t / length_s if frame.t < length_s else 1.0)
    progress(1.0)


def complete_reel(folder: Path, history: History, progress: Progress = unwatched) -> None:
    """Make clips and close-ups for the calls that lack them, from the films alone. What is done is kept."""
    reel = read_reel(folder)
    if calls := _lacking(reel, history):
        spans = ClipSpans(each for entry in history.entries for each in entry.possibilities)
        with closing(_Cutting(folder, reel, history.table)) as cutting, ExitStack() as stack:
            threads = ThreadPoolExecutor(CUTTERS, "clips")
            stack.callback(threads.shutdown, cancel_futures=True)
            for done, _ in enumerate(threads.map(cutting.cut, calls, map(spans.of, calls)), 1):
                progress(done / len(calls))
    progress(1.0)


def _lacking(reel: Reel, history: History) -> list[Call]:
    """The calls that lack pictures. One that the players changed shares those of the one it replaced."""
    calls: dict[PictureKey, Call] = {}
    ruling_ids = set()
    for call in (each.call for each in history.calls):
        key, is_filmed = PictureKey.of(call), reel.film_at(call.evidence.frame_t) is not None
        is_shared = call.amends is not None and key.ruling_id in ruling_ids
        if is_filmed and shows_something(call) and not is_shared:
            ruling_ids.add(key.ruling_id)
            if reel.close_up(call) is None or _lacks_clip(reel, call):
                measured = with_measurement(history, call)
                calls[key] = measured if PictureKey.of(measured) == key else call
    return list(calls.values())


def _lacks_clip(reel: Reel, call: Call) -> bool:
    """Whether it needs a clip and has none. A notice such as a change of ends has no flick to show."""
    return reel.clip(call) is None and (call.kind not in NOTICES or call.evidence.mark is not None)


class _Cutting:
    """Cuts clips, for all the threads. Closing it lists what they have made."""

    def __init__(self, folder: Path, reel: Reel, table: Table) -> None:
        self._folder, self._reel, self._table = folder, reel, table
        self._close_ups: dict[PictureKey, str] = {}
        self._clips: dict[PictureKey, Clip] = {}
        self._closing = ExitStack()
        self._idle: SimpleQueue[Projector] = SimpleQueue()
        for _ in range(CUTTERS):
            self._idle.put(self._closing.enter_context(Projector(folder)))

    def close(self) -> None:
        self._closing.close()
        if self._close_ups or self._clips:
            add_to_reel(self._folder, Reel((), self._close_ups, self._clips))

    def cut(self, call: Call, span: ClipSpan) -> None:
        film, projector = self._reel.film_at(call.evidence.frame_t), self._idle.get()
        try:
            # The report is still worth having without this call's pictures.
            with suppress(DamagedFilmError):
                if film and (replay := ClipFrames.of(call, span, film, projector)):
                    self._save(replay, projector)
        finally:
            self._idle.put(projector)

    def _save(self, replay: ClipFrames, projector: Projector) -> None:
        call, key = replay.call, PictureKey.of(replay.call)
        if self._reel.close_up(call) is None:
            self._close_ups[key] = save_close_up(self._folder, call, replay.exhibit(projector), self._table)
        if _lacks_clip(self._reel, call):
            self._clips[key] = save_clip(self._folder, replay, projector, self._table.pitch)
