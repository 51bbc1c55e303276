import pytest

from referee.output.stats import ShotOutcome, statistics
from tests.output.recorded import counts, figures, history_of, rugby

_FLICKS = ("flicks", "plays", "blocks", "touches")


def incidents(match):
    return {name: values for name, values in counts(match).items() if name not in _FLICKS}


def passed(to=(-90, 100), **details):
    return rugby(**details).say_passing().flick("h9", "ball", ball=to)


def test_a_pass_is_completed_when_it_is_gathered():
    assert incidents(passed()) == {"passes": (1, 0)}
    caught = passed().flick("h10", "ball", ball=(-60, 100), h10=(-95, 100))
    assert incidents(caught) == {"passes": (1, 0), "passes_completed": (1, 0), "gathers": (1, 0)}


def test_the_ways_that_a_pass_fails():
    assert incidents(passed((40, 100))) == {"passes": (1, 0), "forward_passes": (1, 0), "scrums": (0, 1)}
    knocked_on = passed().flick("h10", "ball", ball=(0, 100), h10=(-95, 100))
    assert incidents(knocked_on) == {"passes": (1, 0), "knock_ons": (1, 0), "scrums": (0, 1)}
    dropped = passed().flick("h10", nearest_mm=9, h10=(-80, 130))
    assert incidents(dropped) == {"passes": (1, 0), "misses": (1, 0)}


def test_a_pass_that_was_only_perhaps_forward_is_not_counted_as_forward():
    match = passed((-0.5, 100))
    assert (match.last.reason, incidents(match)) == ("forward_pass", {"passes": (1, 0)})


def test_a_run_is_no_pass_and_the_tackle_is_the_defenders():
    run = rugby().flick("h9", "ball", ball=(40, 20), h9=(0, 0))
    assert incidents(run.flick("h9", "ball", "ball>a4", ball=(80, 40))) == {"tackles": (0, 1)}


def test_a_tackle_that_does_not_win_the_ball_is_still_the_defenders():
    match = rugby(rules="rugby-league", options=["six-tackles"])
    match.flick("h9", "ball", "ball>a4", ball=(80, 40), h9=(50, 30))
    assert (match.last.kind, incidents(match)) == ("play_the_ball", {"tackles": (0, 1)})


def test_a_loose_ball_is_in_play_but_nobodys():
    match = rugby().tick(0).say("kicking", "home").flick("h9", "ball", ball=(300, 200)).tick(20)
    assert incidents(match) == {"kicks_for_ground": (1, 0)}
    assert figures(match)["possession_time"] == pytest.approx((2.4, 0), abs=0.1)
    assert statistics(history_of(match)).in_play_s == pytest.approx(22.4, abs=0.1)
    assert figures(match)["territory"][0] > 95


@pytest.mark.parametrize(("rules", "restart"), [("rugby-union", "line_outs"), ("rugby-league", "scrums")])
def test_touch_gives_each_code_its_own_restart(rules, restart):
    assert incidents(rugby(rules=rules).flick("h9", "ball", ball=(50, 430))) == {restart: (0, 1)}


def converted_try():
    match = rugby("loose:home", ball=(540, 0), h9=(480, 0)).flick("h9", "ball", ball=(560, 0), h9=(530, 0))
    return match.place(ball=(250, 0)).strike("ball").at_posts(20, 30).settle(ball=(580, 30), flew=True)


def test_a_try_that_is_disallowed_afterwards_takes_its_conversion_with_it():
    match = converted_try().tick(5).say("play_on", call=1)
    assert (incidents(match), statistics(history_of(match)).shots) == ({}, ())


def test_a_try_and_its_conversion():
    match = converted_try()
    assert incidents(match) == dict.fromkeys(
        ("tries", "conversions", "kicks_at_goal", "kicks_scored"), (1, 0)
    )
    [kick] = statistics(history_of(match)).shots
    assert (kick.start, kick.end, kick.outcome) == ((250, 0), (495, 25), ShotOutcome.SCORED)
    assert history_of(match).call(kick.call).call.kind == "conversion"


def test_a_kick_that_falls_short_is_drawn_to_where_it_stopped_and_can_be_overruled():
    match = rugby("conversion:home", ball=(250, 0)).flick("ball", ball=(420, 30))
    [kick] = statistics(history_of(match)).shots
    assert (kick.end, kick.outcome, incidents(match)) == (
        (420, 30),
        ShotOutcome.MISSED,
        {"kicks_at_goal": (1, 0)},
    )
    assert incidents(match.say("other_team"))["kicks_scored"] == (1, 0)


def test_a_ball_that_rolls_as_it_is_set_down_has_not_been_kicked():
    assert counts(rugby("conversion:home", ball=(250, 0)).flick("ball", ball=(253, 5))) == {}


def test_a_penalty_is_kicked_at_goal_or_for_ground():
    def penalty():
        return rugby(ball=(250, 0)).say("award", "home", award="penalty").strike("ball")

    wide = penalty().at_posts(-30, 30).settle(ball=(560, 100), flew=True)
    assert (figures(wide)["kicks_at_goal"], figures(wide)["kicks_for_ground"]) == ((1, 0), (0, 0))
    to_touch = penalty().roll((400, 430)).settle()
    assert (figures(to_touch)["kicks_at_goal"], figures(to_touch)["kicks_for_ground"]) == ((0, 0), (1, 0))


def test_a_kick_off_is_no_kick_for_ground():
    match = rugby("kick_off:home").flick("ball", ball=(200, 40), flew=True)
    assert (match.last.reason, incidents(match)) == ("kicked", {})


def test_with_the_ball_lifted_off_territory_goes_by_its_carrier():
    match = rugby("loose:home", options=["carrying"], ball=(-100, 0), h9=(-150, 0))
    match.flick("h9", "ball", ball=(-80, 0), h9=(-110, 0)).flick("h9", h9=(120, 200)).tick(100)
    assert figures(match)["territory"][0] > 95
    assert incidents(match) == {"gathers": (1, 0)}


def test_a_line_out_is_awarded_once_however_often_it_is_thrown_and_may_be_won_by_either_side():
    match = rugby().flick("h9", "ball", ball=(50, 430)).place(h9=(20, 300), a4=(80, 300), ball=(50, 399))
    match.flick("ball", ball=(50, 200)).place(ball=(50, 399)).flick("ball", "ball>h9", ball=(40, 270))
    assert [call.kind for call in match.made] == ["line_out", "line_out", "loose_ball"]
    assert incidents(match) == {"line_outs": (0, 1), "line_outs_won": (1, 0)}
