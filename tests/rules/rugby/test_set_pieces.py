"""R1, R3, R5-R6, R15, R18-R21, R58-R61: kick-offs, scrums and line-outs."""

import pytest

from referee.rules import Reason
from referee.table.geometry import Measured
from tests.rules.notation import Match, rugby
from tests.rules.rugby.incidents import (
    PACKS,
    ROWS,
    gather,
    given,
    line_out_set,
    passed,
    put_in,
    scored,
    scrum_set,
    throw,
)


def kicked_off(to=(200, 50), **more) -> Match:
    return rugby("kick_off:home", **more).flick("ball", ball=to)


def fielding(figures: int, **more) -> Match:
    side = {f"h{n}": (-300, 30 * n - 250) for n in range(1, figures + 1)}
    return kicked_off(**{"h9": None, "h10": None, **side, **more})


@pytest.mark.parametrize(
    ("rules", "figures"), [("rugby-union", 15), ("rugby-league", 13), ("rugby-sevens", 7)]
)
def test_r1_a_strict_referee_counts_the_figures(rules, figures):
    assert fielding(figures, rules=rules, level="strict").calls == ["R2 under_way home", "R5 loose_ball home"]
    assert fielding(figures + 1, rules=rules, level="strict").calls[0] == "R1 advice home"
    assert "R1 advice home" not in fielding(figures + 1, rules=rules).calls


def test_r1_r3_a_kicker_waiting_behind_the_posts_is_not_counted():
    assert "R1 advice home" not in fielding(7, rules="rugby-sevens", level="strict", h20=(-640, 0)).calls


def test_r3_the_posts_come_to_the_goal_line_for_a_kick_at_goal():
    assert scored().prompt == "Red: posts on the goal line, then the conversion"
    assert "posts on the goal line" in given("penalty").prompt
    assert "posts" not in given("drop_out").prompt


def test_r5_the_ball_goes_on_the_centre_spot_and_the_sides_alternate_by_half():
    match = rugby("kick_off:home", ball=(300, 0))
    assert (match.prompt, match.places) == ("Red: take the kick-off", {"ball": (0, 0)})
    assert kicked_off().say("end_period").calls[-1] == "R2 half_time away"


@pytest.mark.parametrize("kicker", ["h9", "a4"])
def test_r5_the_kicker_may_be_taken_for_a_figure_of_either_side(kicker):
    match = rugby("kick_off:home").flick(kicker, "ball", ball=(200, 50))
    assert match.calls == ["R2 under_way home", "R5 loose_ball home"]


def test_r5_a_kick_off_that_flies_from_the_wrong_place_still_counts():
    match = rugby("kick_off:home", ball=(-20, 90)).flick("h9", "ball", ball=(200, 50), flew=True)
    assert match.calls[-1] == "R5 loose_ball home"


def test_r6_a_kick_off_must_clear_the_ten_yard_line():
    assert kicked_off((104, 0)).calls[1:] == ["R5 loose_ball home"]
    match = kicked_off((98, 0))
    assert (match.words, match.places["ball"]) == ("Short by 3 mm. Scrum to blue.", (0, 0))
    assert match.prompt == "Blue: three a side at the scrummer, then the scrum, or a retake"


def test_r6_the_opponents_may_have_it_taken_again_by_word_or_by_letting_it_be():
    assert kicked_off((60, 0)).say("retake").phase == "kick_off home"
    assert kicked_off((60, 0)).move(ball=(0, 0)).flick("ball", ball=(200, 0)).calls[2:] == [
        "R5 loose_ball home"
    ]


@pytest.mark.parametrize("x", [100.6, 101.4])
def test_r6_asked_whether_it_was_short(x):
    assert kicked_off((x, 0)).say("yes").phase == "scrum away"
    assert kicked_off((x, 0)).say("no").phase == "Loose home"


@pytest.mark.parametrize(
    ("rules", "bounced"), [("rugby-union", "line_out away"), ("rugby-league", "scrum away")]
)
def test_r6_straight_out_is_the_same_choice(rules, bounced):
    def out() -> Match:
        return rugby("kick_off:home", rules).flick("ball", ball=(200, 430), height=Measured(30, 5))

    assert (out().words, out().last.at) == ("Out without a bounce? Best guess: scrum to blue.", (0, 0))
    assert out().say("yes").say("retake").phase == "kick_off home"
    assert (out().say("no").phase, out().say("no").last.at.x) == (bounced, 200)


def knocked_on() -> Match:
    return gather(rugby("loose:home"), "h9", 70)


def test_r15_the_opponents_may_take_the_ball_where_it_lies():
    assert knocked_on().prompt.endswith("the scrum, or advantage")
    match = knocked_on().say("advantage", "away")
    assert (match.words, match.phase, match.places) == ("Advantage. Blue to play.", "Holding away", {})


def test_r15_not_the_offenders_and_not_after_a_forward_pass():
    assert knocked_on().say("advantage", "home").phase == "scrum away"
    assert passed(10).say("advantage", "away").phase == "scrum away"


def test_r15_playing_on_takes_it_too():
    match = knocked_on().flick("a4", "ball", ball=(-60, 0))
    assert (match.calls, match.phase) == (["R14 scrum away"], "Holding away")


def test_r18_three_a_side_are_shown_to_their_places():
    match = given("scrum", (200, 100), **PACKS | {"a4": None, "a5": None, "h9": None, "h10": None})
    match.place(ball=(200, 100))
    assert set(match.places.values()) == {(x, y) for x in (160, 240) for y in (76, 100, 124)}
    assert match.places["h1"][0] == 160
    assert scrum_set().places == {}


def test_r18_a_strict_referee_points_out_a_short_front_row():
    assert put_in(scrum_set(level="strict"), (-90, 0)).calls == ["R20 possession home"]
    for level, advice in (("strict", ["R18 advice away"]), ("standard", [])):
        match = put_in(scrum_set(level=level).place(a3=(200, 200)), (-90, 0))
        assert match.calls == [*advice, "R20 possession home"]


def test_r11_r18_a_scrum_is_never_in_in_goal_or_on_the_touchline():
    match = rugby(ball=(-550, 390)).say_passing().flick("h9", "ball", ball=(-540, 300))
    assert (match.calls, match.places["ball"]) == (["R11 scrum away"], (-450, 355))


def test_r19_the_put_in_is_questioned_only_on_appeal():
    def appealed() -> Match:
        return put_in(scrum_set(), (-90, 0)).say("appeal", "away", rule="R19")

    assert appealed().calls == ["R20 possession home", "R19 play_on home?"]
    assert appealed().words.startswith("Bad put-in?")
    assert (appealed().say("yes").phase, appealed().say("no").phase) == ("scrum home", "Holding home")
    assert passed().say("appeal", "away", rule="R19").last.reason is Reason.NOT_ALLOWED


@pytest.mark.parametrize("rules", ["rugby-union", "rugby-league", "rugby-sevens"])
@pytest.mark.parametrize(("out_at", "team"), [((-70, 60), "home"), ((70, -60), "away"), ((45, -90), "away")])
def test_r20_the_side_on_which_the_ball_comes_out_has_it(rules, out_at, team):
    match = put_in(scrum_set(rules=rules), out_at)
    assert (match.calls, match.phase) == ([f"R20 possession {team}"], f"Holding {team}")


def test_r20_the_packs_are_known_though_no_hand_was_seen_to_set_them():
    assert put_in(given("scrum", **PACKS), (90, 0)).words == "Scrum won. Blue to play."


def test_r20_a_scrum_set_in_the_wrong_place_is_judged_where_it_is():
    match = given("scrum", (300, 200), h9=(200, 200)).place(**PACKS)
    assert put_in(match, (90, 0)).calls == ["R20 possession away"]


def test_r20_a_ball_rolled_to_the_spot_before_the_packs_form_is_not_in_play():
    match = given("scrum", ball=(200, 0)).flick("ball", ball=(50, 0))
    assert (match.calls, match.phase) == ([], "scrum home")


def test_r21_after_three_neutral_exits_the_other_side_puts_in():
    match = scrum_set()
    for _ in range(3):
        put_in(match, (5, 90))
    assert match.calls == ["R21 scrum home", "R21 scrum home", "R21 scrum away"]
    assert put_in(match, (-90, 0)).calls[3:] == ["R20 possession home"]


@pytest.mark.parametrize(
    ("x", "asked", "yes", "no"), [(-36, "Scrum won?", 0, 1), (-30, "Out of the end?", 1, 0)]
)
def test_r20_r21_between_two_exits(x, asked, yes, no):
    phases = ("Holding home", "scrum home")
    assert put_in(scrum_set(), (x, 90)).words.startswith(asked)
    assert put_in(scrum_set(), (x, 90)).say("yes").phase == phases[yes]
    assert put_in(scrum_set(), (x, 90)).say("no").phase == phases[no]


def test_r58_the_rows_stand_two_inches_apart():
    match = line_out_set()
    assert (match.prompt, match.places) == ("Red: two rows, two inches apart, then the line-out", {})
    assert match.place(a2=(17, 280)).places == {"a2": (34, 280)}


def test_r58_only_a_strict_referee_mentions_it():
    assert throw(line_out_set(level="strict"), "h1").calls == ["R60 loose_ball home"]
    assert throw(line_out_set(level="strict").place(a2=(17, 280)), "h1").calls[0] == "R58 advice away"
    assert throw(line_out_set().place(a2=(17, 280)), "h1").calls == ["R60 loose_ball home"]


def test_r59_a_throw_that_touches_nobody_is_asked_about():
    assert throw(line_out_set()).words == "Foul throw? Best guess: line-out to red."
    assert throw(line_out_set()).say("yes").phase == "line_out home"
    assert throw(line_out_set()).say("no").phase == "Loose home"


def test_r59_a_crooked_throw_is_questioned_only_on_appeal():
    def appealed() -> Match:
        return throw(line_out_set(), "h1").say("appeal", "away", rule="R59")

    assert appealed().calls == ["R60 loose_ball home", "R59 play_on home?"]
    assert (appealed().say("yes").phase, appealed().say("no").phase) == ("line_out home", "Loose home")


def test_r60_the_side_it_touched_last_gathers_with_any_figure():
    match = gather(throw(line_out_set(), "h1", "a2"), "a5", 20)
    assert match.calls == ["R60 loose_ball away", "R7 possession away"]


def test_r60_the_rows_are_known_though_no_hand_was_seen_to_set_them():
    assert throw(given("line_out", (0, 400), **ROWS), "a2").words == "Line-out won. Blue to gather."


def test_r60_a_doubtful_last_touch_that_is_denied_leaves_the_one_before():
    assert throw(line_out_set(), "h1", "a2?").say("yes").phase == "Loose away"
    assert throw(line_out_set(), "h1", "a2?").say("no").phase == "Loose home"
    assert throw(line_out_set(), "a2?").say("no").phase == "line_out home"


def test_r61_after_two_failed_throws_the_opponents_throw():
    match = throw(throw(line_out_set()))
    assert (match.calls, match.places) == (["R59 line_out home?", "R61 line_out away?"], {"ball": (0, 399)})
    assert throw(match, "a1").calls[2:] == ["R60 loose_ball away"]
