"""Matches played with the buttons alone."""

from dataclasses import replace

import pytest

from referee.hardware.controls import Button, Command, Press, meaning
from referee.rules import Input, InputKind, Reason, Score, step
from referee.rules.engine import periods
from referee.rules.engine.player_inputs import is_overrule
from referee.table.pieces import Team
from tests.rules.line_ups import gather, goal, kick_at_goal, kick_off, score_try, shoot_out_shot
from tests.rules.notation import Match, football, rugby

PRESSES = [Press(team, button, held) for team in Team for button in Button for held in (False, True)]


def read(words: str) -> Press:
    team, gesture, button = words.split()
    return Press(Team(team), Button(button), {"taps": False, "holds": True}[gesture])


def asked(match: Match) -> bool:
    return match.umpire.log.question is not None


def meant(match: Match, words: str) -> Input | Command | None:
    return meaning(read(words), match.state, asked(match))


def press(match: Match, *presses: str) -> Match:
    """Such as "home holds no". Each must mean something that the rules accept."""
    for words in presses:
        said, before = meant(match, words), len(match.made)
        assert isinstance(said, Input), words
        match.send(replace(said, t=match.wait(1.0)))
        assert not {Reason.NOT_ALLOWED, Reason.NOTHING_TO_CHANGE} & {
            call.reason for call in match.made[before:]
        }
    return match


def end_period(match: Match) -> Match:
    press(match, "home taps yes+no", "home holds yes+no")
    return press(match, "away taps yes+no") if match.state.paused else match


def knock_on() -> Match:
    return rugby("loose:home").flick("h9", "ball", ball=(120, 0))


def throw_in(rules: str = "football") -> Match:
    return football(rules=rules).flick("h9", "ball", ball=(0, 430))


@pytest.mark.parametrize("rules", ["football", "fistf"])
def test_a_football_match_from_start_to_the_next(rules):
    assert meaning(read("away taps yes"), None, False) is Command.NEW_MATCH
    match = kick_off(press(football("kick_off:home", rules=rules), "away holds yes"), "away")
    assert match.state.clock.opened_by == "away"
    assert press(match.flick("a4", "ball", "ball>h7?"), "home taps no").phase == "OpenPlay away"
    assert press(match, "away taps flick").flick("a5", a5=(200, 0)).phase == "OpenPlay away"
    assert press(match.flick("a4", "ball", ball=(0, 430)), "away holds yes").phase == "throw_in away"
    match.place(ball=(0, 399), a5=(0, 425)).flick("a5", "ball", ball=(-50, 300))
    assert press(goal(match, "away"), "home holds no").state.score == Score(0, 0)
    press(match, "home taps yes+no", "home holds flick", "home taps yes+no")
    kick_off(match, "away").tick(900)
    end_period(goal(kick_off(match, "home", -1).flick("h7"), "away"))
    assert match.prompt == "Full time: a draw, 1-1"

    press(match, "away holds kick")
    assert meant(match, "home holds flick+kick") is None
    for period in match.state.rules.timing.extra_time:
        end_period(
            kick_off(
                match, match.state.phase.team, -match.state.home_attacks if period.changes_ends else None
            )
        )
    first = match.state.phase.team.opponents
    assert press(match, f"{first} holds yes").phase == f"shoot_out {first}"
    while not periods.is_over(match.state):
        shoot_out_shot(match, match.state.phase.team, match.state.phase.team == "home")
    assert match.prompt.startswith("Full time: won by red")
    assert meant(match, "away holds flick+kick") is Command.NEW_MATCH


@pytest.mark.parametrize(
    ("rules", "result"), [("rugby-union", "10-5"), ("rugby-sevens", "10-5"), ("rugby-league", "7-4")]
)
def test_a_rugby_match_from_start_to_the_next(rules, result):
    assert meaning(read("home holds flick+kick"), None, False) is Command.NEW_MATCH
    match = gather(kick_off(press(rugby("kick_off:away", rules), "home holds yes"), "home"), "home")
    press(match, "home taps flick").flick("h9", "ball", ball=(260, 100))
    assert match.phase == "scrum away"
    assert press(match, "home holds yes+no").phase.endswith("home")
    press(match, "home holds kick")
    kick_at_goal(match, "home", by="h9")

    kickers = match.state.phase.team
    gather(kick_off(match, kickers), kickers)
    if kickers == "away":
        press(match, "home holds yes")
    kick_at_goal(score_try(match, "home"), "home", scores=False)
    press(match, "away taps yes+no", "home holds kick", "away taps yes+no")
    assert match.standing[-2] == "conversion home"
    end_period(match)

    gather(kick_off(match, "away", -1), "away")
    press(match, "away taps kick").flick("a9", "ball", ball=(-300, 0))
    assert match.phase.startswith("Loose")
    end_period(press(match, "away taps yes+no", "away holds flick", "away taps yes+no"))
    assert match.prompt == f"Full time: won by red, {result}"
    assert meant(match, "home holds flick+kick") is Command.NEW_MATCH


def short_kick_off() -> Match:
    return rugby("kick_off:home").flick("ball", ball=(40, 0), flew=True)


def caught() -> Match:
    return rugby().say("kicking", "home").flick("ball", "ball>a4", ball=(70, 50), flew=True)


def drawn() -> Match:
    match = kick_off(football("kick_off:home"), "home").say("end_period")
    return kick_off(match, "away", -1).say("end_period")


SITUATIONS = [
    (rugby, "home holds flick", "handing_off"),
    (rugby, "away taps flick", "passing"),
    (lambda: rugby().flick("h9", "ball", "ball>a4?"), "away taps flick", "passing"),
    (lambda: rugby().flick("h9", "ball", "ball>a4?"), "away taps yes", "yes"),
    (knock_on, "away holds yes", "advantage"),
    (knock_on, "home holds yes", "other_team"),
    (short_kick_off, "away holds yes", "retake"),
    (caught, "away holds yes", "mark"),
    (lambda: rugby("conversion:home"), "away holds yes", None),
    (lambda: rugby("conversion:home"), "home taps kick", None),
    (football, "away holds yes", "has_ball"),
    (football, "home holds yes", None),
    (lambda: football().flick("h9", "ball"), "away taps no", "appeal"),
    (lambda: football().say("award", "home", award="penalty"), "home taps flick", "ready"),
    (throw_in, "away holds flick", "special_figure"),
    (lambda: throw_in("fistf"), "away taps flick", "taker"),
    (lambda: throw_in("fistf"), "away taps kick", "distance"),
    (lambda: throw_in("fistf"), "home taps kick", None),
    (lambda: football(rules="fistf"), "home holds flick", "spare_keeper"),
    (lambda: football(rules="fistf").flick("h9", "h7"), "away holds yes", "back"),
    (lambda: goal(football(), "home"), "home holds yes", "toss"),
    (lambda: kick_off(football("kick_off:home"), "home").say("pause"), "away taps kick", "retake"),
    (lambda: football().say("end_period"), "home holds yes+no", "play_on"),
    (drawn, "home holds kick", "extra_time"),
    (lambda: drawn().say("extra_time"), "home holds kick", "golden_goal"),
    (lambda: drawn().say("score", "home", points=1), "home holds kick", None),
]


def test_yes_with_no_question_asks_for_a_replay():
    assert meant(football(), "home taps yes") is Command.REPLAY


@pytest.mark.parametrize("buttons", Team)
@pytest.mark.parametrize(
    ("staged", "gesture", "kind", "team"),
    [
        (rugby, "taps flick", "passing", "home"),
        (lambda: rugby("play:away"), "taps kick", "kicking", "away"),
        (knock_on, "holds yes", "advantage", "away"),
        (football, "holds yes", "has_ball", "away"),
        (football, "taps flick", "onside", "home"),
        (lambda: football().flick("h9", "ball"), "taps no", "appeal", "away"),
        (lambda: football().flick("h9", "ball").flick("a4", a4=(200, 90)), "taps no", "appeal", "home"),
        (lambda: throw_in("fistf"), "taps kick", "distance", "away"),
        (lambda: football().say("pause"), "holds flick", "award", None),
    ],
)
def test_a_solo_players_press_speaks_for_the_side_that_it_fits(buttons, staged, gesture, kind, team):
    said = meaning(read(f"{buttons} {gesture}"), staged().state, False, solo=True)
    assert (said.kind, said.team) == (kind, team or buttons)


@pytest.mark.parametrize(("staged", "words", "kind"), SITUATIONS)
def test_a_press_follows_the_situation(staged, words, kind):
    match = staged()
    said = meant(match, words)
    assert (said and said.kind) == kind
    if said:
        press(match, words)


@pytest.mark.parametrize("staged", dict.fromkeys(staged for staged, _, _ in SITUATIONS))
@pytest.mark.parametrize("paused", [False, True])
def test_no_accident_loses_a_match(staged, paused):
    match = staged().say("pause") if paused else staged()
    state, over = match.state, periods.is_over(match.state)
    for each in PRESSES:
        said = meaning(each, state, asked(match))
        assert (said is Command.NEW_MATCH) is (over and each.held and each.button is Button.FLICK_AND_KICK)
        if isinstance(said, Input) and is_overrule(state, said):
            assert each.held or (asked(match) and said.kind in (InputKind.YES, InputKind.NO))
        elif isinstance(said, Input) and not (each.held and state.paused):
            after, _ = step(state, replace(said, t=match.t))
            assert after.score == state.score
            assert over or not periods.is_over(after)


def test_a_match_ended_by_mistake_is_brought_back_by_undo():
    match = kick_off(kick_off(football("kick_off:home"), "home").say("end_period"), "away", -1)
    assert periods.is_over(press(match, "home taps yes+no", "home holds yes+no").state)
    assert press(match, "away holds no", "away taps yes+no").phase == "OpenPlay away"


def test_a_kicked_goal_is_worth_what_the_kick_was():
    def awarded(match: Match) -> str:
        return meaning(read("home holds kick"), match.say("pause").state, False).award

    assert awarded(rugby()) == "drop_goal"
    assert awarded(rugby("conversion:home")) == "conversion"
    assert awarded(rugby().say("award", "home", award="penalty")) == "penalty_goal"
