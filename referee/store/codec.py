"""The match record, field by field: what was heard and decided, as JSON.

These tables are the format. They are written out by hand, so that a change inside the program cannot alter
what is stored without being noticed. Anything added to them needs a new format number. Format 2 added
`doubt` and `ended`. Format 3 added what a result needs to stand without the rules, `swing` and `over`,
and each call's `measurement`.
"""

import math
from collections.abc import Callable, Mapping
from enum import Enum
from typing import Any, NamedTuple

from referee.events import AtPosts, Crossing, Doubt, Placed, Settled, Struck, Tick, Touch, ViewBack, ViewLost
from referee.match.ports import Decision
from referee.rules import (
    BallAndLine,
    Call,
    CallKind,
    Choices,
    ContactPoint,
    Ended,
    Evidence,
    FlightPath,
    Gap,
    Input,
    InputKind,
    Landmark,
    Level,
    LineAcross,
    Measurement,
    Miss,
    Reason,
    Reopened,
    RulingId,
    Score,
)
from referee.table import Axis, Blindness, Line, Measured, Outline, Piece, Point, Position, Side, Team


class Codec(NamedTuple):
    """How one kind of value is written as JSON, and read back."""

    write: Callable[[Any], Any]
    read: Callable[[Any], Any]


def _word(words: type[Enum]) -> Codec:
    return Codec(lambda word: words(word).value, words)


def _many(each: Codec) -> Codec:
    return Codec(lambda items: list(map(each.write, items)), lambda items: tuple(map(each.read, items)))


def _mapping(key: Codec, value: Codec) -> Codec:
    return Codec(
        lambda items: {key.write(name): value.write(item) for name, item in items.items()},
        lambda items: {key.read(name): value.read(item) for name, item in items.items()},
    )


def _object(make: Callable[..., Any], **fields: Codec) -> Codec:
    """A JSON object, without the fields that are None."""

    def write(thing: Any) -> dict[str, Any]:
        values = ((name, getattr(thing, name)) for name in fields)
        return {name: fields[name].write(value) for name, value in values if value is not None}

    def read(given: Mapping[str, Any]) -> Any:
        return make(
            **{name: each.read(given[name]) if name in given else None for name, each in fields.items()}
        )

    return Codec(write, read)


def _array(make: Callable[..., Any], **fields: Codec) -> Codec:
    """A JSON array, for the small things that there are thousands of."""
    whole = _object(make, **fields)

    def read(given: list[Any]) -> Any:
        return whole.read({name: item for name, item in zip(fields, given, strict=True) if item is not None})

    return Codec(lambda thing: list(map(whole.write(thing).get, fields)), read)


def _one_of(**kinds: tuple[type, Mapping[str, Codec]]) -> Codec:
    """A JSON object whose "is" names its kind."""
    codecs = {tag: _object(kind, **fields) for tag, (kind, fields) in kinds.items()}
    tags = {kind: tag for tag, (kind, _) in kinds.items()}
    return Codec(
        lambda thing: {"is": tags[type(thing)], **codecs[tags[type(thing)]].write(thing)},
        lambda given: codecs[given["is"]].read(given),
    )


NUMBER = Codec(lambda value: float(value) if math.isfinite(value) else str(float(value)), float)
"""Python writes the digits that read back exactly. JSON has no infinity, so that goes as the text "inf"."""
_WHOLE, _FLAG = Codec(int, int), Codec(bool, bool)
_TEXT = Codec(str, lambda given: str(given).encode(errors="replace").decode())
"""JSON can spell half a letter, which no page or spreadsheet could then be written with."""
_TEAM, _CALL_KIND = _word(Team), _word(CallKind)
_POINT = _array(Point, x=NUMBER, y=NUMBER)
_MEASURED = _array(Measured, value=NUMBER, sigma=NUMBER)
_OUTLINE = _array(Outline, long_mm=NUMBER, short_mm=NUMBER)
_LINE = _object(
    Line,
    axis=_word(Axis),
    middle_mm=NUMBER,
    span_mm=_many(NUMBER),
    width_mm=NUMBER,
    sigma_mm=NUMBER,
    waver_mm=_many(NUMBER),
)

PIECE = _array(Piece, name=_TEXT, team=_TEAM, keeper=_FLAG)
POSITION = _array(Position, at=_POINT, outline=_OUTLINE, sigma_mm=NUMBER, heading_rad=NUMBER)
TEAMS = _mapping(_TEAM, _TEXT)
CHOICES = _object(
    Choices, rules=_TEXT, options=_many(_TEXT), level=_word(Level), settings=_mapping(_TEXT, NUMBER)
)


def happening_codec(layout: Codec) -> Codec:
    of_flick = {"t": NUMBER, "flick": _WHOLE}
    touch = {
        "mover": PIECE,
        "other": PIECE,
        "at": _POINT,
        "layout": layout,
        "sent_rad": _MEASURED,
        "sigma_s": NUMBER,
        "other_was_moving": _FLAG,
        "sure": _FLAG,
    }
    crossing = {
        "axis": _word(Axis),
        "side": _word(Side),
        "ball": POSITION,
        "margin_mm": _MEASURED,
        "height_mm": _MEASURED,
    }
    at_posts = {"end": _word(Side), "at": _POINT, "inside_mm": _MEASURED, "above_mm": _MEASURED}
    settled = {"after": layout, "nearest_mm": _MEASURED, "seen": _FLAG, "flew": _FLAG}
    said = {
        "t": NUMBER,
        "kind": _word(InputKind),
        "team": _TEAM,
        "call": _WHOLE,
        "award": _CALL_KIND,
        "at": _POINT,
        "direct": _FLAG,
        "points": _WHOLE,
        "clock_s": NUMBER,
        "period": _WHOLE,
        "rule": _TEXT,
        "score": _many(_WHOLE),
        "when_s": NUMBER,
        "overheard": _FLAG,
    }
    play: dict[str, tuple[type, Mapping[str, Codec]]] = {
        "struck": (Struck, {**of_flick, "piece": PIECE, "before": layout}),
        "touch": (Touch, of_flick | touch),
        "crossing": (Crossing, of_flick | crossing),
        "at_posts": (AtPosts, of_flick | at_posts),
        "settled": (Settled, of_flick | settled),
        "placed": (Placed, {"t": NUMBER, "piece": PIECE, "after": layout}),
    }
    doubt = {"probability": NUMBER, "best": _WHOLE, "runner_up": _many(_one_of(**play))}
    return _one_of(
        **play,
        doubt=(Doubt, of_flick | doubt),
        view_lost=(ViewLost, {"t": NUMBER, "cause": _word(Blindness)}),
        view_back=(ViewBack, {"t": NUMBER, "layout": layout, "ball_moved": _FLAG}),
        tick=(Tick, {"t": NUMBER}),
        input=(Input, said),
        reopened=(Reopened, {"t": NUMBER}),
        ended=(Ended, {"t": NUMBER}),
    )


def decision_codec(layout: Codec) -> Codec:
    mark = _one_of(
        gap=(Gap, {"piece": PIECE, "limit_mm": NUMBER}),
        ball_and_line=(BallAndLine, {"line": _LINE}),
        line_across=(LineAcross, {"x_mm": NUMBER, "piece": PIECE}),
        contact=(ContactPoint, {"at": _POINT, "pieces": _many(PIECE)}),
        miss=(Miss, {"piece": PIECE, "start": _POINT}),
        flight=(FlightPath, {"start": _POINT, "end": _POINT}),
    )
    measurement = _object(
        Measurement, length_mm=_MEASURED, piece=PIECE, between=_many(_word(Landmark)), ends=_many(_POINT)
    )
    call = _object(
        Call,
        t=NUMBER,
        kind=_CALL_KIND,
        evidence=_object(Evidence, frame_t=NUMBER, layout=layout, mark=mark, measurement=measurement),
        team=_TEAM,
        sure=_FLAG,
        rule=_TEXT,
        reason=_word(Reason),
        at=_POINT,
        margin_mm=NUMBER,
        gap_mm=NUMBER,
        direct=_FLAG,
        points=_WHOLE,
        amends=_object(RulingId, t=NUMBER, rule=_TEXT, kind=_CALL_KIND),
    )
    return _object(
        lambda swing, **others: Decision(**others, swing=swing or Score()),
        number=_WHOLE,
        call=call,
        decided_t=NUMBER,
        withdraws=_many(_WHOLE),
        silent=_FLAG,
        swing=_array(Score, home=_WHOLE, away=_WHOLE),
    )
