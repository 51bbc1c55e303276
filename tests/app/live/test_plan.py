"""Ghosts and measurements."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from referee.app.live.board import Ghost, Ghosts, measure
from referee.rules import Input, InputKind, begin, default_rules, prompt, rule_set, step
from referee.table.geometry import Point, Side
from referee.table.markings import Game
from referee.table.pieces import BALL, Piece, Team
from tests.scenery import BLUE_TWO, RED_NINE, plain_pitch, still

NAMES = {Team.HOME: "red", Team.AWAY: "blue"}
BLUE_THREE, BLUE_KEEPER = Piece("a3", Team.AWAY), Piece("ak", Team.AWAY, keeper=True)
SPOT = Point(0.0, 0.0)


def opening(start, game=Game.FOOTBALL):
    return begin(rule_set(default_rules(game)), plain_pitch(game), start)


def laid_out(places):
    return {piece: still(*at).position for piece, at in places.items()}


def with_ball_at(ghosts, state, x_mm):
    state = replace(state, layout=laid_out({BALL: (x_mm, 0.0)}))
    return ghosts.follow(state, prompt(state, NAMES))


@pytest.mark.parametrize("half_time", [False, True])
def test_a_ghost_confirms_when_its_piece_arrives(half_time):
    ghosts, state = Ghosts(), opening("kick_off:home")
    if half_time:
        state, _ = step(state, Input(1.0, InputKind.END_PERIOD))
    shown = [with_ball_at(ghosts, state, x_mm) for x_mm in (200.0, 20.0, 3.0, 20.0)]
    assert shown == [(Ghost(BALL, SPOT, there),) for there in (False, False, True, False)]


@pytest.mark.parametrize("change", ["paused", "blind"])
def test_a_ghost_is_not_confirmed_by_a_pause_or_a_lost_view(change):
    ghosts, state = Ghosts(), opening("kick_off:home")
    assert with_ball_at(ghosts, state, 20.0) == (Ghost(BALL, SPOT, False),)
    assert with_ball_at(ghosts, replace(state, **{change: True}), 20.0) == ()


def measured(places, start="play:home", game=Game.FOOTBALL):
    state = replace(opening(start, game), home_attacks=Side.PLUS)
    return measure(SimpleNamespace(state=state, layout=laid_out(places)))


def test_gaps_are_from_edge_to_edge():
    gaps = measured({BALL: (10, 10), RED_NINE: (40, 50), BLUE_TWO: (-112, 10)}).gaps_mm
    assert {piece: gap.value for piece, gap in gaps.items()} == pytest.approx({RED_NINE: 28, BLUE_TWO: 100})


@pytest.mark.parametrize(
    ("places", "line_mm"),
    [
        pytest.param({BLUE_TWO: (450, 0), BLUE_THREE: (400, 90)}, 461, id="an unseen keeper is on its line"),
        pytest.param(
            {BLUE_TWO: (450, 0), BLUE_THREE: (400, 90), BLUE_KEEPER: (420, -90)}, 431, id="keeper out"
        ),
        pytest.param({BLUE_TWO: (450, 0), BLUE_THREE: (680, 0)}, 461, id="a figure off the pitch"),
        pytest.param({BLUE_TWO: (100, 0)}, 301.5, id="the shooting line"),
        pytest.param({BLUE_TWO: (450, 0), BALL: (500, 50)}, 511, id="the ball"),
    ],
)
def test_the_offside_line(places, line_mm):
    assert measured({BALL: (0, 0)} | places).offside_x_mm == pytest.approx(line_mm)


def test_the_offside_line_is_for_the_side_to_play():
    found = measured({BALL: (0, 0), RED_NINE: (-450, 0), BLUE_TWO: (500, 0)}, "play:away")
    assert (found.attackers, found.towards, found.offside_x_mm) == (Team.AWAY, Side.MINUS, -461)


def test_in_rugby_the_line_is_through_the_ball():
    assert measured({BALL: (-100, 0), BLUE_TWO: (450, 0)}, game=Game.RUGBY).offside_x_mm == -89


def test_with_no_ball_there_is_nothing_to_measure():
    found = measured({RED_NINE: (0, 0)})
    assert (found.gaps_mm, found.offside_x_mm) == ({}, None)
