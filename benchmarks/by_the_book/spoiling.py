"""Loses or invents one event of a match, as a real camera will, and marks what follows from it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random

from benchmarks.by_the_book.cloth import APART_MM, as_point, distance_to_path
from benchmarks.by_the_book.marking import Marks, is_whistle
from benchmarks.by_the_book.match import Doing, Match
from referee.events import Crossing, Event, Placed, Play, Settled, Struck, Touch
from referee.rules import Call
from referee.table import BALL, Layout, Measured, Piece, Position

_NEARBY_MM = 2 * APART_MM
"""A camera may imagine a touch of a figure whose centre was so near the ball's path."""
_GHOST_FLICK = 1_000_000
"""No true flick has this number."""
_GHOST_S = 0.2


@dataclass(frozen=True, slots=True)
class Spoiling:
    """One mistake of the camera's."""

    kind: str
    start_t: float
    end_t: float
    """When the flick that was spoilt was over."""
    lost: tuple[Play, ...] = ()
    invented: tuple[Play, ...] = ()

    def events(self, match: Match) -> list[Event]:
        kept = [event for event in match.events() if not any(event is lost for lost in self.lost)]
        return sorted([*kept, *self.invented], key=lambda event: event.t)


@dataclass(frozen=True, slots=True)
class Harm:
    """What came of a spoiling, beyond whatever was wrong without it."""

    wrong: tuple[Call, ...]
    has_false_whistle: bool
    """One of those calls stopped play, after the spoilt flick was over."""
    has_unasked_score: bool
    """The score went wrong, and the spoiling brought no question."""


def spoil(match: Match, kind: str | None = None) -> Spoiling | None:
    """A spoiling of that kind, or of any, at a random moment of play. None if there is no such moment."""
    rng = Random(f"spoil {match.rules} {match.seed}")
    in_play = [
        pair for pair in pairwise(match.doings) if any(a <= pair[0].start_t < b - 1 for a, b in match.halves)
    ]
    for name in [kind] if kind else rng.sample(list(KINDS), len(KINDS)):
        for doing, following in rng.sample(in_play, len(in_play)):
            if found := list(KINDS[name](doing, following, rng)):
                lost, invented = rng.choice(found)
                start_t = min(event.t for event in (*lost, *invented))
                end_t = max(event.t for event in (*doing.events, *invented))
                return Spoiling(name, start_t, end_t, lost, invented)
    return None


def harm_of(spoiling: Spoiling, clean: Marks, spoilt: Marks) -> Harm:
    wrong_anyway = {_gist(call) for call in clean.wrong}
    asked_anyway = {_gist(question.call) for question in clean.questions}
    wrong = tuple(call for call in spoilt.wrong if _gist(call) not in wrong_anyway)
    was_asked = any(
        each.decided_t >= spoiling.start_t and _gist(each.call) not in asked_anyway
        for each in spoilt.questions
    )
    return Harm(
        wrong,
        any(is_whistle(call) and call.t > spoiling.end_t for call in wrong),
        not spoilt.is_score_right and spoilt.score != clean.score and not was_asked,
    )


def _gist(call: Call) -> tuple[object, ...]:
    return call.t, call.kind, call.team


_Changes = Iterator[tuple[tuple[Play, ...], tuple[Play, ...]]]
"""Each way to spoil a doing: the events that are lost, and those that are invented."""
_Spoiler = Callable[[Doing, Doing, Random], _Changes]


def _losing(is_lost: Callable[[Doing, Play], bool]) -> _Spoiler:
    return lambda doing, *_: (((event,), ()) for event in doing.events if is_lost(doing, event))


def _touch_kind(doing: Doing, event: Play) -> str | None:
    if not isinstance(event, Touch):
        return None
    if doing.incident == "tackle" and event.other is not BALL:
        return "tackle"
    return "deflection" if event.mover is BALL else "other"


def _lose_flick(doing: Doing, following: Doing, rng: Random) -> _Changes:
    if isinstance(doing.events[0], Struck):
        yield doing.events, ()


def _invent_touch(doing: Doing, following: Doing, rng: Random) -> _Changes:
    """The rolling ball, or else the flicked figure, seems to graze a figure that it passed."""
    struck, settled = doing.events[0], doing.events[-1]
    touches = [event for event in doing.events if isinstance(event, Touch)]
    if not (isinstance(struck, Struck) and isinstance(settled, Settled)) or settled.flew or len(touches) > 1:
        return
    if touches and touches[0].other is not BALL:
        return
    mover, from_t = (BALL, touches[0].t) if touches else (struck.piece, struck.t)
    until_t = min(event.t for event in doing.events if isinstance(event, Crossing | Settled))
    start, end = complex(*struck.before[mover].at), complex(*settled.after[mover].at)
    for other, position in struck.before.items():
        at = complex(*position.at)
        if other.team and other != struck.piece and distance_to_path(at, start, end) < _NEARBY_MM:
            share = min(max(((at - start) / (end - start)).real, 0.05), 0.95)
            layout = _moved(struck.before, mover, (end - start) * share)
            sent_rad = touches[0].sent_rad if touches else Measured(0.0, 3.0)
            t, contact = (
                from_t + (until_t - from_t) * share,
                as_point((at + start + (end - start) * share) / 2),
            )
            yield (), (Touch(t, struck.flick, mover, other, contact, layout, sent_rad, 0.003),)


def _invent_flick(doing: Doing, following: Doing, rng: Random) -> _Changes:
    """A figure seems to be flicked a few millimetres."""
    if following.start_t - doing.end_t > 3 * _GHOST_S:
        before, t = _layout_after(doing), (doing.end_t + following.start_t - _GHOST_S) / 2
        figure = rng.choice([piece for piece in before if piece.team and not piece.keeper])
        after = _moved(before, figure, rng.uniform(2, 4) * 1j ** rng.uniform(0, 4))
        nearest = after[figure].gap(after[BALL])
        yield (
            (),
            (Struck(t, _GHOST_FLICK, figure, before), Settled(t + _GHOST_S, _GHOST_FLICK, after, nearest)),
        )


def _invent_placing(doing: Doing, following: Doing, rng: Random) -> _Changes:
    """The ball, or a figure, seems to have been set down a little way off."""
    before = _layout_after(doing)
    piece = BALL if rng.random() < 0.3 else rng.choice(list(before))
    after = _moved(before, piece, rng.uniform(5, 12) * 1j ** rng.uniform(0, 4))
    yield (), (Placed((doing.end_t + following.start_t) / 2, piece, after),)


def _layout_after(doing: Doing) -> Layout:
    last = doing.events[-1]
    assert isinstance(last, Settled | Placed)
    return last.after


def _moved(layout: Layout, piece: Piece, by: complex) -> dict[Piece, Position]:
    return {**layout, piece: replace(layout[piece], at=as_point(complex(*layout[piece].at) + by))}


KINDS: dict[str, _Spoiler] = {
    "lost-deflection": _losing(lambda doing, event: _touch_kind(doing, event) == "deflection"),
    "lost-tackle": _losing(lambda doing, event: _touch_kind(doing, event) == "tackle"),
    "lost-touch": _losing(lambda doing, event: _touch_kind(doing, event) == "other"),
    "lost-crossing": _losing(lambda _, event: isinstance(event, Crossing)),
    "lost-flick": _lose_flick,
    "lost-placing": _losing(lambda _, event: isinstance(event, Placed)),
    "invented-touch": _invent_touch,
    "invented-flick": _invent_flick,
    "invented-placing": _invent_placing,
}
