"""What the page's script is given to play: the films, the clips, and the plan's keyframes."""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from referee.match.history import History, Unseen
from referee.output.stats.keyframes import KeyframeTrack, keyframes
from referee.store.reel import Clip, Film
from referee.table import Blindness

_CAUSES = {
    Blindness.DARK: "it was too dark",
    Blindness.COVERED: "the table was hidden",
    Blindness.CAMERA_MOVED: "the camera had moved",
    Blindness.FRAMES_LOST: "the picture broke up",
}


def cause_of(stretch: Unseen) -> str:
    return _CAUSES[stretch.cause]


def match_data(history: History, films: Iterable[Film]) -> dict[str, Any]:
    return {
        **_span(history.start_t, history.end_t),
        "films": [{"file": film.file, **_span(film.from_t, film.to_t)} for film in films],
        "unseen": [
            {"words": f"The referee could not see: {cause_of(each)}.", **_span(each.from_t, each.to_t)}
            for each in history.unseen
        ],
        "tracks": [_track(track) for track in keyframes(history)],
    }


def clip_data(clip: Clip) -> dict[str, Any]:
    times_ms = _differences(1000 * t for t in clip.times)
    return {"fps": clip.fps, "decisive": clip.decisive, "ms": times_ms}


def _span(from_t: float, to_t: float) -> dict[str, float]:
    return {"from_t": round(from_t, 3), "to_t": round(to_t, 3)}


def _track(track: KeyframeTrack) -> dict[str, Any]:
    piece, keys = track.piece, track.keys
    data = {
        "shape": f"{piece.team}-{'keeper' if piece.keeper else 'figure'}" if piece.team else "ball",
        "ms": _differences(1000 * key.t for key in keys),
        "x": _differences(key.x for key in keys),
        "y": _differences(-key.y for key in keys),
    }
    if track.outline.oval:
        data["turn"] = _differences(-math.degrees(key.heading_rad) for key in keys)
    return data


def _differences(values: Iterable[float]) -> list[int]:
    """Whole numbers, each less the one before, since those are short to write."""
    return [after - before for before, after in pairwise([0, *map(round, values)])]
