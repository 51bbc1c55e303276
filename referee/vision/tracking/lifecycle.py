"""Track management: starts a track for every piece, and mends those that are lost or mistaken later."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeVar

from referee.table import BALL, Pitch, Point
from referee.vision.detection.appearance import Appearance
from referee.vision.detection.detection import Detection
from referee.vision.detection.detector import Detector, Footprint
from referee.vision.detection.foreground import Foreground, among, those_among
from referee.vision.detection.hands import Hands
from referee.vision.detection.identify import Identity, identify, is_finger, look_at_each
from referee.vision.detection.illumination import View
from referee.vision.detection.subtraction import ForegroundExtractor
from referee.vision.tracking.roster import Roster
from referee.vision.tracking.track import Track
from referee.vision.tracking.tracks import Tracks

OPENING_S = 0.25
"""By then, every piece that will be found has been."""

_ROUNDS = 3
"""A huddle gives up its pieces a few at a time."""
_LOOKS_PER_S = 150
"""A look costs under a millisecond on a desktop core, which a computer four times slower keeps up with."""
_LONGEST_S = 0.2
"""However cluttered the table, play cannot wait longer."""

_EVERY_S = 0.25
_ON_THE_LINE_MM = 20
"""A piece on the line may appear this far beyond it."""
_MOST_STRANGERS, _MOST_BULGES, _MOST_PROOFS = 3, 2, 2
"""The close looks that one review may take: at things that stand apart, at clutter, and at look-alikes."""
_OVERLAPPING = 0.7
"""Two pieces cannot both stand within this share of the distance at which they would touch."""
_LONG_HIDDEN_S = 1.0
"""Longer than a hand that is flicking hides anything."""
_LOOK_ALIKE_LEAD, _UNMISTAKABLE_LEAD = 0.15, 0.45
"""How much better, in merit, another kind must fit a figure for it to be taken as that instead."""
_IN_ITS_SHADOW_MM = 70.0
"""Kits that differ only in a dark disc cannot be told apart this near a hand."""
_MOSTLY_BARE = 0.5
"""Paint that a piece hid at set-up is not known as table, so a place on it never shows wholly bare."""

_ABSENT, _CLEAR_MM, _SHIFTED_MM = -0.25, 30.0, 4
"""A figure has gone if, with no hand this near, the best fit within a nudge of its place is as poor."""

_T = TypeVar("_T")


class Lifecycle:
    """Starts tracks, and a few times a second reviews them against the foreground."""

    def __init__(self, tracks: Tracks, kinds: Sequence[Appearance], pitch: Pitch, roster: Roster) -> None:
        self._tracks, self._kinds, self._pitch, self._roster = tracks, kinds, pitch, roster
        self._team_size = min(kind.count for kind in kinds if kind.team)
        self._reviewed_t, self._turn = -math.inf, 0
        self._opening: InitialSearch | None = None
        self._hands: Hands | None = None
        self._strangers: list[Point] = []
        self._bulges: list[Point] = []
        self.fixtures: list[Point] = []
        """Small things that stay put and are no piece: a post that has been moved, a spare ball, a kicker."""

    def is_due(self, t: float) -> bool:
        return t - self._reviewed_t >= _EVERY_S

    def open(self, view: View, extractor: ForegroundExtractor) -> None:
        """Find every piece, over the first few frames."""
        if self._opening is None and not self.is_due(view.frame.t):
            return
        # A picture from before a knock is no use through the camera as it stands after it.
        if self._opening is None or self._opening.view.plan is not view.plan:
            self._opening, self._reviewed_t = InitialSearch(view, extractor, self._kinds), view.frame.t
        if self._opening.advance(view.frame.t):
            self._admit_all(self._opening.view, self._opening.found)
            self._opening = None

    def review(self, view: View, foreground: Foreground) -> None:
        """Checks a few doubtful tracks, and looks for pieces in what no track explains."""
        self._reviewed_t, self._turn, self._hands = view.frame.t, self._turn + 1, foreground.hands
        self._oust_departed(view, foreground.hands)
        self._unmask_look_alikes(view, foreground.hands)
        self._oust_overlapped(view, [track.footprint for track in self._tracks.all if track.standing])
        self._look_for_newcomers(view, foreground)
        self._look_among_clutter(view, foreground)
        self._look_at_the_fallen(view)
        self._post_keepers()

    def _admit_all(self, view: View, found: Sequence[Identity]) -> None:
        balls = [piece for piece in found if piece.detection.kind.ball]
        balls.sort(key=lambda ball: (not self._on_pitch(ball.detection.apparent), -ball.lead))
        bases = self._shared_out([piece for piece in found if not piece.detection.kind.ball])
        bases += [
            ball.otherwise for ball in balls[1:] if ball.otherwise and self._on_pitch(ball.detection.apparent)
        ]
        figures = [(team, detection.apparent) for detection in bases if (team := detection.kind.team)]
        self._roster.note_line_up(figures, self._team_size)
        # The first figure in a goal area is its keeper, and the last ones beyond the lines are spares.
        for detection in [*(ball.detection for ball in balls[:1]), *sorted(bases, key=self._precedence)]:
            self._admit(view, detection)

    def _shared_out(self, figures: Sequence[Identity]) -> list[Detection]:
        """The figures' detections. A doubtful one goes from a side with too many to a side that is short."""
        bases = {figure: figure.detection for figure in figures}
        for figure in sorted(figures, key=lambda figure: figure.lead):
            own, other = figure.detection, figure.otherwise
            counts = Counter(base.kind for base in bases.values() if self._on_pitch(base.apparent))
            if other and other.kind.team and counts[own.kind] > own.kind.count:
                bases[figure] = other if counts[other.kind] < other.kind.count else own
        return list(bases.values())

    def _oust_departed(self, view: View, hands: Hands) -> None:
        """Marks as gone figures that no longer fit. Print that one hid at set-up can pass for its edge."""
        tracks = self._tracks.all
        doubted = [t for t in tracks if t.resting and not t.vacant and (t.hidden or t.unproven)]
        figures = [t for t in doubted if t.piece.team and not t.piece.keeper]
        clear = [track for track in figures if not hands.near(track.apparent, _CLEAR_MM)]
        for track in self._in_turn(clear, _MOST_PROOFS):
            detector = Detector(view, track.apparent, track.kind.zones.half + _SHIFTED_MM)
            if detector.fit_sharp(track.kind).quality < _ABSENT:
                self._tracks.oust(track, view.frame.t)

    def _unmask_look_alikes(self, view: View, hands: Hands) -> None:
        """Corrects a track that settled for an opponent or the ball, as a search can, finding no better."""
        doubted = [track for track in self._tracks.all if track.unproven and track.standing]
        doubted = [track for track in doubted if not hands.near(track.apparent, _IN_ITS_SHADOW_MM)]
        for track in self._in_turn(doubted, _MOST_PROOFS):
            others = self._tracks.in_view(but=track)
            # The only ball cannot be here too, and must not outrank the kit that is.
            ball_elsewhere = any(other.appearance.ball for other in others)
            kinds = [kind for kind in self._kinds if not (kind.ball and ball_elsewhere)]
            for piece in identify(view, [track.apparent], kinds, others):
                kind = piece.detection.kind
                if kind is track.kind:
                    track.unproven = False
                elif piece.detection.plain and self._may_replace(kind, piece.lead):
                    self._tracks.oust(track, view.frame.t)
                    self._account_for(view, piece.detection)

    def _oust_overlapped(self, view: View, standing: Sequence[Footprint]) -> None:
        """Marks as gone the hidden pieces in whose place another stands, since that never shows bare."""
        for track in self._tracks.all:
            if self._long_hidden(track) and any(_overlap(track.footprint, piece) for piece in standing):
                self._tracks.oust(track, view.frame.t)

    def _look_for_newcomers(self, view: View, foreground: Foreground) -> None:
        """Looks closely at what has stood unexplained since the last review."""
        self.fixtures = [place for place in self.fixtures if foreground.holds(place)]
        earlier = self._strangers
        self._strangers = [b.apparent for b in foreground.blobs if not among(b.apparent, self.fixtures)]
        if any(self._long_hidden(track) for track in self._tracks.all):
            # A piece can be written off while a finger lies against it, or be put where a fixture was.
            for place in self._in_turn(self.fixtures, 1):
                if self._is_piece(view, place, foreground):
                    self.fixtures.remove(place)
        for place in self._in_turn([at for at in self._strangers if among(at, earlier)], _MOST_STRANGERS):
            if not self._is_piece(view, place, foreground):
                self.fixtures.append(place)

    def _look_among_clutter(self, view: View, foreground: Foreground) -> None:
        """Looks for missing pieces against larger things, as a front row is set down at a scrum."""
        missing = [track for track in self._tracks.all if track.vacant and self._long_hidden(track)]
        earlier, self._bulges = self._bulges, foreground.bulges() if missing else []
        apart = [*self._strangers, *self.fixtures]
        places = [at for at in those_among(self._bulges, earlier) if not among(at, apart)]
        places = [at for at in places if not foreground.hands.touches(at)]
        for piece in identify(view, self._in_turn(places, _MOST_BULGES), self._kinds, self._tracks.in_view()):
            if piece.detection.plain and any(t.hidden and t.kind is piece.detection.kind for t in missing):
                self._account_for(view, piece.detection)

    def _look_at_the_fallen(self, view: View) -> None:
        """Checks whether a figure taken to have fallen was only hard to make out."""
        for track in self._in_turn([track for track in self._tracks.all if track.fallen], 1):
            for piece in identify(view, [track.apparent], self._kinds, self._tracks.in_view(but=track)):
                if piece.detection.plain:
                    self._tracks.oust(track, view.frame.t)
                    self._account_for(view, piece.detection)

    def _is_piece(self, view: View, place: Point, foreground: Foreground) -> bool:
        found = identify(view, [place], self._kinds, self._tracks.in_view())
        readings = (each for piece in found for each in (piece.detection, piece.otherwise))
        detections = [each for each in readings if each and each.plain]
        if any(is_finger(view, each, foreground.hands, self._tracks.in_view()) for each in detections):
            return True  # It is no fixture, either.
        return any(self._account_for(view, detection) for detection in detections)

    def _account_for(self, view: View, detection: Detection) -> bool:
        """Gives a piece that has turned up to a track that went missing, or else to a new one."""
        if self._tracks.come_home(view, detection):
            return True
        self._oust_overlapped(view, [detection.footprint])
        kin = self._kin(detection.kind)
        missing = [track for track in kin if track.hidden and (track.vacant or not track.resting)]
        if detection.kind.ball and self._on_pitch(detection.apparent):
            # It may have been lifted from where the scrummer now stands.
            missing += [track for track in kin if self._long_hidden(track) and not self._under_a_hand(track)]
            outclassed = detection.merit - _LOOK_ALIKE_LEAD
            missing += [track for track in kin if track.motion.last.merit < outclassed and not track.hidden]
            missing += [track for track in kin if track.resting and not self._on_pitch(track.apparent)]
        missing = missing or [track for track in kin if self._long_hidden(track) and _left(view, track)]
        if missing:
            nearest = min(missing, key=lambda track: math.dist(track.apparent, detection.apparent))
            self._tracks.found(view, nearest, detection)
            return True
        # One that is only covered may yet prove to be missing.
        return any(track.hidden for track in kin) or self._admit(view, detection)

    def _post_keepers(self) -> None:
        figures = [
            (track.piece.team, track.apparent)
            for track in self._tracks.all
            if track.piece.team and not (track.vacant and self._long_hidden(track))
        ]
        lined_up = self._roster.note_line_up(figures, self._team_size)
        for kind in self._kinds:
            if kind.team:
                self._roster.post_keeper(kind.team, self._kin(kind), lined_up=lined_up)

    def _admit(self, view: View, detection: Detection) -> bool:
        team, kin = detection.kind.team, self._kin(detection.kind)
        spare = not self._on_pitch(detection.apparent) and len(kin) >= detection.kind.count
        if spare or (team is None and kin):
            return False
        piece = BALL if team is None else self._roster.name(team, detection.apparent, kin)
        self._tracks.add(view, piece, detection)
        return True

    def _kin(self, kind: Appearance) -> list[Track]:
        return [track for track in self._tracks.all if track.kind is kind]

    def _may_replace(self, kind: Appearance, lead: float) -> bool:
        """Whether that kind may take a track's place: one is missing, or the teams have surely swapped."""
        missing = any(track.hidden and (track.vacant or kind.ball) for track in self._kin(kind))
        return lead > _LOOK_ALIKE_LEAD if missing else lead > _UNMISTAKABLE_LEAD and not kind.ball

    def _under_a_hand(self, track: Track) -> bool:
        return self._hands is not None and self._hands.touches(track.apparent)

    def _long_hidden(self, track: Track) -> bool:
        return track.hidden and self._reviewed_t - track.seen_t > _LONG_HIDDEN_S

    def _in_turn(self, waiting: Sequence[_T], most: int) -> list[_T]:
        """At most so many of those waiting. Others come at the next review."""
        first = self._turn * most % len(waiting) if len(waiting) > most else 0
        return [*waiting[first:], *waiting[:first]][:most]

    def _precedence(self, detection: Detection) -> tuple[bool, float]:
        x, y = detection.apparent
        return not self._on_pitch(detection.apparent), math.hypot(abs(x) - self._pitch.length_mm / 2, y)

    def _on_pitch(self, at: Point) -> bool:
        return self._pitch.beyond_mm(at) < _ON_THE_LINE_MM


class InitialSearch:
    """The search for every piece in one view, spread over the next few frames to bound the work."""

    def __init__(self, view: View, extractor: ForegroundExtractor, kinds: Sequence[Appearance]) -> None:
        self.view = view
        self.found: list[Identity] = []
        self._looks, self._taken = self._look(extractor, kinds), 0

    def advance(self, t: float) -> bool:
        """Take the looks that are due by then, and say whether that was the last of them."""
        elapsed_s = t - self.view.frame.t
        due = _LOOKS_PER_S * elapsed_s if elapsed_s < _LONGEST_S else math.inf
        while self._taken < due:
            if not next(self._looks, False):
                return True
            self._taken += 1
        return False

    def _look(self, extractor: ForegroundExtractor, kinds: Sequence[Appearance]) -> Iterator[bool]:
        foreground = extractor.extract(self.view, ())
        tried: list[Point] = []
        for _ in range(_ROUNDS):
            known = [piece.detection.footprint for piece in self.found]
            places = [at for at in extractor.less(foreground, known).bulges() if not among(at, tried)]
            tried += places
            for piece in look_at_each(self.view, places, kinds, known):
                if piece:
                    self.found.append(piece)
                yield True
            if len(self.found) == len(known):
                return


def _left(view: View, track: Track) -> bool:
    detector = Detector(view, track.apparent, track.kind.zones.half)
    return detector.vacancy(track.kind, track.apparent) > _MOSTLY_BARE


def _overlap(one: Footprint, other: Footprint) -> bool:
    touching_mm = (one.appearance.outline.short_mm + other.appearance.outline.short_mm) / 2
    return math.dist(one.apparent, other.apparent) < _OVERLAPPING * touching_mm
