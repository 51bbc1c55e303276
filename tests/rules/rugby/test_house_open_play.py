"""H1-H12."""

import pytest

from referee.rules import Score
from tests.rules.notation import Match, rugby
from tests.rules.rugby.incidents import gather, passed, put_in, running, scored, scrum_set


def supported(*options: str, **more) -> Match:
    return running(options=options, **more).flick("h10", h10=(-40, 150))


def blocks(match: Match, count: int) -> Match:
    for n in range(count):
        match.flick("a5", a5=(180 + 30 * n, -100))
    return match


def test_h1_each_flick_at_the_ball_earns_one_positioning_flick():
    match = supported("H1").flick("h9", "ball", ball=(140, 0)).flick("h10", h10=(40, 150))
    assert (match.calls, match.phase) == ([], "Holding home")
    assert match.flick("h10", h10=(80, 150)).calls == ["R22 loose_ball away"]
    assert supported().calls == ["R22 loose_ball away"]


def test_h1_a_miss_by_the_runner_or_a_kicker_is_not_one():
    assert running(options=["H1"]).flick("h9", h9=(50, 90)).calls == ["R22 loose_ball away"]
    assert running(options=["H1"]).flick("h10", nearest_mm=5).calls == ["R22 loose_ball away"]


def test_h1_a_pass_earns_one_before_the_gather():
    match = passed(options=["H1"]).flick("h9", h9=(-90, -26))
    assert gather(match, "h10", 20).calls == ["R12 loose_ball home", "R7 possession home"]


def test_h1_a_pass_declared_before_or_during_it_stands():
    before = running(options=["H1"]).place(h9=(65, -26)).flick("h10", h10=(-40, 150))
    during = running(options=["H1"]).strike("h10").say_passing().settle(h10=(-40, 150))
    for match in (before, during):
        assert match.flick("h9", "ball", ball=(30, 120)).calls == ["R12 loose_ball home"]


def test_h1_it_earns_the_defence_nothing():
    match = blocks(running(options=["H1"]), 1).flick("h10", h10=(-40, 150))
    assert match.calls == []
    assert match.flick("a4", a4=(200, 50)).calls == ["H1 back home"]


def test_h2_using_it_earns_the_defence_a_second_block():
    assert blocks(supported("H2"), 2).calls == []
    assert blocks(supported("H2"), 3).calls == ["H2 back home"]
    assert blocks(running(options=["H2"]), 2).calls == ["H2 back home"]


def test_h3_saying_passing_earns_two_flicks_and_the_defence_answers_each():
    match = blocks(running(options=["H3"]), 1).say_passing()
    match.flick("h10", h10=(-40, 150)).flick("a4", a4=(200, 50))
    match.flick("h10", h10=(0, 150)).flick("a4", a4=(200, 90))
    assert (match.calls, match.prompt) == ([], "Red: pass")
    assert match.flick("a4", a4=(200, 130)).calls == ["H3 back home"]
    assert match.flick("h9", "ball", ball=(30, 120)).calls[1:] == ["R12 loose_ball home"]


def test_h3_not_three_and_not_without_the_word():
    match = running(options=["H3"]).say_passing().flick("h10", h10=(-40, 150)).flick("h10", h10=(0, 150))
    assert match.flick("h10", h10=(30, 150)).calls == ["R22 loose_ball away"]
    assert supported("H3").calls == ["R22 loose_ball away"]


def test_h4_a_block_of_over_150_mm_is_put_back():
    assert running(options=["H4"]).flick("a4", a4=(246, 50)).calls == []
    match = running(options=["H4"]).flick("a4", a4=(254, 50))
    assert (match.calls, match.last.margin_mm, match.places) == (["H4 back home"], 4, {"a4": (100, 50)})


def test_h4_the_length_can_be_set():
    match = running(options=["H4"], settings={"longest_block_mm": 60})
    assert match.flick("a4", a4=(170, 50)).calls == ["H4 back home"]


@pytest.mark.parametrize("support", ["H1", "H2", "H3"])
def test_h5_support_goes_first_to_a_figure_ahead_of_the_ball(support):
    match = running(options=[support, "H5"], h11=(64, 200)).say_passing().flick("h10", h10=(-40, 150))
    assert (match.calls, match.places) == (["H5 back home"], {"h10": (-120, 100)})
    match.place(h10=(-120, 100)).flick("h11", h11=(0, 200))
    assert match.flick("h9", "ball", ball=(30, 120)).calls[1:] == ["R12 loose_ball home"]


def test_h5_with_nobody_ahead_any_figure_may_move():
    assert supported("H1", "H5", h11=(56, 200)).calls == []


def test_h5_so_do_blocks():
    assert blocks(running(options=["H1", "H5"], a4=(56, 90)), 1).calls == ["H5 back home"]
    assert blocks(running(options=["H1", "H5"], a4=(64, 90)), 1).calls == []
    assert running(options=["H1", "H5"], a4=(56, 90)).flick("a4", a4=(200, 90)).calls == []


def ran_to(gap_mm: float) -> Match:
    return rugby(options=["H6"]).flick("h9", "ball", ball=(20 + gap_mm, 0), h9=(0, 0))


def test_h6_a_pass_is_called_only_from_close_to_the_ball():
    assert (ran_to(47).say_passing().calls, ran_to(47).say_passing().prompt) == ([], "Red: pass")
    match = ran_to(54).say_passing()
    assert (match.calls, match.prompt) == (["H6 advice home"], "Red: run, pass or kick")


def test_h6_one_made_by_hand_is_put_back():
    assert ran_to(47).place(h9=(70, -26)).flick("h9", "ball", ball=(30, 120)).calls == ["R12 loose_ball home"]
    assert ran_to(54).place(h9=(78, -26)).flick("h9", "ball", ball=(30, 120)).calls == ["H6 back home"]


def declaring(match: Match) -> Match:
    """The referee has been told of a kick earlier in the match."""
    return match.say("kicking", "home").say("has_ball", "home").forget()


def test_h7_is_not_enforced_where_no_kick_has_ever_been_declared():
    assert running(options=["H7"]).flick("h10", "ball", ball=(300, 0)).calls == ["R37 loose_ball away"]


def test_h7_a_kick_for_ground_is_declared_first():
    match = declaring(rugby(options=["H7"])).flick("h9", "ball", ball=(60, 0), h9=(0, 0))
    match.flick("h10", "ball", ball=(300, 0))
    assert (match.calls, match.places) == (["H7 back home"], {"ball": (60, 0)})
    match.place(ball=(60, 0)).say("kicking", "home").flick("h10", "ball", ball=(300, 0))
    assert match.calls[1:] == ["R37 loose_ball away"]


def test_h7_so_is_the_runners_own_with_the_wedge_but_not_a_kick_off():
    match = declaring(rugby(options=["H7"], ball=(-300, 0))).flick("h9", "ball", ball=(0, 0), flew=True)
    assert match.calls == ["H7 back home"]
    assert rugby("kick_off:home", options=["H7"]).flick("h9", "ball", ball=(200, 0)).phase == "Loose home"


def fumbled(gap_mm: float) -> Match:
    return gather(rugby("loose:home", options=["H8"]), "h9", gap_mm)


def test_h8_the_opponents_gather_in_place_of_a_scrum():
    assert fumbled(54).words == "Too far from the ball: the gap was 54 mm. Blue to gather."
    assert fumbled(47).calls == ["R7 possession home"]
    assert passed(10, options=["H8"]).calls == ["R11 scrum away"]


def test_h8_too_close_to_call():
    assert (fumbled(51.3).say("yes").phase, fumbled(51.3).say("no").phase) == ("Loose away", "Holding home")
    assert (fumbled(50.3).say("yes").phase, fumbled(50.3).say("no").phase) == ("Holding home", "Loose away")


def convert(match: Match, from_x: float, inside_mm: float = 20) -> Match:
    return match.move(ball=(from_x, 100)).strike("ball").at_posts(inside_mm, 40).settle(ball=(560, 0))


def test_h9_a_conversion_is_taken_from_the_kickers_own_half():
    assert scored(options=["H9"]).places == {"ball": (0, 100)}
    assert convert(scored(options=["H9"]), 8).state.score == Score(7, 0)
    match = convert(scored(options=["H9"]), 14)
    assert (match.calls[2:], match.phase, match.places) == (
        ["H9 back home"],
        "conversion home",
        {"ball": (0, 100)},
    )
    assert convert(match, -20).state.score == Score(7, 0)


def test_h9_a_miss_from_too_near_earns_no_second_kick_and_players_who_insist_are_followed():
    assert convert(scored(options=["H9"]), 250, inside_mm=-20).phase == "kick_off away"
    assert convert(convert(scored(options=["H9"]), 250), 250).state.score == Score(7, 0)


def test_h9_the_distance_can_be_set():
    match = scored(options=["H9"], settings={"conversion_back_mm": 300})
    assert match.places == {"ball": (195, 100)}
    assert convert(match, 190).state.score == Score(7, 0)


def test_h10_the_neutral_exits_count_for_the_side_that_puts_in():
    assert put_in(scrum_set(options=["H10"]), (20, 90)).calls == ["H10 possession home"]
    assert put_in(scrum_set(options=["H10"]), (-52, 90)).calls == ["R20 possession home"]
    assert put_in(scrum_set(options=["H10"]), (70, 60)).calls == ["R20 possession away"]


@pytest.mark.parametrize(
    ("figures", "settings", "advised"), [(7, {}, False), (8, {}, True), (8, {"figures": 9}, False)]
)
def test_h11_beginners_field_seven_and_add_more_later(figures, settings, advised):
    side = {f"h{n}": (-300, 15 * n) for n in range(11, 9 + figures)}
    match = rugby("kick_off:home", options=["H11"], level="strict", settings=settings, **side)
    assert ("R1 advice home" in match.flick("ball", ball=(200, 0)).calls) is advised


def six_tackles(**more) -> Match:
    return rugby(rules="rugby-league", options=["H12"], **more)


def tackled(match: Match, gap_mm: float = 20, times: int = 1, hit: str = "ball>a4") -> Match:
    for _ in range(times):
        match.flick("h9", "ball", hit, ball=(80, 50), h9=(60 - gap_mm, 50))
    return match


def test_h12_a_runner_who_stays_close_keeps_the_ball_and_the_defence_retreats():
    match = tackled(six_tackles(), 47)
    assert (match.calls, match.places) == (["H12 play_the_ball home"], {"a4": (151, 50)})
    assert "the defence retreats" in match.prompt
    assert tackled(six_tackles(settings={"retreat_mm": 90})).places == {"a4": (190, 50), "a5": (190, -100)}
    match.place(a4=(160, 50), h10=(0, 0)).flick("a5", a5=(200, 0)).flick("h10", "ball", ball=(120, 0))
    assert (match.calls[1:], match.phase) == ([], "Holding home")


def test_h12_not_close_loses_it():
    assert tackled(six_tackles(), 54).calls == ["H12 possession away"]


def test_h12_the_sixth_tackle_hands_it_over_and_the_opponents_start_from_their_first():
    match = tackled(six_tackles(), times=6)
    assert match.calls == ["H12 play_the_ball home"] * 5 + ["H12 possession away"]
    assert match.words == "Sixth tackle. Blue to play."
    assert match.flick("a4", "ball", "ball>h9").calls[6:] == ["H12 play_the_ball away"]


def test_h12_a_pass_keeps_the_count_and_a_penalty_starts_it_again():
    match = tackled(six_tackles(), times=5).place(h9=(85, 24)).flick("h9", "ball", ball=(50, 150))
    assert tackled(gather(match, "h10", 20)).calls[5:] == [
        "R12 loose_ball home",
        "R7 possession home",
        "H12 possession away",
    ]
    match = tackled(six_tackles(), times=5).say("award", "home", award="penalty")
    assert tackled(match).calls[-1] == "H12 play_the_ball home"


@pytest.mark.parametrize("gap_mm", [50.3, 51.3])
def test_h12_asked_whether_he_was_too_far(gap_mm):
    assert tackled(six_tackles(), gap_mm).words.startswith("Too far from the ball?")
    assert tackled(six_tackles(), gap_mm).say("yes").phase == "Holding away"
    assert tackled(six_tackles(), gap_mm).say("no").phase == "play_the_ball home"


def test_h12_a_tackle_that_is_denied_is_not_counted():
    match = tackled(six_tackles(), hit="ball>a4?").say("no")
    assert (match.phase, tackled(match, times=5).calls[-1]) == ("Holding home", "H12 play_the_ball home")


def test_h12_the_prompt_keeps_the_count():
    assert six_tackles().prompt == "Red: run, pass or kick"
    match = tackled(six_tackles(), times=2)
    assert match.prompt.endswith("then the play-the-ball (2 of 6 tackles gone)")
    assert match.flick("h10", "ball").prompt.endswith("pass or kick (2 of 6 tackles gone)")
    assert tackled(six_tackles(), times=6).prompt == "Blue: run, pass or kick"
    assert match.say("award", "home", award="try").prompt.endswith("conversion")
