"""Which track takes a detection, when more than one could."""

from dataclasses import dataclass

from referee.table.geometry import Point
from referee.table.pieces import Outline, Team
from referee.vision.detection.detection import Detection
from referee.vision.tracking.association import associate
from referee.vision.tracking.track import Track
from tests.scenery import CAMERA
from tests.staging.script import piece

NOW_T = 5.0


@dataclass(frozen=True)
class Kit:
    team: Team
    ball = False
    height_mm = 6.0
    outline = Outline.circle(20)


def seen(team, x, merit=0.8, t=NOW_T):
    return Detection(t, KITS[team], Point(x, 0), 0.5, merit, apart=True)


KITS = {team: Kit(team) for team in Team}


def missing(name, x, for_s, vacant=False):
    """Since a hand came to it."""
    track = Track(piece(name), seen(piece(name).team, x, t=NOW_T - for_s), CAMERA)
    track.missed(NOW_T, vacant=vacant)
    track.disturbed = True
    return track


def takers(tracks, detections):
    return [track.piece.name for track in associate(tracks, detections, [])]


def test_a_figure_that_has_just_set_off_keeps_its_name_though_blur_favours_the_other_kit():
    tracks = [missing("a4", 0, for_s=0.03), missing("h9", 120, for_s=2)]
    assert takers(tracks, [seen(Team.AWAY, 15, merit=0.4), seen(Team.HOME, 15, merit=0.55)]) == ["a4"]


def test_and_if_it_fits_only_the_other_kit_no_covered_opponent_takes_it():
    covered, blurred = missing("h9", 70, for_s=2), [seen(Team.HOME, 10)]
    assert takers([missing("a4", 0, for_s=0.03), covered], blurred) == []
    assert takers([covered], blurred) == ["h9"]


def test_a_figure_whose_place_is_bare_comes_before_a_nearer_team_mate_that_is_only_covered():
    tracks = [missing("h8", 136, for_s=0.7, vacant=True), missing("h7", 82, for_s=0.5)]
    assert takers(tracks, [seen(Team.HOME, 0)]) == ["h8"]
