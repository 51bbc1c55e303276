"""F1, F8-F9, F24-F33: setting up kick-offs, throw-ins, goal kicks and corners, and taking them."""

import pytest

from tests.rules.in_view import football
from tests.rules.notation import Match


def kick_off(level="strict", **spots) -> Match:
    return football("kick_off:home", level=level, **spots)


def throw_in(level="standard", **spots) -> Match:
    """To away, at (0, 399)."""
    match = football(level=level, **spots).flick("h9", "ball", ball=(0, 430))
    return match.place(ball=(0, 399), a4=(0, 430)).forget()


def goal_kick(level="standard", **spots) -> Match:
    """To away, at (540, 120)."""
    match = football(level=level, **spots).flick("h9", "ball", ball=(630, 200))
    return match.place(ball=(540, 120), a4=(570, 120)).forget()


def corner(level="standard", **spots) -> Match:
    """To home, at (599, 399)."""
    match = football(level=level, **spots).flick("h9", "ball", "ball>a4", ball=(630, 200))
    return match.move(h9=(620, 420)).place(ball=(599, 399)).forget()


@pytest.mark.parametrize(("others", "calls"), [(8, []), (9, ["F1 advice home"])])
def test_f1_a_side_has_ten_figures_and_a_keeper(others, calls):
    team = {f"h{10 + n}": (-200, 40 * n) for n in range(others)}
    assert kick_off(hk=(-590, 0), **team).strike("h9").touch("ball").calls == calls


def test_f8_the_sides_start_in_their_own_halves():
    match = kick_off(h7=(30, 200))
    assert (match.prompt, match.places) == ("Red: take the kick-off", {"h7": (-20, 200)})
    assert match.strike("h9").touch("ball").words == "Out of place by 30 mm. Take care, red."
    assert kick_off(h7=(-11, 200)).strike("h9").touch("ball").calls == []


def test_f8_defenders_stand_outside_the_circle():
    assert kick_off(a4=(80, 0)).places == {"a4": (100, 0)}
    assert kick_off(a4=(80, 0)).strike("h9").touch("ball").calls == ["F8 advice away"]
    assert kick_off(a4=(101, 0)).strike("h9").touch("ball").calls == []


def test_f8_whichever_side_kicks_off_may_stand_in_the_circle():
    match = kick_off(h9=(-120, 0), a4=(30, 0), a5=(20, 40))
    assert match.strike("a4").touch("ball").calls == []


def test_f9_a_short_kick_off_that_the_players_let_stand_is_called_once():
    match = kick_off("standard").flick("h9", "ball", ball=(-30, 0)).forget()
    assert match.flick("h7", "ball", ball=(-90, 0)).flick("h7", "ball").calls == []


def test_f9_one_that_is_retaken_is_judged_again():
    match = kick_off("standard").flick("h9", "ball", ball=(-30, 0)).place(ball=(0, 8)).forget()
    assert match.flick("h9", "ball", ball=(-30, 0)).calls == ["F9 kick_off home"]


def test_f24_each_side_has_one_positioning_flick_throwers_first():
    match = football().flick("h9", "ball", ball=(0, 430))
    assert match.prompt == "Blue: one positioning flick, then the throw-in"
    assert match.places == {"ball": (0, 399)}
    assert match.flick("a5", a5=(0, 250)).prompt == "Red: one positioning flick, then the throw-in to blue"
    assert match.flick("h7", h7=(0, 200)).prompt == "Blue: take the throw-in"


def test_f24_a_second_is_put_back_once():
    match = throw_in("strict").flick("a5", a5=(0, 250)).flick("a5", a5=(50, 250))
    assert (match.calls, match.places) == (["F24 back away"], {"a5": (0, 250)})
    assert match.flick("a5", a5=(90, 250)).flick("a4", "ball", ball=(0, 300)).calls == ["F24 back away"]


def test_f24_fetching_a_figure_that_ran_off_the_pitch_is_no_second_flick():
    assert throw_in("strict").flick("a5", a5=(0, -450)).flick("a5", a5=(0, -380)).calls == []


def test_f24_nor_is_a_throw_that_misses_the_ball():
    assert (
        throw_in("strict", a6=(50, 380)).flick("a5", a5=(0, 0)).flick("a6", nearest_mm=5, a6=(-50, 380)).calls
        == []
    )


def test_f25_a_thrower_who_crosses_the_line_loses_the_throw():
    match = throw_in().flick("a4", "ball", ball=(0, 300), a4=(0, 385))
    assert (match.words, match.places) == ("Foul throw. Throw-in to red.", {"ball": (0, 399)})


def test_f25_not_while_any_of_his_base_is_on_it():
    assert throw_in().flick("a4", "ball", ball=(0, 300), a4=(0, 391)).calls == []


def test_f25_f26_a_throw_from_further_along_is_judged_where_it_was_taken():
    def thrown(a4) -> Match:
        return throw_in().place(ball=(90, 399), a4=(90, 430)).flick("a4", "ball", ball=(90, 300), a4=a4)

    assert thrown((90, 370)).places == {"ball": (90, 399)}
    assert thrown((90, 415)).places == {"a4": (90, 399)}


@pytest.mark.parametrize(("touches", "team"), [((), "Blue"), (("ball>h7",), "Red")])
def test_f26_the_thrower_is_stood_on_the_line_whoever_gets_the_ball(touches, team):
    match = throw_in("strict").flick("a4", "ball", *touches, ball=(0, 300), a4=(60, 395)).forget()
    assert match.prompt.startswith(f"{team}: figure in its place, then play")
    assert (match.place(a4=(0, 399)).calls, match.places) == ([], {})


def test_f28_a_goal_kicker_may_not_play_again_until_another_figure_has_touched_it():
    match = goal_kick().flick("a4", "ball", ball=(400, 120))
    assert match.prompt == "Blue: play, with another figure"
    assert match.flick("a4", "ball").words == "The taker played it twice. Indirect free kick to red."
    assert goal_kick().flick("a4", "ball", "ball>a5", ball=(400, 120)).flick("a4", "ball").calls == []


def test_f28_a_side_that_plays_on_from_midfield_has_taken_no_goal_kick():
    assert goal_kick().place(ball=(200, 0)).flick("a4", "ball").flick("a4", "ball").calls == []


def test_f29_figures_move_freely_in_their_own_half_and_sideways_or_back_in_the_other():
    match = goal_kick("strict", h7=(200, 100))
    assert match.prompt == "Blue: rearrange by hand, then the goal kick"
    assert match.place(a5=(15, 200), h9=(-15, -200), h7=(205, -200)).place(h7=(100, -200)).calls == []


def test_f29_but_not_forward_in_the_other_half_nor_into_it():
    match = goal_kick("strict", h7=(200, 100)).place(h7=(240, 150), a5=(-40, -100))
    assert match.calls == ["F29 advice home", "F29 advice away"]
    assert match.places == {"h7": (200, 150), "a5": (150, -100)}


def test_f29_a_side_that_pays_no_heed_is_told_once():
    assert goal_kick("strict").place(h7=(200, 100), h9=(300, 0)).calls == ["F29 advice home"]


def test_f30_a_rearranged_figure_keeps_12_mm_from_opponents_and_is_not_punished():
    match = goal_kick("strict", h7=(200, 100)).place(a5=(224, 100))
    assert match.places == {"a5": (232, 100)}
    assert (match.flick("a4", "ball").calls, match.phase) == (["F30 advice away"], "OpenPlay away")


def test_f30_not_at_12_mm_nor_if_neither_was_rearranged():
    assert goal_kick("strict", h7=(200, 100)).place(a5=(232, 100)).flick("a4", "ball").calls == []
    assert goal_kick("strict", h7=(200, 100), a5=(222, 100)).flick("a4", "ball").calls == []


def test_f31_each_side_has_three_positioning_flicks_takers_first():
    match = corner("strict")
    assert match.prompt == "Red: three positioning flicks, then the corner"
    for x in (100, 200, 300):
        match.flick("h7", h7=(x, 100))
    assert (match.calls, match.prompt) == ([], "Blue: three positioning flicks, then the corner to red")
    assert match.flick("h7", h7=(400, 100)).calls == ["F31 back home"]


@pytest.mark.parametrize("y", [399, -399], ids=["as_given", "from_the_other_corner"])
def test_f32_the_corner_taker_may_not_play_again_until_another_figure_has_touched_it(y):
    def taken(*touches: str) -> Match:
        return corner().place(ball=(599, y)).flick("h9", "ball", *touches, ball=(500, 100))

    assert taken().flick("h9", "ball").calls == ["F32 free_kick away"]
    assert taken("ball>h7").flick("h9", "ball").calls == []


@pytest.mark.parametrize(("restart", "team"), [(throw_in, "away"), (goal_kick, "away"), (corner, "home")])
def test_f33_a_special_figure_may_take_the_restart(restart, team):
    match = restart("strict").say("special_figure", team).flick("ball", ball=(300, 200))
    assert (match.calls, match.phase) == ([], f"OpenPlay {team}")


def test_f33_unannounced_the_ball_is_only_being_fetched():
    assert corner().flick("ball", ball=(300, 200)).phase == "corner home"


def test_f33_there_is_none_for_a_kick_off():
    assert kick_off().say("special_figure", "home").words == "That does not apply now."


def test_f45_no_offside_from_a_corner():
    def cross(match: Match) -> Match:
        return match.move(h7=(598, 0), a4=(592, 200), ak=(560, 0)).flick("h9", "ball", ball=(599, 300))

    options = {"options": ["strict-offside"]}
    assert cross(corner(**options).place(ball=(585, 390))).calls == []
    assert cross(football(ball=(585, 390), **options)).calls == ["F40 free_kick away"]


def test_f45_nor_from_a_throw_or_goal_kick_that_the_players_give_the_other_way():
    match = throw_in(h7=(400, 100)).place(h9=(-10, 430), a4=(100, 50))
    assert match.flick("h9", "ball", ball=(90, 300)).calls == []
    match = corner(a5=(-400, 0)).move(h7=(0, 0)).place(ball=(540, 120))
    assert (match.flick("a4", "ball", ball=(300, 120)).calls, match.phase) == ([], "OpenPlay away")
