import math
import random
from itertools import groupby

import numpy as np
import pytest

from benchmarks.accuracy.model_tracker import Glimpse, ModelTrack
from referee.table.geometry import Point
from referee.table.sighting import CLEAR, Motion, Occlusion
from tests.scenery import BASE

FPS = 50
COVERED = Occlusion(np.ones((41, 41), bool), Point(-160, 160), 8.0)
IN_VIEW = Glimpse(0.0, Point(0, 0), 0.0, 0.0, False, 0.0, False, CLEAR)


def follow(*frames):
    """Each frame is its differences from a piece in plain view on the centre spot."""
    track = ModelTrack(BASE, random.Random(1))
    return [track.follow(IN_VIEW._replace(t=n / FPS, **frame)) for n, frame in enumerate(frames)]


def at(x_mm, **more):
    return {"at": Point(x_mm, 0), **more}


def test_a_tiny_move_is_no_news():
    first, *rest = follow({}, {}, at(0.6), at(0.6))
    assert all(seen is first for seen in rest)


def test_a_stop_is_reported_late_and_dated_back():
    reports = follow({}, at(10), at(20), *[at(25)] * 6)
    assert [motion for motion, _ in groupby(seen.motion for seen in reports)] == ["still", "moving", "still"]
    assert (reports[6].motion, reports[7].motion, reports[7].since_t) == ("moving", "still", 3 / FPS)


def test_noise_grows_with_speed_and_is_what_it_claims():
    reports = follow({}, *(at(20 * n, speed_mm_s=1000) for n in range(1, 400)))[1:]
    assert reports[0].position.sigma_mm == pytest.approx(1.4)
    assert np.std([seen.position.at.y for seen in reports]) == pytest.approx(1.4, rel=0.1)


def test_a_hidden_piece_keeps_its_place_until_that_shows_bare():
    covered = {"hidden_share": 0.6, "occlusion": COVERED}
    _, before, hidden, moved, bare, found = follow(
        {}, {}, covered, at(50, **covered), at(50, hidden_share=1), at(50)
    )
    assert (hidden.motion, hidden.position, hidden.since_t) == (Motion.HIDDEN, before.position, 1 / FPS)
    assert moved is hidden
    assert (hidden.vacated, bare.vacated, bare.position) == (False, True, before.position)
    assert math.dist(found.position.at, (50, 0)) < 3


def test_a_piece_is_unknown_until_seen_and_unmoved_by_being_hidden():
    unknown, before, _, after = follow({"hidden_share": 1}, {}, {"hidden_share": 1}, {})
    assert (unknown, after) == (None, before)


def test_a_fallen_figure_is_roughly_placed_and_a_finger_is_news():
    _, fallen, touched = follow({}, at(5, fallen=True), at(7, fallen=True, touched=True))
    assert (fallen.motion, fallen.position.sigma_mm, fallen.touched) == (Motion.FALLEN, 6, False)
    assert (touched.position, touched.touched) == (fallen.position, True)
