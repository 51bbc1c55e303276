"""Finds the line-up in a recording that may open with anything, and calibrates from it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from referee.calibration.failures import FailureRanking, Findings, HeightNeededError, showing
from referee.calibration.line_up_check import LineUpCheck, LineUpCount
from referee.calibration.measures import Measures
from referee.calibration.pitch import fit_pitch
from referee.calibration.setup import calibrate
from referee.errors import InputError
from referee.table import Game
from referee.table.table import Table
from referee.video.frame import Frame
from referee.video.limits import LONGEST_SETTING_UP_S
from referee.video.stillness import Outline, Still, Stillness, Thumbnail, sampled

Corners = Sequence[tuple[float, float]]

_FULL_SIDES = {Game.FOOTBALL: (10, 11), Game.RUGBY: (7, 13, 15)}
"""Figures in a whole team. A keeper may or may not be counted."""
_FREE_FAILURES = 4
_FAILURE_EVERY_S = 20.0
"""A failed fit costs seconds, so after the first few, each must be earned by this much video."""
_ANOTHER_VIEW = 0.01
"""The share of the picture that changes when an arm leaves or the camera moves, but not for a few figures."""
_SAME_VIEW_S = 30.0
"""How soon a view that showed no pitch is tried again, in case something small was to blame."""
_BARE_SAMPLES = 2
"""The ball has been played when the spot is bare this often in a row. Once may be a blurred sleeve."""
_HAND_FIGURES = 2
"""A picture with a hand in it must show more than this many extra figures to be the better one."""
_KEPT = 2
"""The best line-up so far, and one to fall back on."""


@dataclass(frozen=True, slots=True)
class FoundLineUp:
    """A table, and where in the recording it was learnt."""

    table: Table
    frame: Frame
    """The first of those that the table was learnt from."""


def find_line_up(
    opening: Sequence[Frame], frames: Iterable[Frame], measures: Measures, corners: Corners | None = None
) -> FoundLineUp:
    """The fullest and latest line-up before the ball is first played from one.

    `frames` is the whole recording, and is not read if its `opening` shows two whole teams.
    """
    search = _Search(opening, measures, corners)
    if search.opened is not None and _is_whole(search.opened.table):
        return search.opened
    for frame in sampled(frames):
        if frame.t > LONGEST_SETTING_UP_S:
            return search.finish(LONGEST_SETTING_UP_S)
        if found := search.see(frame):
            return found
    return search.finish(None)


def _is_whole(table: Table) -> bool:
    home, away = (len(kit.portraits) for kit in table.kits.values())
    full = _FULL_SIDES[table.game]
    return home in full and away in full and abs(home - away) <= 1


def _figures(table: Table) -> int:
    return sum(len(kit.portraits) for kit in table.kits.values())


@dataclass(frozen=True, slots=True)
class _Candidate:
    still: Still
    count: LineUpCount

    @property
    def merit(self) -> tuple[int, bool, float]:
        return self.count.figures - _HAND_FIGURES * self.count.hand, not self.count.hand, self.still.t


class _Search:
    """The search's state. Each step guards a costlier one: stillness, a quick count, then calibration."""

    def __init__(self, opening: Sequence[Frame], measures: Measures, corners: Corners | None) -> None:
        self._measures, self._corners, self._first = measures, corners, opening[0]
        self._stillness, self._failures = Stillness(), FailureRanking()
        self._check: LineUpCheck | None = None
        self._candidates: list[_Candidate] = []
        self._pitchless: tuple[Thumbnail, float] | None = None
        self._failed_fits = self._bare_samples = 0
        self._opening_count: LineUpCount | None = None
        """Of an opening that calibrated, which only a fuller line-up can replace."""
        self.opened: FoundLineUp | None = None
        try:
            self.opened = FoundLineUp(calibrate(opening, measures, corners), opening[0])
        except HeightNeededError:
            raise  # No later picture would do better.
        except InputError as refusal:
            self._failures.at_opening(refusal)
        self._opening: Sequence[Frame] | None = opening
        self._examined: Thumbnail | None = None

    def see(self, frame: Frame) -> FoundLineUp | None:
        if self._opening is not None:
            self._begin(self._opening)
        if (still := self._stillness.add(frame, self._outline)) and (found := self._examine(still)):
            return found
        if self._check is None or not (self._candidates or self.opened):
            return None
        self._bare_samples = self._bare_samples + 1 if self._check.spot_is_bare(frame) else 0
        return self._settle() if self._bare_samples >= _BARE_SAMPLES else None

    def finish(self, limit_s: float | None) -> FoundLineUp:
        still = self._stillness.finish()
        if found := (self._examine(still) if still else None) or self._settle():
            return found
        raise self._failures.most_telling(limit_s)

    @property
    def _outline(self) -> Outline:
        return self._check.outline if self._check else None

    def _begin(self, opening: Sequence[Frame]) -> None:
        """Counts the opening. It is put off, so that a recording that needs no search pays for none."""
        self._opening = None
        if self.opened is not None:
            self._check = LineUpCheck(self.opened.table.pitch, self.opened.table.camera, self._first)
            self._opening_count = self._check.count(self._first)
        first, *others = map(Thumbnail.of, opening)
        if all(first.matches(other, self._outline) for other in others):
            self._examined = first

    def _examine(self, still: Still) -> FoundLineUp | None:
        """Ends the search if the still shows that the ball has been played."""
        if self._examined is not None and still.thumbnail.matches(self._examined, self._outline):
            return None
        frame = still.frames[len(still.frames) // 2]
        if self._check is None or not self._check.follow(frame):
            if (refitted := self._find_pitch(still, frame)) is None:
                return None
            self._check = refitted
        count = self._check.count(frame)
        best = self._candidates[-1].count if self._candidates else self._opening_count
        self._examined = still.thumbnail
        if best is not None and count.follows_kick_from(best) and (found := self._settle()):
            return found
        if not count.lined_up:
            self._failures.at_line_up_check(count, Findings(frame, self._check.pitch), still.t)
        elif self._opening_count is None or count.figures > self._opening_count.figures:
            self._consider(_Candidate(still, count))
        return None

    def _consider(self, candidate: _Candidate) -> None:
        if self._candidates or self._may_fail(candidate.still.t):
            self._candidates = sorted([*self._candidates, candidate], key=lambda one: one.merit)[-_KEPT:]
            self._bare_samples = 0
        else:
            self._examined = None  # It gets another chance if it lasts.

    def _find_pitch(self, still: Still, frame: Frame) -> LineUpCheck | None:
        if not self._may_fail(still.t):
            return None
        if self._pitchless is not None:
            view, t = self._pitchless
            if still.t - t < _SAME_VIEW_S and still.thumbnail.changed(view).mean() < _ANOTHER_VIEW:
                return None
        try:
            with showing(Findings(frame)):
                fit = fit_pitch(frame.rgb(), self._measures, self._corners)
        except InputError as refusal:
            self._failures.at_pitch(refusal, still.t)
            self._examined, self._pitchless = still.thumbnail, (still.thumbnail, still.t)
            self._failed_fits += 1
            return None
        # A camera that keeps moving must not buy a fit each time.
        self._failed_fits += self._check is not None
        looking_back = LineUpCheck(fit.pitch, fit.camera, frame)
        if self.opened is None and looking_back.follow(self._first):
            self._failures.opening_showed(
                looking_back.count(self._first), Findings(self._first, looking_back.pitch)
            )
        return LineUpCheck(fit.pitch, fit.camera, frame)

    def _may_fail(self, t: float) -> bool:
        return self._failed_fits < _FREE_FAILURES + t // _FAILURE_EVERY_S

    def _settle(self) -> FoundLineUp | None:
        while self._candidates:
            still = self._candidates.pop().still
            try:
                table = calibrate(still.frames, self._measures, self._corners)
            except HeightNeededError:
                raise
            except InputError as refusal:
                self._failures.at_learning(refusal, still.t)
                self._failed_fits += 1
                continue
            if self.opened is None or _figures(table) > _figures(self.opened.table):
                return FoundLineUp(table, still.frames[0])
            break
        return self.opened
