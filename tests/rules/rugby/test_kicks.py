"""R38, R40-R53, R55-R57, R62. Home's 25 ends at x = -270, and a ball at y = 430 is in touch."""

import pytest

from referee.rules import Reason, Score
from referee.table.geometry import Measured
from tests.rules.notation import Match, rugby
from tests.rules.rugby.incidents import drop_kick, given, scored

HIGH = Measured(30, 5)
LEAGUE = "rugby-league"


def kick(from_x: float, *touches: str, to=(100, 430), say="kicking", rules="rugby-union", **flight) -> Match:
    match = rugby(rules=rules, ball=(from_x, 0), h9=(from_x - 30, 0))
    return (match.say(say, "home") if say else match).flick("h9", "ball", *touches, ball=to, **flight)


def drop_out(to, **flight) -> Match:
    return given("drop_out", (-270, 0)).move(ball=(-290, 40)).flick("h9", "ball", ball=to, **flight)


def test_r38_after_a_declared_kick_the_opponents_gather_first():
    assert kick(-300, to=(200, 0), flew=True).words == "Kicked. Blue to gather."
    assert kick(0, to=(200, 0)).calls == ["R37 loose_ball away"]
    assert kick(0, to=(200, 0), say=None).calls == []


def test_r38_a_ball_lofted_from_the_25_is_a_kick_even_if_nobody_said_so():
    assert kick(-300, to=(200, 0), say=None, flew=True).calls == ["R37 loose_ball away"]


@pytest.mark.parametrize("say", ["kicking", None])
def test_r40_the_wedge_is_not_for_ground_outside_the_25(say):
    assert kick(-262, to=(200, 0), say=say, flew=True).calls == ["R37 loose_ball away"]
    match = kick(-256, to=(200, 0), say=say, flew=True)
    assert (match.calls, match.phase, match.places) == (
        ["R40 back home"],
        "Holding home",
        {"ball": (-256, 0)},
    )


def test_r40_it_serves_anywhere_for_a_drop_kick_or_a_mark():
    assert kick(0, to=(200, 0), say="drop_kick", flew=True).calls == ["R44 kick_missed away"]
    assert given("mark").flick("h9", "ball", ball=(200, 0), flew=True).calls == ["R37 loose_ball away"]


def test_r41_whether_the_wedge_fitted_is_asked_only_on_appeal():
    def appealed() -> Match:
        return kick(-300, to=(200, 0)).say("appeal", "away", rule="R41")

    assert appealed().calls == ["R37 loose_ball away", "R41 play_on away?"]
    assert (appealed().say("yes").phase, appealed().say("yes").places) == (
        "Holding home",
        {"ball": (-300, 0)},
    )
    assert appealed().say("no").phase == "Loose away"
    assert kick(0, to=(200, 0)).say("appeal", "away", rule="R41").last.reason is Reason.NOT_ALLOWED


@pytest.mark.parametrize("restart", ["mark", "drop_out"])
def test_r41_everything_may_be_rearranged_at_marks_and_drop_outs(restart):
    match = given(restart, (-270, 0), level="strict")
    match.place(h9=(-300, 0), h10=(-400, 0), a4=(0, 0), a5=(0, 90))
    assert match.prompt.startswith("Red: rearrange and set the wedge")
    assert match.flick("h9", "ball", ball=(100, 0), flew=True).calls == ["R37 loose_ball away"]


def test_r42_a_side_may_drop_for_goal_as_often_as_it_has_the_ball():
    match = drop_kick().at_posts(20, 40).settle(ball=(560, 0))
    assert (match.words, match.phase) == ("Between the posts. Drop goal to red.", "kick_off away")
    match.say("has_ball", "home").move(ball=(250, 0)).say("drop_kick", "home")
    assert match.strike("h9").touch("ball").at_posts(20, 40).state.score == Score(6, 0)


def test_r42_it_must_be_called_as_a_drop_kick():
    assert rugby().say("kicking", "home").strike("h9").touch("ball").at_posts(20, 40).state.score == Score()


@pytest.mark.parametrize(("restart", "calls"), [("mark", ["R44 drop_goal home"]), ("drop_out", [])])
def test_r42_a_goal_can_be_dropped_from_a_mark_but_not_from_a_drop_out(restart, calls):
    match = given(restart).say("drop_kick", "home")
    assert match.strike("h9").touch("ball").at_posts(20, 40).calls == calls


def test_r43_the_kicker_is_not_for_open_play():
    assert rugby().flick("ball", ball=(300, 0), flew=True).calls == ["R43 back home"]
    assert rugby().flick("ball", ball=(30, 0)).calls == []


def test_r43_a_conversion_is_taken_straight_back_at_any_distance():
    assert scored().places == {"ball": (270, 100)}
    assert scored().place(ball=(100, 0)).places == {"ball": (100, 100)}
    for y, advice in ((100, []), (0, ["R43 advice home"])):
        match = scored(level="strict").forget().place(ball=(100, y)).strike("ball").at_posts(20, 40)
        assert match.calls == [*advice, "R44 conversion home"]


def test_r43_a_penalty_from_the_wrong_place_still_counts():
    for level, advice in (("strict", ["R43 advice home"]), ("standard", [])):
        match = given("penalty", level=level).move(ball=(100, 0)).strike("ball").at_posts(20, 40)
        assert match.calls == [*advice, "R44 penalty_goal home"]


@pytest.mark.parametrize("kicker", ["h9", "a4"])
def test_r43_r44_the_kicker_may_be_taken_for_a_figure_of_either_side(kicker):
    assert given("penalty").strike(kicker).touch("ball").at_posts(20, 40).calls == ["R44 penalty_goal home"]
    match = scored().place(ball=(250, 100)).strike(kicker).touch("ball").at_posts(20, 40)
    assert match.state.score == Score(7, 0)


def test_r31_r43_a_penalty_given_in_in_goal_is_taken_five_yards_out():
    match = rugby(ball=(450, 100), h9=(420, 100), h10=(550, 0)).flick("h9", "ball", ball=(530, 100))
    assert (match.flick("h10").calls[1:], match.places) == (["R31 penalty away"], {"ball": (450, 0)})


@pytest.mark.parametrize("above_mm", [-6, 6])
def test_r44_a_live_kick_at_an_uncertain_height_is_asked_about_once(above_mm):
    def kicked() -> Match:
        return drop_kick().at_posts(20, above_mm).settle(ball=(560, 0))

    assert (len(kicked().calls), kicked().words[:18]) == (1, "Between the posts?")
    yes, no = kicked().say("yes"), kicked().say("no")
    assert (yes.state.score, yes.phase) == (Score(3, 0), "kick_off away")
    assert (no.state.score, no.phase, no.standing) == (Score(), "Loose away", ["R44 kick_missed away"])


@pytest.mark.parametrize(
    ("above_mm", "asked", "yes", "no"), [(6, "Between", 2, 0), (-6, "Under the bar?", 0, 2)]
)
def test_r44_so_is_a_conversion(above_mm, asked, yes, no):
    for answer, points in (("yes", yes), ("no", no)):
        match = rugby("conversion:home", ball=(250, 0)).strike("ball").at_posts(20, above_mm)
        assert match.words.startswith(asked)
        assert (match.say(answer).state.score, match.phase) == (Score(points, 0), "kick_off away")


def test_r45_a_figure_that_stops_a_wedge_kick_may_claim_a_mark():
    match = kick(-300, "ball>a4", to=(100, -18)).say("mark", "away")
    assert (match.words, match.last.at) == ("Caught. Kick from the mark to blue.", (100, -18))
    penalty = given("penalty").flick("ball", "a4", ball=(100, 10))
    assert penalty.say("mark", "away").phase == "mark away"


def test_r45_not_from_afar_untouched_off_a_plain_flick_or_in_league():
    for match in (
        kick(-300, "ball>a4", to=(100, -24)),
        kick(-300, to=(100, 10)),
        kick(0, "ball>a4", to=(100, 10)),
        kick(-300, "ball>a4", to=(100, 10), rules=LEAGUE),
    ):
        assert match.say("mark", "away").words == "That does not apply now."


def test_r46_a_drop_out_must_cross_the_25():
    assert drop_out((-256, 40)).calls == ["R37 loose_ball away"]
    match = drop_out((-262, 40))
    assert (match.calls, match.last.at) == (["R46 scrum away"], (-290, 40))
    assert match.say("retake").phase == "drop_out home"


def test_r46_kicking_it_again_is_the_retake():
    match = drop_out((-262, 40)).place(ball=(-290, 40)).flick("h9", "ball", ball=(0, 0))
    assert match.calls[1:] == ["R37 loose_ball away"]


def test_r47_a_kick_from_a_mark_must_pass_it():
    def kicked(to_x: float) -> Match:
        return given("mark", (50, 80)).move(ball=(0, 80)).flick("h9", "ball", ball=(to_x, 80))

    assert kicked(63).calls == ["R37 loose_ball away"]
    assert (kicked(57).calls, kicked(57).last.at) == (["R47 scrum away"], (50, 80))
    assert "retake" not in kicked(57).prompt


@pytest.mark.parametrize("rules", ["rugby-union", "rugby-sevens"])
def test_r48_from_the_25_ground_is_gained_with_no_question(rules):
    match = kick(-262, height=HIGH, rules=rules)
    assert (match.calls, match.places["ball"]) == (["R48 line_out away"], (100, 399))


def test_r49_a_plain_flick_counts_as_bouncing():
    match = kick(-256)
    assert (match.calls, match.last.at) == (["R49 line_out away"], (100, 399))


@pytest.mark.parametrize(("flight", "guess_x"), [({}, 100), ({"height": HIGH}, -200)])
def test_r49_r50_a_lofted_kick_from_outside_the_25_is_asked_about(flight, guess_x):
    match = kick(-200, say="drop_kick", **flight)
    assert (match.words, match.last.at.x) == ("Out without a bounce? Best guess: line-out to blue.", guess_x)
    assert kick(-200, say="drop_kick", **flight).say("yes").places["ball"] == (-200, 399)
    assert kick(-200, say="drop_kick", **flight).say("no").places["ball"] == (100, 399)


def test_r50_a_kick_that_should_not_have_been_lofted_gains_no_ground_by_it():
    assert kick(-200, height=HIGH).last.at == (-200, 399)


@pytest.mark.parametrize("from_x", [-300, 0])
def test_r51_off_an_opponent_it_is_the_kicking_sides_throw(from_x):
    assert kick(from_x, "ball>a4").calls == ["R51 line_out home"]
    assert kick(from_x, "ball>h10").phase == "line_out away"


def test_r52_a_drop_out_straight_into_touch():
    assert drop_out((0, 430)).calls == ["R52 line_out away?"]
    match = drop_out((0, 430)).say("yes")
    assert (match.phase, match.places["ball"]) == ("scrum away", (-270, 0))
    assert match.say("retake").phase == "drop_out home"
    assert drop_out((0, 430), height=HIGH).say("no").phase == "line_out away"


@pytest.mark.parametrize("kicked", [("ball",), ("h9", "ball")])
def test_r53_r55_a_penalty_into_touch_needs_no_bounce(kicked):
    union = given("penalty").flick(*kicked, ball=(300, 430))
    assert (union.calls, union.last.at) == (["R53 line_out away"], (300, 399))
    league = given("penalty", rules=LEAGUE).flick(*kicked, ball=(300, 430))
    assert (league.calls, league.places) == (["R55 loose_ball home"], {"ball": (300, 309)})
    assert league.prompt == "Red: ball in its place, then gather"
    assert league.place(ball=(300, 309)).flick("h9", "ball", h9=(280, 300)).calls[1:] == [
        "R7 possession home"
    ]


def test_r55_not_once_the_penalty_has_been_run():
    match = (
        given("penalty", rules=LEAGUE).flick("h9", "ball", ball=(60, 0)).flick("h9", "ball", ball=(300, 430))
    )
    assert match.calls == ["R57 scrum away"]


@pytest.mark.parametrize("flight", [{}, {"height": HIGH}])
def test_r56_r57_in_league_even_a_kick_from_the_25_must_bounce(flight):
    assert kick(-300, rules=LEAGUE, **flight).words == "Out without a bounce? Best guess: scrum to blue."
    for answer, call, spot in (("yes", "R56 scrum away", (-300, 0)), ("no", "R57 scrum away", (100, 309))):
        match = kick(-300, rules=LEAGUE, **flight).say(answer)
        assert (match.standing, match.places["ball"]) == ([call], spot)


@pytest.mark.parametrize("say", ["kicking", "passing", None])
def test_r57_plain_kicks_passes_and_runs_are_a_scrum_against_the_last_touch(say):
    match = kick(0, say=say, rules=LEAGUE)
    assert (match.calls, match.last.at) == (["R57 scrum away"], (100, 309))
    assert match.say("other_team").phase == "scrum home"
    assert kick(0, "ball>a4", say=say, rules=LEAGUE).calls == ["R57 scrum home"]


def test_r57_too_close_to_the_line_to_call():
    assert kick(0, to=(100, 409.5), say=None, rules=LEAGUE).calls == ["R57 play_on home?"]
    assert kick(0, to=(100, 409.5), say=None, rules=LEAGUE).say("yes").phase == "scrum away"
    assert kick(0, to=(100, 410.5), say=None, rules=LEAGUE).say("no").phase == "Holding home"


@pytest.mark.parametrize(
    ("rules", "options", "points"),
    [
        ("rugby-union", [], [5, 2, 3, 3]),
        ("rugby-sevens", [], [5, 2, 3, 3]),
        ("rugby-union", ["1978-points"], [4, 2, 3, 3]),
        ("rugby-sevens", ["1978-points"], [4, 2, 3, 3]),
        (LEAGUE, [], [4, 2, 2, 1]),
        (LEAGUE, ["1978-points"], [3, 2, 2, 1]),
    ],
)
def test_r62_try_conversion_penalty_and_drop_goal(rules, options, points):
    kicks = (
        rugby("conversion:home", rules, options).strike("ball"),
        given("penalty", rules=rules, options=options).strike("ball"),
        drop_kick(rules=rules, options=options),
    )
    matches = (scored(rules, options=options), *(each.at_posts(20, 40) for each in kicks))
    assert [match.state.score.home for match in matches] == points


@pytest.mark.parametrize(
    ("from_x", "options", "points"), [(95, ["nrl-points"], 2), (107, ["nrl-points"], 1), (95, [], 1)]
)
def test_r62_a_drop_goal_from_beyond_forty_metres(from_x, options, points):
    assert drop_kick(from_x, rules=LEAGUE, options=options).at_posts(20, 40).state.score.home == points
    assert (
        drop_kick(from_x, rules=LEAGUE, options=options).at_posts(20, -6).say("yes").state.score.home
        == points
    )
