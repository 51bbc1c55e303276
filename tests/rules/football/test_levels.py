"""What each level calls, and following players who go their own way."""

import pytest

from referee.table.pieces import BALL
from tests.rules.in_view import football
from tests.rules.notation import Match


def throw_in(match: Match) -> Match:
    return match.flick("h9", "ball", ball=(0, 430)).place(ball=(0, 399), a4=(0, 430))


def award(match: Match, kind: str) -> Match:
    return match.say("award", "home", award=kind)


def through_ball(match: Match, figure="h9", x=320) -> Match:
    return match.move(h7=(400, 100)).flick(figure, "ball", ball=(x, 0))


PLAIN = {
    "in_the_net": lambda match: match.move(ball=(400, 0), h9=(370, 0)).flick("h9", "ball", ball=(630, 0)),
    "ball_out": throw_in,
    "missed": lambda match: match.flick("h9"),
    "intercepted": lambda match: match.flick("h9", "ball", "ball>a4"),
    "foul": lambda match: match.flick("h9", "a4", "ball"),
    "interference": lambda match: match.flick("h9", "ball").flick("a4", "h7"),
}
FINE = {
    "offside": through_ball,
    "flick_limit": lambda match: [match.flick("h9", "ball") for _ in range(4)],
    "extra_block": lambda match: match.flick("h9", "ball").flick("a4", a4=(60, 0)).flick("a5", a5=(90, 0)),
    "short": lambda match: award(match, "kick_off").flick("h9", "ball", ball=(-40, 0)),
    "foul_throw": lambda match: throw_in(match).flick("a4", "ball", ball=(0, 200), a4=(0, 300)),
    "played_twice": lambda match: throw_in(match).flick("a4", "ball").flick("a4", "ball"),
}
FUSSY = {
    "moved_by_hand": lambda match: match.place(a4=(300, 0)),
    "handball": lambda match: match.place(ball=(300, 0)),
    "too_close": lambda match: award(match.move(a4=(40, 0)), "kick_off").flick("h9", "ball", ball=(40, 40)),
    "extra_flick": lambda match: throw_in(match).flick("h7", h7=(0, 0)).flick("h7", h7=(0, 90)),
    "not_ready": lambda match: (
        award(award(match, "penalty").say("ready", "home"), "penalty")
        .place(ball=(490, 0))
        .flick("h9", "ball")
    ),
}


@pytest.mark.parametrize("rules", ["football", "fistf"])
@pytest.mark.parametrize(
    ("level", "called"),
    [("friendly", [*PLAIN]), ("standard", [*PLAIN, *FINE]), ("strict", [*PLAIN, *FINE, *FUSSY])],
)
def test_each_level_calls_its_own_offences_and_no_others(rules, level, called):
    def is_called(reason: str, incident) -> bool:
        incident(match := football(rules=rules, level=level))
        return reason in [call.reason for call in match.made]

    if rules == "fistf":
        called = [reason for reason in called if reason not in ("foul_throw", "not_ready")]
    assert [
        reason for reason, incident in (PLAIN | FINE | FUSSY).items() if is_called(reason, incident)
    ] == called


@pytest.mark.parametrize("rules", ["football", "fistf"])
@pytest.mark.parametrize("offence", ["foul", "offside", "flick_limit", "ball_out", "short", "missed"])
def test_a_side_that_ignores_a_call_is_followed_with_no_more_of_them(rules, offence):
    (PLAIN | FINE)[offence](match := football(rules=rules, level="strict"))
    x = match.forget().layout[BALL].at.x
    match.flick("h8", "ball", ball=(x + 10, 0)).flick("a5", a5=(150, 0)).flick("h9", "ball", ball=(x + 20, 0))
    assert [call for call in match.calls if call != f"{match.state.rules.possession_rule} play_on home"] == []
    assert match.phase == "OpenPlay home"


@pytest.mark.parametrize("rules", ["football", "fistf"])
def test_f40_s16_an_offside_that_is_waved_away_is_not_called_again_until_the_ball_changes_sides(rules):
    match = through_ball(football(rules=rules, a4=(350, 200), ak=(200, 0)), x=360).say("play_on").forget()
    assert through_ball(match.move(ball=(320, 0)), "h8", 360).calls == []
    match.flick("h9").flick("a4").move(ball=(0, 0)).forget()
    assert through_ball(match, x=360).last.reason == "offside"


@pytest.mark.parametrize("rules", ["football", "fistf"])
def test_a_free_kick_from_the_wrong_place_is_played_on_from(rules):
    match = football(rules=rules, level="strict").flick("h9", "a4", "ball").place(ball=(200, 200)).forget()
    match.flick("a5", "ball", ball=(150, 200)).flick("h7", h7=(0, 200)).flick("a5", "ball")
    assert (match.calls, match.phase) == ([], "OpenPlay away")


def test_f43_strict_offside_is_called_even_in_a_friendly_since_it_was_asked_for():
    assert through_ball(football(level="friendly", options=["strict-offside"])).calls == [
        "F40 free_kick away"
    ]
