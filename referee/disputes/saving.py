"""Saving an incident of a stored match as a bundle."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain, takewhile
from pathlib import Path

from referee import __version__
from referee.calibration.footage import fitted
from referee.disputes.bundle import as_stored, write_bundle
from referee.disputes.clip import blanked, encode_clip
from referee.disputes.schema import (
    Assessment,
    Case,
    Dispute,
    Incident,
    PlayersVerdict,
    Ruled,
    RulesPlayed,
    Told,
)
from referee.disputes.scoring import is_the_referees, retry
from referee.disputes.stretch import Start, Stretch
from referee.errors import InputError
from referee.match.history import History, Listed
from referee.output.wording import clock
from referee.rules import Call, Reason
from referee.store.recordings import sources_of
from referee.table.table import Table
from referee.video.footage import Footage
from referee.video.frame import Frame
from referee.vision.camera.pose_tracker import Alignment, PoseTracker

MOST_TRIES = 3
"""A hand may hide a piece as a clip opens, which the stored events do not show. Another start mends it."""
KNOCKS_APART_S = 2.0
"""A camera is not knocked twice in less."""


@dataclass(frozen=True, slots=True)
class _Draft:
    from_t: float
    case: Case
    table_file: bytes
    clip: bytes
    found: Assessment


def save_dispute(folder: Path, history: History, number: int, verdict: PlayersVerdict, out: Path) -> Dispute:
    """Saves a call as a bundle. `number` is the referee's call, or what the players changed it into."""
    return _save(folder, history, Stretch.of_call(history, _standing(history, number).call), verdict, out)


def save_missed(folder: Path, history: History, t: float, verdict: PlayersVerdict, out: Path) -> Dispute:
    """Saves as a bundle something at about `t` that drew no call."""
    if not history.start_t <= t < history.end_t:
        raise InputError(
            f"The match runs from {clock(history.start_t)} to {clock(history.end_t)}. Give a time within it."
        )
    return _save(folder, history, Stretch.at(history, t), verdict, out)


def own_verdict(history: History, number: int) -> PlayersVerdict:
    """The call as the referee first made it; for a question, its best guess."""
    ruling_id = _standing(history, number).call.ruling_id
    return _verdict(
        next(each.call for each in history.calls if each.call.ruling_id == ruling_id and not each.call.amends)
    )


def players_verdict(history: History, number: int) -> PlayersVerdict | None:
    """What the players made of the call, if they have answered or overruled it."""
    call = _standing(history, number).call
    return _verdict(call) if call.amends and call.reason is not Reason.UNDONE else None


def _verdict(call: Call) -> PlayersVerdict:
    return PlayersVerdict(call=call.kind, team=call.team)


def _standing(history: History, number: int) -> Listed:
    listed = history.call(number)
    if listed is None:
        raise InputError(f"There is no call {number} in this match.")
    if not listed.stands and (listed := history.call(listed.replaced_by or 0)) is None:
        raise InputError(f"Call {number} fell when an earlier call was overruled. Dispute that one.")
    if not is_the_referees(listed.call):
        raise InputError(
            f"Call {number} is not a ruling of the referee's. For something that it missed, give the time "
            "with `referee dispute save --at`."
        )
    return listed


def _save(folder: Path, history: History, stretch: Stretch, verdict: PlayersVerdict, out: Path) -> Dispute:
    sources = [each for each in sources_of(folder) if each.offset_s <= stretch.incident.to_t]
    if not sources:
        raise _gone(stretch)
    source, found = sources[-1], stretch.found
    best: _Draft | None = None
    with Footage(source.paths, source.reading) as footage:
        for start in stretch.starts(source.offset_s)[:MOST_TRIES]:
            draft = _draft(history, stretch, start, footage, source.offset_s)
            if draft and draft.found.is_like(found):
                best = draft
                break
            best = best or draft
    if best is None:
        raise InputError(f"The pitch cannot be seen in the recording at {clock(stretch.incident.from_t)}.")
    in_match = Assessment(
        calls=_from(best.from_t, found.calls),
        undisputed=_from(best.from_t, found.undisputed),
        has_ball=found.has_ball,
    )
    dispute = Dispute(
        referee=__version__, verdict=verdict, in_match=in_match, on_clip=best.found, case=best.case
    )
    write_bundle(dispute, best.table_file, best.clip, out)
    return dispute


def _draft(
    history: History, stretch: Stretch, start: Start, footage: Footage, offset_s: float
) -> _Draft | None:
    """Cuts a clip from one start, and referees it. None if the pitch is not to be seen as it opens."""
    seen = fitted(history.table, footage)
    frames = footage.between(start.t - offset_s, stretch.to_t - offset_s)
    if (first := next(frames, None)) is None:
        raise _gone(stretch)
    if (table := _as_it_stood(seen, footage, first)) is None:
        return None
    table_file, table = as_stored(table)
    from_t = first.t + offset_s
    timed = (replace(frame, t=frame.t - first.t) for frame in chain([first], frames))
    clip = encode_clip(blanked(timed, table), stretch.to_t - from_t)
    choices, incident = history.rules.choices, stretch.incident
    case = Case(
        laws=RulesPlayed(
            rules=choices.rules, options=choices.options, level=choices.level, settings=dict(choices.settings)
        ),
        opening=start.opening,
        inputs=tuple(Told.of(said, t=said.t - from_t) for said in start.inputs),
        incident=Incident(
            from_t=round(incident.from_t - from_t, 3),
            to_t=round(incident.to_t - from_t, 3),
            undisputed=_from(from_t, incident.undisputed),
        ),
    )
    return _Draft(from_t, case, table_file, clip, retry(case, table, clip))


def _as_it_stood(table: Table, footage: Footage, first: Frame) -> Table | None:
    """The table with the camera where it was by then. Several knocks may have to be followed."""
    lines = PoseTracker(table.pitch, table.camera, table.cloth)
    if lines.check(first) is Alignment.LOST:
        for frame in takewhile(lambda frame: frame.t < first.t, footage.glimpses(KNOCKS_APART_S)):
            lines.check(frame)
        lines = PoseTracker(table.pitch, lines.camera, table.cloth)
        if lines.check(first) is Alignment.LOST:
            return None
    return replace(table, camera=lines.camera)


def _from(from_t: float, calls: Iterable[Ruled]) -> tuple[Ruled, ...]:
    return tuple(each.model_copy(update={"t": round(each.t - from_t, 3)}) for each in calls)


def _gone(stretch: Stretch) -> InputError:
    return InputError(
        f"There is no recording of {clock(stretch.incident.from_t)} in this match to cut a clip from. If it "
        "has been moved or renamed, put it back. If the match was sent to you, ask whoever has the "
        "recording. Otherwise review it again, without --no-report."
    )
