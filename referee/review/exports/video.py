"""The match as a video to send: the whole of it, or its highlights. Both are made from the reel's films."""

from pathlib import Path

from referee.errors import InputError
from referee.match.account import Account
from referee.review.exports.edit import GAP_S, editing
from referee.review.exports.worth import worth_seeing
from referee.review.reel import Reel, read_reel
from referee.review.reel.clips import Replay
from referee.review.reel.incident import Incidents
from referee.review.reel.projector import Projector
from referee.review.request import Progress, unwatched

LEAD_UP_S, FOLLOW_ON_S = 3.0, 0.8
"""Shown at full speed, either side of a highlight's flick."""


def annotated(folder: Path, account: Account, out: Path, progress: Progress = unwatched) -> None:
    """In real time, from the first film's first frame."""
    films = _reel(folder).films
    from_t, to_t = films[0].from_t, films[-1].to_t
    with Projector(folder) as projector, editing(account, projector, out) as edit:
        for film in films:
            edit.skip_to(film.from_t - from_t, film.from_t)
            for t in edit.play(film, film.from_t - GAP_S, film.to_t + GAP_S):
                progress((t - from_t) / max(to_t - from_t, GAP_S))
    progress(1.0)


def highlights(folder: Path, account: Account, out: Path, progress: Progress = unwatched) -> None:
    reel, incidents = (
        _reel(folder),
        Incidents(each for entry in account.entries for each in entry.possibilities),
    )
    with Projector(folder) as projector:
        replays = [
            replay
            for call in worth_seeing(account)
            if (film := reel.film_at(call.evidence.frame_t))
            and (replay := Replay.of(call, incidents.of(call), film, projector))
        ]
        if not replays:
            raise InputError(
                "This match has no highlights: its film shows no score, near thing or close call."
            )
        with editing(account, projector, out) as edit:
            for done, replay in enumerate(replays):
                to_t = replay.incident.to_t + FOLLOW_ON_S
                for _ in edit.play(replay.film, replay.incident.from_t - LEAD_UP_S, to_t):
                    progress(done / len(replays))
                edit.replay(replay, to_t)
    progress(1.0)


def _reel(folder: Path) -> Reel:
    reel = read_reel(folder)
    if not reel.films:
        raise InputError(f"The match in {folder} has no film to make a video from.")
    return reel
