"""Learns both kits and the ball from the line-up, and what players would call their colours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from referee.calibration import failures, pieces
from referee.calibration.empty_cloth import without_pieces
from referee.calibration.sizes import measure_base, measure_football
from referee.errors import InputError
from referee.table import RIM_HEIGHT_MM, Outline, Pitch, Point, RugbyPitch, Team
from referee.table.camera import Camera
from referee.table.line_up import is_lined_up
from referee.table.table import Look, Picture, Portrait
from referee.video.frame import Frame
from referee.vision.camera.plan import Plan
from referee.vision.detection.appearance import Appearance
from referee.vision.detection.background import Background
from referee.vision.detection.detector import PLAIN, Detector
from referee.vision.detection.identify import close_score
from referee.vision.detection.illumination import LightMeter, View
from referee.vision.detection.local_light import without_glare
from referee.vision.detection.subpixel import trace

_HUES_DEG = (
    (14, "red"),
    (42, "orange"),
    (75, "yellow"),
    (172, "green"),
    (258, "blue"),
    (305, "purple"),
    (328, "pink"),
    (361, "red"),
)
"""Each name runs up to its hue."""
_DARK = {"red": ("claret", 0.68), "pink": ("claret", 0.68), "orange": ("brown", 0.68), "blue": ("navy", 0.45)}
_BLEED = 0.9
"""Video stores colour coarsely, so a rim two millimetres wide holds nearly as much of its neighbours' as
of its own."""
_MOST_UNBLED = 1.5
"""The most that is put back, as a multiple of the colour that a rim shows. A sharp picture bleeds less, and
taking the cloth's green out of a black rim that holds none would leave claret."""
_LUMA = np.array([0.299, 0.587, 0.114])

_PORTRAIT_MM = 49
_USUAL_BASE_MM = 20
_USUAL_RUGBY_BALL = Outline(22, 14)
_RIM, _DISC, _MIDDLE = (0.8, 0.92), (0.45, 0.62), 0.6
"""Where colours are read for their names, as shares of the radius."""
_ROUNDS = 4
"""Colours learnt from rough centres give better centres, and so on; they stop moving after three."""
_ODD_ONE_OUT = 0.55
"""A blob that fits its team's look less well than this is something else, such as a keeper's base."""
_LEAST_LEAD = 0.15
"""How much better a base must fit its own team than the other."""
_BALL_FILL = 0.85
"""A badge printed on the centre spot is unlike any base too, but is less full than this."""
_SURELY_A_BASE, _MAYBE_A_BASE = 0.85, 0.7
"""Shares of a base's usual merit. A ball in a team's colours has less than the first. With something else on
the centre spot, a piece beside it must have less than the second to be taken for the ball."""


@dataclass(frozen=True, slots=True)
class LineUp:
    """What a line-up teaches: the empty cloth, and the look of each team and the ball."""

    cloth: Picture
    kits: Mapping[Team, Look]
    ball: Look
    plan: Picture
    """The view that they were learnt from."""

    @property
    def centres(self) -> list[list[Point]]:
        """Of each team's bases, as they appear."""
        return [_centres(kit) for kit in self.kits.values()]


def learn_line_up(
    frame: Frame, plan: Plan, pitch: Pitch, base_mm: float | None, ball: Outline | None
) -> LineUp:
    """Finds the pieces in a set-up frame and learns their looks. Sizes that are None are measured."""
    picture = without_glare(plan.rgb(frame))
    blobs = pieces.find_round_blobs(pieces.cover(picture), pitch)
    on_spot = pieces.on_the_spot(blobs, plan.camera)
    others = pieces.without_lettering([blob for blob in blobs if blob is not on_spot], picture)
    blobs = [on_spot, *others] if on_spot else others
    cloth = Background(without_pieces(picture, [blob.apparent for blob in blobs], plan.camera))
    learner = _LookLearner(picture, LightMeter(plan, cloth).view(frame))

    base = Outline.circle(base_mm or _USUAL_BASE_MM)
    the_ball = _ball_among(blobs, on_spot, learner, base)
    ball_at = the_ball.apparent
    places = {team: _in_half(team, [blob for blob in blobs if blob is not the_ball]) for team in Team}
    kits = {team: learner.kit(team, _tops(places[team], plan.camera), base) for team in Team}
    if base_mm is None:
        base = measure_base(picture, plan.camera, map(_centres, kits.values()))
        kits = {team: learner.kit(team, _centres(kits[team]), base) for team in Team}
    learner.tell_apart(kits)

    if ball is None and not isinstance(pitch, RugbyPitch):
        (ball_at, outline), heading_rad = measure_football(picture, plan.camera, ball_at), 0.0
    else:
        outline = ball or _USUAL_RUGBY_BALL
        ball_at, heading_rad = pieces.pose_of(picture, ball_at, [outline], plan.camera.slope(ball_at))
    return LineUp(cloth.picture, _named(kits, cloth), learner.ball(ball_at, outline, heading_rad), picture)


def name_of(rgb: ArrayLike) -> str:
    """What a player would call that colour."""
    pixel = np.clip(np.asarray(rgb, np.float32).reshape(1, 1, 3) / 255, 0, 1)
    hue, saturation, value = cv2.cvtColor(pixel, cv2.COLOR_RGB2HSV).ravel().tolist()
    if value < 0.22 or (saturation < 0.38 and value < 0.46):
        return "black"
    if saturation < 0.27:
        return "white" if value > 0.55 else "grey"
    name = next(name for limit, name in _HUES_DEG if hue < limit)
    if name == "blue" and saturation < 0.58 and value > 0.6 and hue < 224:
        return "sky blue"
    dark_name, below = _DARK.get(name, (name, 0.0))
    return dark_name if value < below else name


def unbled(rgb: ArrayLike, neighbours_rgb: ArrayLike) -> tuple[int, int, int]:
    """The colour of a thin ring, with its neighbours' taken back out."""
    shown = _chroma(rgb)
    lost = _BLEED * (shown - _chroma(neighbours_rgb))
    most, whole = _MOST_UNBLED * np.linalg.norm(shown), np.linalg.norm(lost)
    red, green, blue = np.clip(np.add(rgb, lost if whole <= most else lost * most / whole), 0, 255)
    return int(red), int(green), int(blue)


def _chroma(rgb: ArrayLike) -> NDArray[np.float64]:
    levels = np.asarray(rgb, np.float64)
    return levels - float(levels @ _LUMA)


def team_names(home: Sequence[ArrayLike], away: Sequence[ArrayLike]) -> tuple[str, str]:
    """Two different names, from each kit's rim and disc colours in that order."""
    (home_rim, home_disc), (away_rim, away_disc) = (map(name_of, kit) for kit in (home, away))
    if home_rim != away_rim:
        return home_rim, away_rim
    if home_disc == away_disc:
        return "home", "away"
    return _two_tone(home_rim, home_disc), _two_tone(away_rim, away_disc)


def _two_tone(rim: str, disc: str) -> str:
    return rim if rim == disc else f"{rim} and {disc}"


def _in_half(team: Team, blobs: Sequence[pieces.RoundBlob]) -> list[Point]:
    home = team is Team.HOME
    own = [blob for blob in blobs if (blob.apparent.x < 0) == home]
    if not is_lined_up(figures := sum(blob.solid for blob in own)):
        raise InputError(
            f"Found {figures} figures in the {'left' if home else 'right'} half. "
            "Line both teams up in their own halves, clear of hands, for the set-up picture."
        )
    return [blob.apparent for blob in own]


def _tops(blobs: Sequence[Point], camera: Camera) -> list[Point]:
    """Where the bases' tops appear. From one side a base shows its wall too, so its blob is centred lower."""
    return [camera.against_cloth(at, RIM_HEIGHT_MM / 2) for at in blobs]


def _ball_among(
    blobs: Sequence[pieces.RoundBlob],
    on_spot: pieces.RoundBlob | None,
    learner: "_LookLearner",
    base: Outline,
) -> pieces.RoundBlob:
    """The piece on the centre spot, or else the one near it that is least like the bases of its half."""
    camera = learner.view.plan.camera
    near = [blob for blob in blobs if pieces.off_spot_mm(blob.apparent, camera) < pieces.BALL_NEAR_SPOT_MM]
    full = [blob for blob in near if blob.fill > _BALL_FILL]
    if full and full != [on_spot]:
        teams = [_in_half(team, [blob for blob in blobs if blob is not on_spot]) for team in Team]
        near_places = [blob.apparent for blob in near]
        further = [[at for at in places if at not in near_places] or places for places in teams]
        likenesses = learner.likeness_to_bases([blob.apparent for blob in full], further, base)
        ranked = sorted(
            zip(full, likenesses, strict=True), key=lambda pair: (pair[0] is not on_spot, pair[1])
        )
        for blob, likeness in ranked:
            if likeness < (_SURELY_A_BASE if on_spot in (None, blob) else _MAYBE_A_BASE):
                return blob
    if on_spot is None:
        raise failures.no_ball()
    return on_spot


@dataclass(frozen=True, slots=True)
class _LookLearner:
    """Cuts the pieces' portraits from the set-up picture, and makes looks of them."""

    picture: Picture
    view: View

    def kit(self, team: Team, places: Sequence[Point], outline: Outline) -> Look:
        for _ in range(_ROUNDS):
            appearance = self._appearance(self._look([self._portrait(at) for at in places], outline), team)
            detectors = (self._detector(at, appearance) for at in places)
            fits = [(detector, detector.fit_sharp(appearance)) for detector in detectors]
            traced = [trace(detector, fit).apparent for detector, fit in fits if fit.quality > _ODD_ONE_OUT]
            places = traced or places
        return self._look([self._portrait(at) for at in places], outline)

    def ball(self, at: Point, outline: Outline, heading_rad: float) -> Look:
        """The ball's look, untraced: from one portrait, the print around it would pass for its edge."""
        return self._look([self._portrait(at, heading_rad)], outline)

    def likeness_to_bases(
        self, places: Sequence[Point], teams: Sequence[Sequence[Point]], outline: Outline
    ) -> list[float]:
        """How well the thing at each place passes for a base of that half's team, whose own score 1."""
        shares = []
        for team, own in zip(Team, teams, strict=True):
            kind = self._appearance(self._look([self._portrait(at) for at in own], outline), team)
            merits = np.array([self._detector(at, kind).fit_sharp(kind).merit for at in (*places, *own)])
            # A kicker may stand on the halfway line, and be of either team.
            in_half = [team.starting_end * at.x > -outline.mean_radius_mm for at in places]
            shares.append(merits[: len(places)] * in_half / max(np.median(merits[len(places) :]), PLAIN))
        return [float(share) for share in np.max(shares, 0)]

    def tell_apart(self, kits: Mapping[Team, Look]) -> None:
        """Refuses kits whose bases are too much alike, since a moving figure shows no shirt."""
        appearances = {team: self._appearance(kit, team) for team, kit in kits.items()}
        for team, kit in kits.items():
            leads = []
            for at in _centres(kit):
                detector = self._detector(at, appearances[team])
                fits = (detector.fit_sharp(appearances[side]) for side in (team, team.opponents))
                own, other = (close_score(detector, fit, shirt=False) for fit in fits)
                leads.append(own - other)
            if np.quantile(leads, 0.25) < _LEAST_LEAD:
                raise InputError(
                    "The two teams' bases cannot be told apart. Use teams whose bases differ in colour, "
                    "and line each up in its own half."
                )

    def _detector(self, at: Point, appearance: Appearance) -> Detector:
        return Detector(self.view, at, appearance.zones.half + 5)

    def _appearance(self, look: Look, team: Team | None) -> Appearance:
        return Appearance(look, self.view.background, self.view.plan.camera, team)

    def _portrait(self, at: Point, heading_rad: float = 0.0) -> Portrait:
        square = cv2.getRectSubPix(self.picture, (_PORTRAIT_MM,) * 2, self.view.plan.sheet.pixel(at))
        return Portrait(at, cast(Picture, square), heading_rad)

    def _look(self, portraits: Sequence[Portrait], outline: Outline) -> Look:
        rgb = _colour(portraits, 0, _MIDDLE * outline.short_mm / 2)
        return Look(name_of(rgb), rgb, outline, tuple(portraits))


def _centres(look: Look) -> list[Point]:
    return [portrait.at for portrait in look.portraits]


def _colour(portraits: Sequence[Portrait], from_mm: float, to_mm: float) -> tuple[int, int, int]:
    half = _PORTRAIT_MM // 2
    radius = np.hypot(*np.mgrid[-half : half + 1, -half : half + 1])
    ring = (radius >= from_mm) & (radius <= to_mm)
    red, green, blue = np.median(np.concatenate([p.picture[ring] for p in portraits]), 0)
    return int(red), int(green), int(blue)


def _named(kits: Mapping[Team, Look], cloth: Background) -> dict[Team, Look]:
    """The kits, each named after the colour of its rims."""
    colours = {}
    for team, kit in kits.items():
        radius = kit.outline.mean_radius_mm
        rim, disc = (_colour(kit.portraits, a * radius, b * radius) for a, b in (_RIM, _DISC))
        colours[team] = [unbled(rim, (disc + cloth.rgb) / 2), disc]
    names = team_names(colours[Team.HOME], colours[Team.AWAY])
    return {
        team: replace(kits[team], colour_name=name, rgb=colours[team][0])
        for team, name in zip(Team, names, strict=True)
    }
