import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from referee.events import Placed, ViewBack, ViewLost
from referee.output.stats.keyframes import PLACING_S, keyframes
from referee.rules import Reopened
from referee.table.blindness import Blindness
from referee.table.pieces import BALL, Outline
from tests.output.recorded import football, history_of, rugby, simulated


def tracks(match, name):
    return [track for track in keyframes(history_of(match)) if track.piece.name == name]


def place(match, name, t):
    """None while it is not shown."""
    for keys in (np.array(track.keys) for track in tracks(match, name)):
        if keys[0, 0] <= t <= keys[-1, 0]:
            return tuple(round(np.interp(t, keys[:, 0], keys[:, axis])) for axis in (1, 2))
    return None


def test_the_ball_waits_for_the_touch_and_then_slows_to_rest():
    match = football().tick(0).strike("h9").move(h9=(-20, 0)).touch("ball", after_s=0.1)
    match.settle(ball=(90, 0)).tick(5)
    assert [place(match, "h9", t) for t in (0, 2, 2.05, 2.1)] == [(-30, 0), (-30, 0), (-25, 0), (-20, 0)]
    assert [place(match, "ball", t)[0] for t in (0, 2.1, 2.2, 2.3, 2.4, 7)] == [0, 0, 50, 80, 90, 90]


def test_the_ball_goes_by_way_of_its_deflections_and_crossings():
    match = football().strike("h9").touch("ball").move(ball=(90, 35)).touch("ball>a4", after_s=0.2)
    match.roll((60, 411)).settle(ball=(55, 450))
    assert [place(match, "ball", t) for t in (2.25, 2.35, 2.65)] == [(90, 35), (60, 411), (55, 450)]


def test_a_piece_that_only_seems_to_stir_costs_two_keys():
    match = football()
    for n in range(5):
        match.flick("h9", "ball", ball=(10 * n, 0), a5=(150 + n % 2 * 0.6, -100))
    assert [len(track.keys) for track in tracks(match, "a5")] == [2]


@pytest.mark.parametrize("flick_never_settled", [False, True])
def test_a_placed_piece_stands_still_and_then_moves_quickly(flick_never_settled):
    match = football().strike("h7")
    (match if flick_never_settled else match.settle()).tick(10).place(h7=(300, 300))
    assert (place(match, "h7", match.t - PLACING_S), place(match, "h7", match.t)) == ((-60, 100), (300, 300))


def test_a_piece_is_not_shown_while_it_is_off_the_table():
    match = football().flick("h9", "ball", ball=(30, 0), h7=None).tick(5).place(h7=(300, 300)).tick(5)
    assert [place(match, "h7", t) for t in (2.1, 5, 10)] == [(-60, 100), None, (300, 300)]


def test_nothing_glides_across_an_unseen_stretch():
    match = football().flick("h9", "ball", ball=(30, 0))
    match.send(ViewLost(match.wait(1), Blindness.COVERED)).place(ball=(100, 100)).move(ball=(400, 0))
    match.send(ViewBack(match.wait(10), match.layout, True)).tick(2)
    assert [place(match, "ball", t) for t in (3.3, 3.4, 14.3, 14.4)] == [(30, 0), None, None, (400, 0)]


def test_a_name_in_a_new_recording_is_another_figure():
    match = football().flick("h9", "ball", ball=(30, 0))
    match.send(Reopened(match.t)).move(h7=(400, -300)).flick("h9", "ball", ball=(60, 0))
    assert [{key[1:3] for key in track.keys} for track in tracks(match, "h7")] == [
        {(-60, 100)},
        {(400, -300)},
    ]


def test_an_oval_ball_turns_the_short_way():
    match = rugby()
    for x, heading_rad in ((0, 3.0), (100, 0.1)):
        ball = replace(match.move(ball=(x, 0)).layout[BALL], outline=Outline(26, 16), heading_rad=heading_rad)
        match.send(Placed(match.wait(1), BALL, {BALL: ball}))
    [track] = tracks(match, "ball")
    assert (track.keys[0].heading_rad, track.keys[-1].heading_rad) == pytest.approx((3.0, math.pi + 0.1))


@pytest.mark.parametrize("seed", range(3))
def test_in_an_unruly_match_time_runs_forwards_and_no_piece_is_in_two_places(seed):
    shown_until = {}
    for track in keyframes(history_of(simulated(seed, 40))):
        assert all(one.t < other.t for one, other in pairwise(track.keys))
        assert track.keys[0].t >= shown_until.get(track.piece, 0)
        shown_until[track.piece] = track.keys[-1].t
    assert BALL in shown_until
