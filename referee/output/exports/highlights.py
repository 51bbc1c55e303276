"""The match as a video to send: its highlights, or the whole of it. Both are cut from its films."""

from pathlib import Path

from referee.errors import InputError
from referee.match.history import History
from referee.output.exports.edit import GAP_S, editing
from referee.output.media.clips import ClipSpans, Replay
from referee.output.media.mp4 import Projector
from referee.output.report.closeness import is_close
from referee.progress import Progress, unwatched
from referee.rules import NOTICES, BallAndLine, Call, CallKind, Reason, Trait
from referee.store.reel import Reel, read_reel
from referee.table.markings import Pitch
from referee.table.pieces import BALL

_NEARLY_SCORED = {Reason.OVER_THE_BAR, Reason.TOO_FAR_OUT, Reason.INDIRECT, Reason.NOT_GROUNDED}

LEAD_UP_S, FOLLOW_ON_S = 3.0, 0.8
"""Shown at full speed, either side of a highlight's flick."""


def annotated(folder: Path, history: History, out: Path, progress: Progress = unwatched) -> None:
    """Write the whole match in real time, from the first film's first frame."""
    films = _reel(folder).films
    from_t, to_t = films[0].from_t, films[-1].to_t
    with Projector(folder) as projector, editing(history, projector, out) as edit:
        for film in films:
            edit.skip_to(film.from_t - from_t, film.from_t)
            for t in edit.play(film, film.from_t - GAP_S, film.to_t + GAP_S):
                progress((t - from_t) / max(to_t - from_t, GAP_S))
    progress(1.0)


def highlights(folder: Path, history: History, out: Path, progress: Progress = unwatched) -> None:
    """Write each call that is worth seeing, at full speed and then as a replay."""
    reel = _reel(folder)
    spans = ClipSpans(each for entry in history.entries for each in entry.possibilities)
    with Projector(folder) as projector:
        replays = [
            replay
            for call in worth_seeing(history)
            if (film := reel.film_at(call.evidence.frame_t))
            and (replay := Replay.of(call, spans.of(call), film, projector))
        ]
        if not replays:
            raise InputError(
                "This match has no highlights: its film shows no score, near thing or close call."
            )
        with editing(history, projector, out) as edit:
            for done, replay in enumerate(replays):
                to_t = replay.span.to_t + FOLLOW_ON_S
                for _ in edit.play(replay.film, replay.span.from_t - LEAD_UP_S, to_t):
                    progress(done / len(replays))
                edit.replay(replay, to_t)
    progress(1.0)


def worth_seeing(history: History) -> list[Call]:
    """Scores, near things, close calls, open questions and overrules: one call for each moment."""
    calls = (each.call for each in history.calls if each.stands and each.call.kind not in NOTICES)
    by_moment: dict[float, Call] = {}
    for call in calls:
        if call.points or is_close(call) or call.amends or _is_near_thing(call, history.table.pitch):
            by_moment.setdefault(call.evidence.frame_t, call)
    return list(by_moment.values())


def _is_near_thing(call: Call, pitch: Pitch) -> bool:
    ball = call.evidence.layout.get(BALL)
    is_behind = call.kind in (CallKind.GOAL_KICK, CallKind.CORNER) and isinstance(
        call.evidence.mark, BallAndLine
    )
    # Within half a goal's width of a post.
    is_just_wide = is_behind and ball is not None and abs(ball.at.y) <= pitch.goal_width_mm
    return is_just_wide or call.kind.has(Trait.CHANCE) or call.reason in _NEARLY_SCORED


def _reel(folder: Path) -> Reel:
    reel = read_reel(folder)
    if not reel.films:
        raise InputError(f"The match in {folder} has no film to make a video from.")
    return reel
