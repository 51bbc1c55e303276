import pytest

from referee.errors import InputError
from referee.rules import begin, default_rules, rule_set
from referee.table.markings import Game
from tests.rules.notation import football, rugby
from tests.rules.pitches import football_pitch, rugby_pitch


@pytest.mark.parametrize("game", Game)
def test_each_game_has_default_rules(game):
    assert rule_set(default_rules(game)).game is game


@pytest.mark.parametrize(
    ("name", "options", "culprit"),
    [
        ("cricket", [], "cricket"),
        ("football", ["var"], "var"),
        ("rugby-union", ["strict-offside"], "strict-offside"),
    ],
)
def test_an_unknown_rule_set_or_option_is_refused_by_name(name, options, culprit):
    with pytest.raises(InputError, match=f"'{culprit}'"):
        rule_set(name, options)


def test_an_option_leaves_the_plain_rules_as_they_were():
    plain = dict(rule_set("football").judges)
    assert rule_set("football", ["strict-offside"]).judges != plain
    assert rule_set("football").judges == plain


@pytest.mark.parametrize("start", ["", "play", "play:red", "loose:home", "conversion:away", "play:home:away"])
def test_a_bad_start_is_refused_with_the_choices(start):
    with pytest.raises(InputError, match="kick_off, play"):
        begin(rule_set("football"), football_pitch(), start)


def test_rules_for_the_other_game_are_refused():
    with pytest.raises(InputError, match="rugby table"):
        begin(rule_set("football"), rugby_pitch())


def test_the_phase_follows_the_start():
    assert football("kick_off:away").phase == "kick_off away"
    assert rugby("loose:home").phase == "Loose home"
    assert rugby("conversion:away").phase == "conversion away"


def test_passing_means_nothing_in_football():
    match = football().say_passing()
    assert (match.words, match.phase) == ("That does not apply now.", "OpenPlay home")
    assert match.flick("h9", "ball", ball=(40, 0)).calls == ["advice home"]
