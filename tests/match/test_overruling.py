"""The players outrank the referee: by what they say, and by what they do."""

import pytest

from referee.rules import Reopened, Score
from tests.rules.line_ups import goal, kick_at_goal, kick_off, score_try
from tests.rules.notation import Match, football, rugby


def offside_goal() -> Match:
    match = football(
        ball=(350, 0), h9=(320, 0), h7=(500, 100), a4=(400, 200), ak=(590, 0), options=["strict-offside"]
    )
    return match.flick("h9", "ball", ball=(630, 20))


def test_undo_takes_back_a_call_and_its_flick():
    match = goal(football(), "home").say("undo")
    assert (match.words, match.phase, match.state.score) == (
        "Taken back. Play on, red.",
        "OpenPlay home",
        Score(),
    )


def test_undo_of_a_restart_leaves_it_to_be_taken_again():
    match = kick_at_goal(rugby("conversion:home"), "home").say("undo")
    assert (match.phase, match.state.score) == ("conversion home", Score())


def test_undo_again_goes_further_back():
    match = kick_at_goal(score_try(rugby(), "home"), "home").say("undo").say("undo")
    assert (match.phase, match.state.score) == ("Loose home", Score())


@pytest.mark.parametrize(
    ("kind", "details"),
    [
        ("award", {"award": "goal"}),
        ("score", {"points": 3}),
        ("has_ball", {}),
        ("pause", {}),
        ("attacks_right", {}),
    ],
)
def test_undo_takes_back_the_players_own_word_too(kind, details):
    match = football().flick("h9").flick("a4").tick(2)
    before = match.state
    assert match.say(kind, "away", **details).state != before
    assert (match.say("undo").state, match.words) == (before, "Corrected.")


def test_undo_after_a_slip_of_the_thumb_brings_the_call_back():
    match = football().flick("h9", "ball", ball=(0, 430)).say("other_team").say("undo")
    assert (match.standing, match.phase) == (["F24 throw_in away"], "throw_in away")


@pytest.mark.parametrize("kind", ["undo", "other_team", "play_on", "yes", "no"])
def test_with_no_call_to_change_the_referee_says_so(kind):
    match = football().flick("h9", "ball").say(kind)
    assert (match.words, match.phase) == ("There is no call to change.", "OpenPlay home")


@pytest.mark.parametrize(
    ("ball", "call", "spot"),
    [
        ((100, 430), "F24 throw_in home", (100, 399)),
        ((630, 200), "F27 corner home", (599, 399)),
        ((-630, -200), "F31 goal_kick home", (-540, -120)),
    ],
)
def test_other_team_gives_the_restart_the_other_way(ball, call, spot):
    match = football().flick("h9", "ball", ball=ball).say("other_team")
    assert (match.standing, match.last.at, match.state.phase.at) == ([call], spot, spot)


def test_other_team_twice_is_the_first_call_again():
    match = football().flick("h9", "ball", ball=(630, 200)).say("other_team").say("other_team")
    assert (match.phase, match.state.phase.at) == ("goal_kick away", (540, 120))


def test_other_team_turns_a_drop_out_into_a_five_yard_scrum_and_moves_a_score():
    assert rugby().flick("h9", "ball", ball=(630, 100)).say("other_team").state.phase.at == (450, 100)
    assert goal(football(), "home").say("other_team").state.score == Score(0, 1)


@pytest.mark.parametrize(("scores", "points"), [(True, 5), (False, 7)])
def test_other_team_turns_a_conversion_into_a_miss_and_back(scores, points):
    match = kick_at_goal(score_try(rugby(), "home"), "home", scores).say("other_team")
    assert (match.state.score, match.phase) == (Score(points, 0), "kick_off away")
    assert match.say("other_team").state.score == Score(12 - points, 0)


def test_play_on_judges_the_rest_of_the_flick_again():
    match = offside_goal()
    assert match.calls == ["F40 free_kick away"]
    assert (match.say("play_on").calls[1:], match.state.score) == (["F21 goal home"], Score(1, 0))
    assert match.standing == ["F40 play_on home", "F21 goal home"]


def test_an_overrule_withdraws_the_calls_that_no_longer_stand():
    match = football().flick("h9").flick("h7", "ball").flick("h9", "ball")
    assert match.calls == ["F13 possession away", "F13 play_on home"]
    [*silent, spoken] = match.umpire.take(match.input("play_on", call=1), match.t)
    assert silent[0].withdraws == (1, 2)
    assert all(decision.silent for decision in silent)
    assert not spoken.silent


def test_a_late_overrule_corrects_the_score_without_calling_out_stale_rulings():
    match = kick_off(goal(football(), "home"), "away").flick("a4", "ball", "ball>h7").flick("h7", "ball")
    match.forget().say("other_team", call=1)
    assert (match.calls, match.state.score, match.phase) == (["noted home"], Score(0, 1), "OpenPlay home")
    assert match.standing == ["F21 goal away", "F14 possession home"]


def test_an_unanswered_question_never_blocks_play():
    match = football().flick("h9", "ball", "ball>a4?").flick("a4", "ball").flick("a4")
    assert match.calls == ["F14 possession away?", "F13 possession home"]
    assert match.umpire.log.question is None


def test_an_answer_settles_the_question():
    def asked() -> Match:
        return football().flick("h9", "ball", "ball>a4?")

    assert asked().umpire.log.question.number == 1
    assert (asked().say("yes").words, asked().say("yes").umpire.log.question) == (
        "Intercepted. Blue to play.",
        None,
    )
    assert asked().say("no").phase == "OpenPlay home"


def test_an_answer_to_a_narrow_reprieve_makes_the_call():
    match = football().flick("h9", "ball", ball=(0, 409.5)).say("yes")
    assert (match.standing, match.phase) == (["F24 throw_in away"], "throw_in away")


def test_an_answer_raises_no_second_question():
    match = rugby("loose:home").flick("h9", "ball", h9=(0, 0), ball=(71.3, 0)).say("no")
    assert match.calls == ["R14 scrum away?", "R7 possession home"]


@pytest.mark.parametrize(
    ("award", "phase", "spot"),
    [
        ("throw_in", "throw_in away", (200, 399)),
        ("corner", "corner away", (-599, 399)),
        ("goal_kick", "goal_kick away", (540, 120)),
        ("penalty", "penalty away", (-490, 0)),
        ("free_kick", "free_kick away", (200, 100)),
        ("kick_off", "kick_off away", (0, 0)),
        ("goal", "kick_off home", (0, 0)),
    ],
)
def test_any_football_restart_or_score_can_be_awarded(award, phase, spot):
    match = football().flick("h9", "ball", ball=(200, 100)).say("award", "away", award=award)
    assert (match.phase, match.state.phase.at, match.state.score.away) == (phase, spot, award == "goal")


@pytest.mark.parametrize(
    ("award", "phase", "points"),
    [
        *(
            (kind, f"{kind} away", 0)
            for kind in ("scrum", "line_out", "drop_out", "penalty", "mark", "kick_off")
        ),
        ("loose_ball", "Loose away", 0),
        ("try", "conversion away", 5),
        ("conversion", "kick_off home", 2),
        ("penalty_goal", "kick_off home", 3),
        ("drop_goal", "kick_off home", 3),
    ],
)
def test_so_can_any_in_rugby(award, phase, points):
    match = rugby().say("award", "away", award=award)
    assert (match.phase, match.state.score.away) == (phase, points)


def test_an_award_that_the_rules_do_not_have_is_refused():
    for match, award in ((football(), "try"), (rugby(rules="rugby-league"), "line_out"), (rugby(), "back")):
        assert match.say("award", "away", award=award).words == "That does not apply now."


def test_an_award_silences_the_flick_under_way():
    match = football().strike("h9").say("award", "home", award="free_kick", at=(10, 20), direct=True).settle()
    assert (match.words, match.places["ball"]) == ("Given by the players. Direct free kick to red.", (10, 20))


def test_the_score_can_be_corrected_even_after_full_time():
    match = kick_off(football("kick_off:home"), "home").say("clock", clock_s=599, period=2).tick(2)
    assert match.say("score", "away", points=2).prompt == "Full time: won by blue, 2-0"


def test_setting_the_clock_back_takes_back_the_whistle():
    match = kick_off(football("kick_off:home"), "home").tick(600).say("clock", clock_s=540).forget()
    assert (match.tick(59).calls, match.phase) == ([], "OpenPlay home")
    assert match.tick(2).calls == ["F2 half_time away"]


def test_a_pause_stops_the_clock_and_the_calls():
    match = kick_off(football("kick_off:home"), "home").say("pause").forget()
    played_s = match.state.clock.played_s(match.t)
    assert (match.flick("h7").tick(3000).calls, match.prompt) == ([], "Paused")
    assert match.say("resume").state.clock.played_s(match.t) == pytest.approx(played_s)
    assert match.flick("h7").tick(600).calls == ["noted", "F13 possession away", "F2 half_time away"]


def test_if_the_ball_was_played_in_a_pause_whoever_next_plays_it_has_it():
    match = (
        goal(football().say("pause"), "home").place(ball=(0, 0)).say("resume").forget().flick("a4", "ball")
    )
    assert (match.calls, match.phase, match.state.score) == ([], "OpenPlay away", Score())


def test_we_are_here_and_this_side_has_the_ball():
    match = football().flick("h9", "ball", ball=(0, 430)).say("has_ball", "home").flick("h7")
    assert match.calls[1:] == ["possession home", "F13 possession away"]


def test_a_word_heard_before_news_of_an_earlier_flick_is_kept_for_the_next():
    match = rugby().tick(5).say("passing", "home").flick("h9", "ball", pause_s=-0.2, ball=(60, 0))
    assert match.flick("h9", "ball", ball=(80, 120)).calls == ["R11 scrum away"]


def test_a_free_kick_that_the_players_give_themselves_draws_no_false_calls():
    match = football().flick("h9", "ball").place(ball=(-200, 100))
    for name, spot in (("a4", (0, 0)), ("a5", (0, 50)), ("h7", (-300, 0)), ("h9", (-300, 50))):
        match.flick(name, **{name: spot})
    assert (match.flick("a4", "ball").calls, match.phase) == ([], "OpenPlay away")


def test_standing_a_figure_up_changes_nothing_even_when_strict():
    match = football(level="strict").flick("h9", "ball").place(a4=(115, 60), h7=(-50, 90))
    assert match.flick("h9").calls == ["F13 possession away"]


def test_tidying_the_table_draws_at_most_one_question():
    match = football(level="strict", h2=(0, 200)).flick("h9", "ball")
    match.place(a4=(300, 60), a5=(300, -60), h7=(-300, 90), h2=(-300, 0), h9=(-300, -90)).flick("h7").flick(
        "a4"
    )
    assert match.calls == ["F37 play_on home?"]


def test_a_turnover_that_the_referee_missed_is_followed_within_two_flicks():
    match = football().flick("h9", "ball").flick("a4", "ball").flick("a4", "ball").flick("a5", "ball")
    assert (match.calls, match.phase) == (["F19 back home"], "OpenPlay away")
    assert match.standing == ["F13 play_on away"]


def test_a_new_recording_keeps_the_score_clock_and_phase_but_no_names():
    match = kick_off(goal(kick_off(football("kick_off:home"), "home"), "home"), "away").tick(100).forget()
    played_s = match.state.clock.played_s(match.t)
    match.send(Reopened(match.t))
    assert (match.state.score, match.phase, match.state.clock.played_s(match.t)) == (
        Score(1, 0),
        "OpenPlay away",
        played_s,
    )
    assert match.flick("a9", "ball").calls == []


def test_a_question_stays_open_through_the_rest_of_its_flick():
    match = football(rules="fistf", ak=(548, 0), ball=(400, 0)).flick("h9", "ball", "ball>ak")
    assert match.calls == ["S18 play_on home?", "S4 possession away"]
    assert match.umpire.log.question.call.rule == "S18"
    assert match.flick("a4").umpire.log.question is None


def narrow_goal_not_given() -> Match:
    return football(ball=(450, 0), h9=(420, 0)).flick("h9", "ball", ball=(609.5, 0))


def test_an_answer_may_come_two_flicks_late():
    match = narrow_goal_not_given().flick("h7").flick("a4").forget().say("yes")
    assert (match.standing, match.phase) == (["F21 goal home"], "kick_off away")


@pytest.mark.parametrize("first", ["yes", "other_team", "play_on", "undo"])
def test_an_answer_does_not_fall_through_to_an_older_question(first):
    match = narrow_goal_not_given().move(ball=(0, 0), h9=(-200, 0)).flick("h7", "ball", "ball>a4?")
    assert match.calls == ["F21 play_on home?", "F14 possession away?"]
    assert match.say(first).say("yes").standing == ["F21 play_on home?", "F14 possession away"]


def test_a_second_answer_replaces_the_first():
    match = rugby("loose:home").flick("h9", "ball", h9=(0, 0), ball=(71.3, 0))
    assert match.say("no").say("yes").standing == ["R14 scrum away"]
    assert match.say("no").standing == ["R7 possession home"]
    assert match.say("undo").standing == ["R14 scrum away"]


def test_a_goal_that_was_awarded_is_not_scored_again_by_an_answer():
    match = narrow_goal_not_given().say("award", "home", award="goal").say("yes")
    assert (match.words, match.state.score) == ("There is no call to change.", Score(1, 0))


@pytest.mark.parametrize(("kind", "phase"), [("other_team", "OpenPlay home"), ("play_on", "OpenPlay away")])
def test_only_undo_goes_back_past_a_call_that_was_taken_back(kind, phase):
    match = kick_off(goal(football(), "home"), "away").flick("a4", "ball", ball=(0, 430)).say("undo")
    assert (match.say(kind).state.score, match.phase) == (Score(1, 0), phase)


@pytest.mark.parametrize("kind", ["other_team", "play_on"])
def test_a_call_from_the_half_before_is_changed_only_by_its_number(kind):
    match = kick_off(goal(kick_off(football("kick_off:home"), "home"), "home").tick(600), "away", -1)
    assert (match.say(kind).words, match.state.score) == ("There is no call to change.", Score(1, 0))
    assert (match.say(kind, call=2).state.score.home, match.state.period.name) == (0, "second half")


def test_a_flick_that_was_taken_back_is_not_judged_afresh_by_the_next_undo():
    match = football().flick("h9").flick("a4", "ball", ball=(0, 430)).say("undo").say("undo")
    assert (match.standing, match.words) == (["F13 play_on home"], "Taken back. Play on, red.")


def test_an_overrule_in_a_pause_says_what_the_call_now_is():
    match = football().flick("h9", "ball", ball=(0, 430)).say("pause").say("other_team")
    assert (match.words, match.prompt) == ("Overruled. Throw-in to red.", "Paused")


def test_a_call_is_stale_once_a_carrier_has_run():
    match = rugby(options=["carrying"]).say("has_ball", "home").flick("h9", "a4?", h9=(80, 50))
    assert match.flick("a4", a4=(-100, 50)).forget().say("yes").calls == ["noted away"]


def test_a_call_is_stale_once_the_ball_has_been_kicked():
    match = score_try(rugby(), "home").say("award", "home", award="conversion").place(ball=(0, 0))
    match.strike("ball").forget().say("other_team")
    assert match.calls == ["noted away"]


@pytest.mark.parametrize("kind", ["undo", "play_on", "other_team"])
def test_the_call_on_show_is_changed_alone_once_the_players_have_gone_by_it(kind):
    match = football().flick("h9").flick("a4", "ball").flick("h7").flick("a4", "ball").flick("a5", "ball")
    match.forget().say(kind)
    assert (len(match.standing), match.calls, match.phase) == (1, ["noted away"], "OpenPlay away")


def test_other_team_is_obeyed_when_the_referee_has_followed_the_wrong_side():
    match = football().flick("h9", "ball").flick("a4", "ball").flick("a4", "ball").flick("a5", "ball")
    assert (match.standing[-1], match.say("other_team").phase) == ("F13 play_on away", "OpenPlay home")
    assert match.say("undo").phase == "OpenPlay away"


def test_a_carry_that_looks_like_a_flick_draws_no_call_once_both_sides_are_changing_ends():
    def carried(**spots) -> list[str]:
        return football().flick("h9", "ball").place(**spots).flick("a5", "h9").calls

    assert carried(h7=(400, 100), a4=(-300, 50)) == []
    assert carried(h7=(-50, 90), a4=(115, 60)) == ["F19 back home"]
