"""The picture of an exported video: the score and clock, the table from straight above, and the calls."""

import math
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from referee.match.history import History, Unseen
from referee.output.pictures.canvas import GREY, INK, WHITE, YELLOW, fitted_font, legible
from referee.output.pictures.rectify import recoded
from referee.output.wording import minutes
from referee.rules import Call, CallKind, Evidence, Input, InputKind, Reason, Score, in_words
from referee.rules.engine.clock import Clock
from referee.rules.wording import capitalised
from referee.table import Team
from referee.table.table import Table
from referee.video.frame import Encoding, Frame

PICTURE_PX = (1080, 736)
HEADING_PX, CAPTION_PX = 72, 112

_MARGIN_PX = 20
_NAME_PX, _SCORE_PX, _SWATCH_PX = 230, 130, 14
_SCORE_MIDDLE_PX = _MARGIN_PX + 2 * _SWATCH_PX + _NAME_PX + _SCORE_PX // 2

SAID_S = 4.0
"""Time to read a call."""
MOST_LINES = 2


@dataclass(frozen=True, slots=True)
class Caption:
    """One line of words under the table."""

    words: str
    is_doubt: bool = False


@dataclass(frozen=True, slots=True)
class Titles:
    """All the lettering on one frame."""

    score: Score
    time: str
    lines: tuple[Caption, ...]
    """At most two."""


class _Timing(NamedTuple):
    from_t: float
    period: str
    clock: Clock


class Titling:
    """Knows the titles for any time in a match."""

    def __init__(self, history: History, names: Mapping[Team, str]) -> None:
        self._history, self._names = history, names
        first = history.rules.timing.periods[0].name
        self._clocks = [_Timing(-math.inf, first, Clock())]
        said_ts: dict[int, float] = {}
        t = history.start_t
        for step in history.steps():
            # What a hand hid is reported late, and must not turn the clock back.
            t = max(t, step.happening.t)
            timing = _Timing(t, step.after.period.name, step.after.clock)
            if timing[1:] != self._clocks[-1][1:]:
                self._clocks.append(timing)
            if not (isinstance(step.happening, Input) and step.happening.kind is InputKind.MISSED_SCORE):
                said_ts |= dict.fromkeys((each.number for each in step.decisions), t)
        said = ((said_ts.get(each.number, each.call.t), each) for each in history.scoresheet.standing)
        self._said = sorted(said, key=lambda each: each[0])
        self._scores = list(accumulate((each.worth for _, each in self._said), initial=Score()))

    def at(self, t: float) -> Titles:
        timing = self._clocks[bisect_right(self._clocks, t, key=lambda each: each.from_t) - 1]
        first, last = (bisect_right(self._said, edge, key=lambda each: each[0]) for edge in (t - SAID_S, t))
        calls = (each.call for _, each in self._said[first:last])
        lines = [self.caption(call) for call in calls if call.kind is not CallKind.CANNOT_SEE]
        lines += [self._unseen(each) for each in self._history.unseen if each.from_t <= t <= each.to_t]
        time = f"{capitalised(timing.period)}  {minutes(timing.clock.played_s(t))}"
        return Titles(self._scores[last], time, tuple(lines[-MOST_LINES:]))

    def caption(self, call: Call) -> Caption:
        return Caption(in_words(call, self._names, self._history.rules.terms), not call.sure)

    def _unseen(self, stretch: Unseen) -> Caption:
        t, why = stretch.from_t, Reason(stretch.cause.value)
        notice = Call(t=t, kind=CallKind.CANNOT_SEE, reason=why, evidence=Evidence(t, {}))
        return Caption(self.caption(notice).words, is_doubt=True)


class Screen:
    """Draws the titles above and below a picture."""

    def __init__(self, names: Mapping[Team, str], table: Table) -> None:
        self._names, self._table = names, table
        # Titles stay the same for many frames together.
        self._heading, self._caption = lru_cache(1)(self._draw_heading), lru_cache(1)(_draw_caption)

    def showing(self, picture: Frame, titles: Titles) -> Frame:
        encoding = picture.encoding
        parts = (
            self._heading(titles.score, titles.time, encoding),
            picture,
            self._caption(titles.lines, encoding),
        )
        y, u, v = map(np.vstack, zip(*((part.y, part.u, part.v) for part in parts), strict=True))
        return Frame(picture.t, y, u, v, encoding)

    def _draw_heading(self, score: Score, time: str, encoding: Encoding) -> Frame:
        bar = Image.new("RGB", (PICTURE_PX[0], HEADING_PX), INK)
        pen, y = ImageDraw.Draw(bar), HEADING_PX // 2
        figures = f"{score.home} - {score.away}"
        pen.text((_SCORE_MIDDLE_PX, y), figures, WHITE, fitted_font(figures, 44, _SCORE_PX - 10), anchor="mm")
        for team, side, anchor in ((Team.HOME, -1, "rm"), (Team.AWAY, 1, "lm")):
            name, x = capitalised(self._names[team]), _SCORE_MIDDLE_PX + side * (_SCORE_PX + _SWATCH_PX) // 2
            swatch = x - _SWATCH_PX // 2, y - 18, x + _SWATCH_PX // 2, y + 18
            pen.rectangle(swatch, self._table.kits[team].rgb, GREY)
            pen.text((x + side * 20, y), name, WHITE, fitted_font(name, 34, _NAME_PX), anchor=anchor)
        room_px = bar.width - 2 * _SCORE_MIDDLE_PX - _MARGIN_PX
        pen.text((bar.width - _MARGIN_PX, y), time, GREY, fitted_font(time, 32, room_px), anchor="rm")
        return _as_frame(bar, encoding)


def blank(t: float) -> Frame:
    """A dark frame, in place of the table."""
    return Frame.from_rgb(t, np.full((*PICTURE_PX[::-1], 3), INK, np.uint8))


def _draw_caption(lines: tuple[Caption, ...], encoding: Encoding) -> Frame:
    bar = Image.new("RGB", (PICTURE_PX[0], CAPTION_PX), INK)
    for row, line in enumerate(lines):
        words, y = legible(line.words), CAPTION_PX / 2 + 48 * (row - (len(lines) - 1) / 2)
        lettering = fitted_font(words, 38, bar.width - 2 * _MARGIN_PX)
        ImageDraw.Draw(bar).text(
            (bar.width / 2, y), words, YELLOW if line.is_doubt else WHITE, lettering, "mm"
        )
    return _as_frame(bar, encoding)


def _as_frame(bar: Image.Image, encoding: Encoding) -> Frame:
    return recoded(Frame.from_rgb(0.0, np.asarray(bar)), encoding)
