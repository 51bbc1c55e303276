"""Pictures for a match that has already been judged."""

from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from queue import SimpleQueue

from referee.match.account import Account
from referee.match.ports import Moment
from referee.review.footage import fitted
from referee.review.pictures.exhibit import shows_something
from referee.review.pictures.recent import RecentMoments
from referee.review.reel.clips import Replay, save_clip
from referee.review.reel.close_ups import save_close_up
from referee.review.reel.incident import Incident, Incidents
from referee.review.reel.listing import add_to_reel, read_reel
from referee.review.reel.maker import making_reel
from referee.review.reel.projector import DamagedFilmError, Projector
from referee.review.reel.reel import Clip, Key, Reel
from referee.review.request import Progress, unwatched
from referee.rules import NOTICES, Call
from referee.table.table import Table
from referee.video.footage import Footage
from referee.vision.tracker import Tracker

CUTTERS = 2
"""Threads. Decoding, warping and encoding all let go of the interpreter."""
LEAD_IN_S = 1.0
"""Filmed before the first thing that the referee heard. Setting up is left out."""


def reel_from(
    footage: Footage, offset_s: float, folder: Path, account: Account, progress: Progress = unwatched
) -> None:
    """A film and close-ups. The pieces are followed again, to know when they move and where the camera is."""
    table = fitted(account.table, footage)
    tracker, recent = Tracker(table), RecentMoments()
    shown = (each for each in account.calls if each.decided_t >= offset_s and shows_something(each.call))
    due = deque(sorted(shown, key=lambda each: each.decided_t))
    from_s = max(account.start_t - offset_s - LEAD_IN_S, 0.0)
    length_s = footage.duration_s or account.end_t - offset_s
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


def complete_reel(folder: Path, account: Account, progress: Progress = unwatched) -> None:
    """Clips and close-ups for the calls that lack them, from the films alone. What is done is kept."""
    reel = read_reel(folder)
    if calls := _lacking(reel, account):
        incidents = Incidents(each for entry in account.entries for each in entry.possibilities)
        with closing(_Cutting(folder, reel, account.table)) as cutting, ExitStack() as stack:
            threads = ThreadPoolExecutor(CUTTERS, "clips")
            stack.callback(threads.shutdown, cancel_futures=True)
            for done, _ in enumerate(threads.map(cutting.cut, calls, map(incidents.of, calls)), 1):
                progress(done / len(calls))
    progress(1.0)


def _lacking(reel: Reel, account: Account) -> list[Call]:
    """A call that the players changed comes after the one it replaced, whose pictures it shares."""
    calls: dict[Key, Call] = {}
    dockets = set()
    for call in (each.call for each in account.calls):
        key, is_filmed = Key.of(call), reel.film_at(call.evidence.frame_t) is not None
        is_shared = call.amends is not None and key.docket in dockets
        if is_filmed and shows_something(call) and not is_shared:
            dockets.add(key.docket)
            if reel.close_up(call) is None or _lacks_clip(reel, call):
                calls[key] = call
    return list(calls.values())


def _lacks_clip(reel: Reel, call: Call) -> bool:
    """A notice such as a change of ends has no flick to show."""
    return reel.clip(call) is None and (call.kind not in NOTICES or call.evidence.mark is not None)


class _Cutting:
    """Shared by the threads. Closing it lists what they have made."""

    def __init__(self, folder: Path, reel: Reel, table: Table) -> None:
        self._folder, self._reel, self._table = folder, reel, table
        self._close_ups: dict[Key, str] = {}
        self._clips: dict[Key, Clip] = {}
        self._closing = ExitStack()
        self._idle: SimpleQueue[Projector] = SimpleQueue()
        for _ in range(CUTTERS):
            self._idle.put(self._closing.enter_context(Projector(folder)))

    def close(self) -> None:
        self._closing.close()
        if self._close_ups or self._clips:
            add_to_reel(self._folder, Reel((), self._close_ups, self._clips))

    def cut(self, call: Call, incident: Incident) -> None:
        film, projector = self._reel.film_at(call.evidence.frame_t), self._idle.get()
        try:
            # The report is still worth having without this call's pictures.
            with suppress(DamagedFilmError):
                if film and (replay := Replay.of(call, incident, film, projector)):
                    self._save(replay, projector)
        finally:
            self._idle.put(projector)

    def _save(self, replay: Replay, projector: Projector) -> None:
        call, key = replay.call, Key.of(replay.call)
        if self._reel.close_up(call) is None:
            self._close_ups[key] = save_close_up(self._folder, call, replay.exhibit(projector), self._table)
        if _lacks_clip(self._reel, call):
            self._clips[key] = save_clip(self._folder, replay, projector, self._table.pitch)
