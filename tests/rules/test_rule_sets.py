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


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["H1", "H2"], "'support' and 'optional-support'"),
        (["H3", "H1"], "'support' and 'support-on-passing'"),
        (["H2", "H3"], "'optional-support' and 'support-on-passing'"),
        (["H13", "H17", "H19"], "'standing-tackles' and 'moving-tackles'"),
        (["H13", "H16", "contact-forces-pass"], "'contact-loses-ball' and 'contact-forces-pass'"),
        (["1978-points", "nrl-points"], "'nrl-points' and '1978-points'"),
        (["H5"], "'retreat-first' needs 'support' or"),
        (["H13", "flicks-before-pass"], "needs 'standing-tackles' or"),
        *(([f"H{n}"], "needs 'carrying'") for n in range(14, 20)),
    ],
)
def test_conflicts_and_missing_needs_are_refused_by_name(options, named):
    with pytest.raises(InputError, match=named):
        rule_set("rugby-league", options)


def test_h12_is_for_league_only():
    with pytest.raises(InputError, match="'six-tackles' is for rugby-league"):
        rule_set("rugby-union", ["H12"])


@pytest.mark.parametrize(
    "settings",
    [{"retreat_mm": 50}, {"half_minutes": 0}, {"half_minutes": float("nan")}, {"figures": 7.5}, {"luck": 1}],
)
def test_a_bad_setting_is_refused_by_name(settings):
    with pytest.raises(InputError, match=f"'{next(iter(settings))}'"):
        rule_set("rugby-league", settings=settings)
