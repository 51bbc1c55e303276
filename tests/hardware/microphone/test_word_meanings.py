import pytest

from referee.hardware.microphone.meanings import input_for
from referee.hardware.microphone.words import Spoken, Word
from referee.rules import InputKind, Score
from tests.match.test_overruling import offside_goal
from tests.rules.notation import football, rugby


def meant(match, word, after_s=2.0):
    return input_for(Spoken(match.t + after_s, Word(word)), match.umpire.log)


def sensible(match):
    return {word.value: said.team for word in Word if (said := meant(match, word))}


def test_a_declaration_is_of_this_game_and_by_the_side_that_has_the_ball():
    assert sensible(rugby("play:away")) == dict.fromkeys(
        ("passing", "kicking", "drop kick", "handing off"), "away"
    )
    assert sensible(football()) == {"tick": "home", "onside": "home"}


@pytest.mark.parametrize(
    "match",
    [
        lambda: rugby("kick_off:home"),
        lambda: rugby("loose:home"),
        lambda: rugby().say("award", "home", award="scrum"),
        lambda: rugby().say("pause"),
        lambda: rugby().say("end_match"),
        lambda: football().say("award", "home", award="corner"),
        lambda: football().say("award", "home", award="goal"),
    ],
)
def test_no_word_settles_who_has_the_ball_or_cuts_a_stoppage_short(match):
    assert sensible(match()) == {}


def test_a_penalty_may_be_declared_a_kick():
    assert set(sensible(rugby().say("award", "away", award="penalty"))) == {"kicking", "drop kick"}


def test_a_word_that_is_recognised_after_its_flick_is_not_held_against_the_next():
    assert meant(rugby().strike("h9"), "passing", -0.5) is None


def test_a_heard_word_can_be_undone():
    match = rugby()
    assert match.send(meant(match, "kicking")).state.ledger.declaration.kind is InputKind.KICKING
    assert match.say("undo").state.ledger.declaration is None


@pytest.mark.parametrize(
    ("start", "word"),
    [(lambda: football(rules="fistf"), "tick"), (lambda: rugby(options=["declared-kicks"]), "kicking")],
)
def test_a_heard_word_counts_but_only_a_pressed_one_makes_the_referee_expect_the_next(start, word):
    match = start()
    said = meant(match, word)
    ledger = match.send(said).state.ledger
    assert (ledger.declaration.kind, ledger.heard) == (said.kind, set())
    assert match.say(said.kind, "home").state.ledger.heard == {said.kind}


def test_play_on_waves_a_fresh_foul_away():
    match = football(a4=(-350, 0)).flick("h9", "a4", "ball")
    assert (meant(match, "play on", 0.2), meant(match, "play on", 30.0)) == (None, None)
    said = meant(match, "play on")
    assert match.phase == "free_kick away"
    assert match.send(said).phase.startswith("OpenPlay")


def test_play_on_is_not_heard_where_it_would_let_a_goal_stand():
    match = offside_goal()
    assert meant(match, "play on") is None
    assert (match.standing, match.state.score) == (["F40 free_kick away"], Score(0, 0))
    assert match.say("play_on").state.score == Score(1, 0)
