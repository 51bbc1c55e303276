"""An event that is lost or invented, with no doubt raised about it, brings no false whistle."""

import pytest

from referee.rules import Score
from tests.rules.notation import Match, football, rugby


def bent_by(defender: tuple[float, float], game=football) -> Match:
    """The ball is sent straight up the pitch, and stops well to one side."""
    match = game(a4=defender).strike("h9").touch("ball")
    return match.settle(ball=(90, -60), h9=(0, 0))


@pytest.mark.parametrize(("game", "rule"), [(football, "F13"), (rugby, "R7")])
def test_f14_r24_a_ball_that_turned_at_a_defender_may_be_theirs(game, rule):
    match = bent_by((80, 10), game).flick("a5", "ball", ball=(60, -50), a5=(95, -65))
    assert match.calls == []
    assert match.flick("a5", "ball", ball=(30, -50), a5=(55, -50)).standing == [f"{rule} play_on away"]


def test_f19_the_block_was_illegal_after_all_if_they_put_it_back():
    match = bent_by((80, 10)).flick("a5", "ball", ball=(60, -50)).place(ball=(90, -60), a5=(150, -100))
    assert match.flick("h9", "ball", ball=(100, -90)).standing == ["F19 back home"]


def test_f19_with_no_defender_in_its_way_it_is_whistled_at_once():
    assert bent_by((80, 200)).flick("a5", "ball").calls == ["F19 back home"]


def test_f18_a_block_is_not_extra_after_an_unseen_play_or_a_figure_that_was_only_brushed():
    def played() -> Match:
        return football().flick("h9", "ball", ball=(0, -40))

    assert played().flick("a4", a4=(200, 0)).move(ball=(0, -90)).flick("a5", a5=(90, 90)).calls == []
    assert played().flick("a4", a4=(103, 50)).flick("a5", a5=(90, 90)).calls == []
    assert played().flick("a4", a4=(200, 0)).flick("a5", a5=(90, 90)).calls == ["F18 back home"]


@pytest.mark.parametrize(
    ("stops_at", "call", "score"),
    [
        ((630, 20), "F21 goal home?", 1),
        ((640, 150), "F27 goal_kick away?", 0),
        ((500, 440), "F24 throw_in away?", 0),
    ],
)
def test_f21_f24_f27_a_ball_that_stops_off_the_pitch_went_out(stops_at, call, score):
    match = football(ball=(450, 0), h9=(420, 0)).strike("h9").touch("ball").settle(ball=stops_at)
    assert (match.calls, match.state.score) == ([call], Score(score, 0))


def test_r8_the_side_that_goes_for_a_drop_out_that_was_not_seen_is_gathering():
    match = (
        rugby()
        .say("award", "home", award="drop_out")
        .place(ball=(-280, 0), h9=(-310, 0))
        .forget()
        .move(ball=(20, 0))
    )
    assert match.flick("a4", "ball", ball=(50, 0), a4=(10, 0)).calls == ["R7 possession away"]
