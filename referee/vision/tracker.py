"""Vision's entry point: frames in, sightings out."""

from statistics import fmean

from referee.errors import InputError
from referee.table import Blindness, Side, Team
from referee.table.camera import Camera
from referee.table.sighting import Sighting
from referee.table.table import Table
from referee.video.frame import Frame
from referee.video.stillness import RepeatDetector
from referee.vision.camera.chroma_offset import colour_shift_px
from referee.vision.camera.plan import Plan
from referee.vision.camera.pose_tracker import Alignment, PoseTracker, featureless
from referee.vision.camera.symmetry import facing
from referee.vision.detection.background import Background
from referee.vision.detection.detection import Detection
from referee.vision.detection.illumination import LightMeter, View
from referee.vision.tracking.piece_tracker import PieceTracker

_DARK = 0.3
"""The share of the set-up picture's brightness below which colours drown in noise."""
_COVERED = 1 / 3
"""The share of the table that, hidden, explains why its lines cannot be found."""
_LAMP_TINT = 1.7
"""No change of lamp or white balance tints the picture more. It is then not the cloth that was metered."""
_LONGEST_GAP_S = 0.4
"""A whole flick can pass in a longer gap between frames."""
_SUDDEN_PIECES = 4
"""When more pieces than this change in one frame, it is more likely the light."""
_WITNESSES, _MOST_IN_PLAY = 6, 2
"""A steady camera has not moved if so many pieces are unchanged, and only a figure and the ball changed."""


class Tracker:
    """Follows the camera, the light and the pieces through frames, and says when it cannot see."""

    def __init__(self, table: Table, home_end: Side = Team.HOME.starting_end) -> None:
        """`home_end` is the one that home defends, until a line-up shows otherwise."""
        self._pitch = table.pitch
        self._background = Background(table.cloth)
        self._pose_tracker = PoseTracker(table.pitch, table.camera, table.cloth)
        plan = Plan(table.camera, self._background.sheet)
        self._pieces = PieceTracker(table, self._background, plan, home_end)
        self._last_t: float | None = None
        self._blind: Blindness | None = None
        self._facing_checked = False
        self._start_afresh()

    @property
    def camera(self) -> Camera:
        """The camera as it stands now, which after a knock is not as it was calibrated."""
        return self._pose_tracker.camera

    @property
    def clarity(self) -> float:
        """The mean merit of the pieces as they were last found, or 0 if there are none."""
        return fmean([track.motion.last.merit for track in self._pieces.tracks.all] or [0.0])

    @property
    def detections(self) -> list[Detection]:
        """The detections of the latest frame, for drawing."""
        return self._pieces.tracks.detections

    def see(self, frame: Frame) -> Sighting:
        if frame.size_px != self.camera.size_px:
            raise InputError(
                "The picture is {} by {} pixels, but the table was calibrated at {} by {}. Calibrate from "
                "a picture taken the same way as the recording.".format(*frame.size_px, *self.camera.size_px)
            )
        if frame.after_break:
            self._start_afresh()
        if not self._repeats.is_repeat(frame):
            self._blind = self._follow(frame)
        blind = self._blind
        late = self._last_t is not None and frame.t - self._last_t > _LONGEST_GAP_S
        if frame.after_break or (late and not blind):
            blind = Blindness.FRAMES_LOST
        self._last_t = frame.t
        return self._pieces.sighting(frame.t, blind)

    def _start_afresh(self) -> None:
        """Forget the pieces, but not where the camera was, nor which ends the teams defend."""
        self._pose_tracker.forget()
        self._repeats = RepeatDetector()
        self._blind = None
        self._colour_shift_px: tuple[float, float] | None = None
        # Enough to say why the lines are lost, should they be from the first frame.
        plan = Plan(self._pose_tracker.reference, self._background.sheet)
        self._meter = LightMeter(plan, self._background)
        self._pieces.start_afresh(plan)

    def _follow(self, frame: Frame) -> Blindness | None:
        if self._pose_tracker.is_steady(frame.t):
            view, tracks = self._meter.view(frame, self._pose_tracker.pose), self._pieces.tracks
            if tracks.check_for_changes(view) <= _MOST_IN_PLAY and tracks.witnesses >= _WITNESSES:
                return self._follow_pieces(view)
        alignment = self._pose_tracker.check(frame)
        if alignment is Alignment.LOST:
            return self._why_lost(frame)
        if self._colour_shift_px is None:
            self._check_facing(frame)
            self._colour_shift_px = colour_shift_px(frame, self.camera, self._pitch)
            self._aim(self._colour_shift_px)
        elif alignment is Alignment.CORRECTED:
            self._aim(self._colour_shift_px)
        view = self._meter.view(frame, self._pose_tracker.pose)
        if self._pieces.tracks.check_for_changes(view) > _SUDDEN_PIECES:
            view = self._meter.meter(frame, self._pose_tracker.pose)
            self._pieces.tracks.check_for_changes(view)
        return self._follow_pieces(view)

    def _follow_pieces(self, view: View) -> Blindness | None:
        if view.light < _DARK:
            return Blindness.DARK
        self._pieces.follow(view)
        return None

    def _check_facing(self, frame: Frame) -> None:
        """Refuses a mirrored picture. The lines fit it too, and every goal would go to the wrong team."""
        way = None if self._facing_checked else facing(frame, self.camera, self._background.picture)
        if way and way.mirrored:
            raise InputError(
                "The picture is a mirror image of the one that the table was calibrated from. Turn off "
                "mirroring in the camera's settings, or calibrate again from this camera."
            )
        self._facing_checked = True

    def _why_lost(self, frame: Frame) -> Blindness:
        view = self._meter.meter(frame)
        if view.light < _DARK:
            return Blindness.DARK
        covered = featureless(frame) or view.tint > _LAMP_TINT or self._pieces.covered_share(view) > _COVERED
        return Blindness.COVERED if covered else Blindness.CAMERA_MOVED

    def _aim(self, shift_px: tuple[float, float]) -> None:
        """Point everything that samples frames through the camera as it now stands."""
        plan = Plan(self._pose_tracker.reference, self._background.sheet, shift_px)
        self._meter = LightMeter(plan, self._background)
        self._pieces.look_from(plan)
