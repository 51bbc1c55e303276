from dataclasses import replace

import numpy as np
import pytest

from referee.output.pictures.exhibit import BORROWED_S, BUDGET_BYTES, KEPT_S, RecentMoments
from referee.table.pieces import BALL
from referee.table.sighting import Sighting
from referee.video.frame import Frame
from tests.scenery import moment, still

LUMA, CHROMA = np.zeros((1080, 1920), np.uint8), np.zeros((540, 960), np.uint8)


def times_kept(seconds, ball_x):
    recent, blank = RecentMoments(), moment(0.0, {})
    for t in np.arange(50 * seconds + 1) / 50:
        sighting = Sighting(t, {BALL: still(ball_x(t), 0.0)})
        recent.add(replace(blank, frame=Frame(t, LUMA, CHROMA, CHROMA), sighting=sighting))
    return np.array([kept.frame.t for kept in recent])


def test_endless_movement_fits_the_budget_and_keeps_the_latest_frames():
    times = times_kept(120, lambda t: t)
    assert len(times) * 1.5 * LUMA.size <= BUDGET_BYTES
    assert times[-3:] == pytest.approx([119.96, 119.98, 120])
    assert 120 - times[1] <= KEPT_S + 0.1


def test_a_flick_is_kept_in_detail_while_the_table_stands_still():
    times = times_kept(8, lambda t: min(max(t, 5.0), 5.5))
    assert ((times >= 5) & (times <= 5.5)).sum() >= 5


def test_frames_that_are_kept_let_go_of_the_decoders_memory():
    recent, blank = RecentMoments(), moment(0.0, {})
    for t in np.arange(51) / 50:
        sighting = Sighting(t, {BALL: still(t, 0.0)})
        recent.add(replace(blank, frame=Frame(t, LUMA[:], CHROMA[:], CHROMA[:]), sighting=sighting))
    borrowed = [kept.frame.t for kept in recent if np.shares_memory(kept.frame.y, LUMA)]
    assert min(kept.frame.t for kept in recent) < 1 - BORROWED_S < min(borrowed)
